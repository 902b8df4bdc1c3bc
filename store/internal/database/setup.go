package database

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// This file names the causes of common mistakes in setting up PostgreSQL.

// tlsMistakes maps the start of an error of pgx to a message. pgx has no types for these, and its own text may hold a password.
var tlsMistakes = []struct{ start, message string }{
	{"unable to read CA file", "the certificate file that sslrootcert names cannot be read"},
	{"unable to add CA", "the file that sslrootcert names has no certificate in PEM form"},
	{"unable to read cert", "the certificate file that sslcert names cannot be read"},
	{"unable to read sslkey", "the key file that sslkey names cannot be read"},
	{"failed to decode sslkey", "the file that sslkey names has no key in PEM form"},
	{"unable to find sslpassword", "the key that sslkey names is encrypted, and needs sslpassword"},
	{"unable to decrypt key", "sslpassword does not open the key that sslkey names"},
	{"unable to load cert", "the files that sslcert and sslkey name are not a certificate and its key"},
	{`both "sslcert" and "sslkey"`, "sslcert and sslkey must be given together"},
	{"sslmode is invalid", "sslmode must be disable, allow, prefer, require, verify-ca or verify-full"},
}

// tlsMistake explains an error from parsing a database's name. It returns nil unless that error is about TLS.
func tlsMistake(parseErr error) error {
	cause := errors.Unwrap(parseErr)
	if cause == nil {
		return nil
	}
	for _, mistake := range tlsMistakes {
		if !strings.HasPrefix(cause.Error(), mistake.start) {
			continue
		}
		// Missing quotes can make the password a part of the path.
		if file, ok := errors.AsType[*fs.PathError](cause); ok && !passwordKey.MatchString(file.Path) {
			return fmt.Errorf("cannot use the PostgreSQL database: %s: %s: %w", mistake.message, file.Path, file.Err)
		}
		return fmt.Errorf("cannot use the PostgreSQL database: %s", mistake.message)
	}
	return nil
}

// PostgreSQL's codes for the errors that explainMigration knows.
const (
	insufficientPrivilege = "42501"
	noSuchSchema          = "3F000"
	noSuchTable           = "42P01"
	readOnlyTransaction   = "25006"
)

// explainMigration says what the operator must change if a migration failed for lack of a right. It returns other errors as they are.
func explainMigration(err error, user string) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	switch refusal.Code {
	case insufficientPrivilege, noSuchSchema:
		return fmt.Errorf("the PostgreSQL user %q has no right to create or change Quorate's tables (%s); "+
			"grant it USAGE and CREATE on the schema, and make it the owner of any of those tables that exist", user, refusal.Message)
	case readOnlyTransaction:
		return fmt.Errorf("the PostgreSQL database is read-only (%s); connect to the primary server, as a user who may write", refusal.Message)
	}
	return err
}
