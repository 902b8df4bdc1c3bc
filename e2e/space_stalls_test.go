package e2e

import (
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

func TestASpaceOpensAlthoughAConnectionWentSilent(t *testing.T) {
	t.Parallel()
	eu := newNetwork(t)
	s := testenv.Start(t, storetest.Postgres(t), func(c *app.Config) { c.SpaceDBs = []string{"eu=" + eu.db} })
	far := s.Space("far", testenv.Vars{"database": "eu"})

	eu.addFault("upstream", "block_at_text", testenv.Vars{"Text": "version_id", "Silent": true})
	far.Admin().Refused("UNAVAILABLE", "{viewer {id}}", nil)
	eu.removeFaults()
	far.Admin().Do("{viewer {id}}", nil)
}

func TestDeletingSpacesDuringADumpLeavesTheOthersTheirConnections(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	s := testenv.Start(t, db, func(c *app.Config) { c.Store.PoolSize = 2 })
	s.Space("doomed")
	kept := s.Space("kept")

	pool := sqlx.MustOpen("pgx", db)
	defer pool.Close()
	const find = "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'quorate_doomed%'"
	var schema string
	must(t, pool.Get(&schema, find))
	dump := pool.MustBegin()
	defer func() { _ = dump.Rollback() }()
	dump.MustExec("LOCK TABLE " + schema + ".tasks IN ACCESS SHARE MODE") // As pg_dump does, until it ends.

	deleted := make(chan error, 1)
	go func() {
		_, err := s.Admin().Send(testenv.Mutation("deleteSpace", "removed"), testenv.Vars{"input": testenv.Vars{"name": "doomed"}})
		deleted <- err
	}()
	testenv.Eventually(t, "the deletion is answered", func() bool {
		kept.Admin().Do("{viewer {id}}", nil)
		return len(deleted) > 0
	})
	must(t, <-deleted)

	must(t, dump.Rollback())
	testenv.Eventually(t, "the space is erased", func() bool {
		var left []string
		must(t, pool.Select(&left, find))
		return len(left) == 0
	})
}
