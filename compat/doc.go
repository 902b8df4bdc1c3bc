// Package compat holds later versions to what each release promised. A folder of
// testdata has a release's schema, its migrations' checksums, a database of each
// kind as SQL, and the answers that were given from those databases. The schemas
// are compared by e2e/compat.test.mjs.
//
// Before a release, with pg_dump installed, record its folder:
//
//	go test ./compat -run TestRecord -record v1.0.0
//
// A released folder is never recorded again. Its tokens and keys protect nothing.
package compat
