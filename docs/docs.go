// Package docs is the manual. Its tests run the examples in it and in the README.
package docs

//go:generate go run ../tools/schemadoc ../schema.graphqls schema.md
