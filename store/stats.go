package store

import (
	"context"
	"database/sql/driver"
	"slices"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/finding"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/planner"
	"github.com/quorate/quorate/store/internal/stats"
)

// StatsQuery asks for totals over the tasks that a viewer may see.
type StatsQuery struct {
	Filter TaskFilter
	By     finding.StatsKey
	Field  *string // The field to group by, for finding.ByField.
	Sum    *string // A numeric field to add up, or nil.
}

// TaskStats returns the groups in the order of their keys, and the group without a key last. It
// reads a few columns of every task that it counts, so its cost grows with their number.
func (s *Store) TaskStats(ctx context.Context, c approval.Credential, q StatsQuery) ([]*finding.Stat, error) {
	filter, err := planner.Filter(q.Filter).Normalized()
	if err != nil {
		return nil, err
	}
	v := s.Viewer(c)
	tally, err := stats.New(v.Directory(), s.reader(), filter, q.By, q.Field, q.Sum)
	if err != nil {
		return nil, err
	}
	scans, err := planner.NewScans(ctx, s.reader(), v, filter, tally.Covered())
	if err != nil {
		return nil, err
	}
	if err := s.runScans(ctx, c, filter, scans, tally); err != nil {
		return nil, err
	}
	return tally.Groups(ctx)
}

// runScans adds each task that the scans find to a tally, once.
func (s *Store) runScans(ctx context.Context, c approval.Credential, f planner.Filter, scans []planner.Scan, tally *stats.Tally) error {
	var counted []int64 // The tasks of earlier scans, sorted.
	for i, scan := range scans {
		earlier := counted
		add := func(row stats.Row) error {
			if i < len(scans)-1 {
				counted = append(counted, row.Num)
			}
			return tally.Add(ctx, row)
		}
		var doubtful []stats.Row
		err := database.Stream(ctx, s.reader(), tally.Columns(), scan.From, func(values []driver.Value) error {
			row := stats.RowOf(values)
			if _, found := slices.BinarySearch(earlier, row.Num); found {
				return nil
			}
			if scan.Doubtful {
				doubtful = append(doubtful, row.Clone())
				return tally.Reserve(ctx, row.Size())
			}
			return add(row)
		})
		if err != nil {
			return err
		}
		if err := s.confirmRows(ctx, c, f, doubtful, add); err != nil {
			return err
		}
		slices.Sort(counted)
	}
	return nil
}

// confirmRows passes on the rows whose tasks the rules agree are in a list.
func (s *Store) confirmRows(ctx context.Context, c approval.Credential, f planner.Filter, rows []stats.Row, listed func(stats.Row) error) error {
	for chunk := range slices.Chunk(rows, approval.MaxPage) {
		hits := make([]planner.Hit, len(chunk))
		for i, row := range chunk {
			hits[i].Num = row.Num
		}
		confirmed := map[int64]bool{}
		if _, err := s.confirm(ctx, c, TaskQuery{Filter: TaskFilter(f)}, hits, func(h planner.Hit, _ *approval.Task) { confirmed[h.Num] = true }); err != nil {
			return err
		}
		for _, row := range chunk {
			if !confirmed[row.Num] {
				continue
			}
			if err := listed(row); err != nil {
				return err
			}
		}
	}
	return nil
}
