// Package compat checks that the current code is compatible with each earlier release. Each folder in
// testdata has a release's schema, the checksums of its migrations, its Go exports, an SQL dump of each kind of
// database, and the answers that the release gave from those databases. The schemas are compared by
// e2e/compat.test.mjs.
//
// Before a release, with pg_dump installed, record its folder:
//
//	go test ./compat -run TestRecord -record v1.1.0
//
// A released folder is never recorded again. Its tokens and keys are only test data.
package compat
