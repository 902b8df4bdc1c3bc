package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"runtime"
	"slices"
	"time"
)

// report gathers the results, to print as one Markdown table.
type report struct{ rows []string }

// target is what a result must reach. The zero value accepts any result.
type target struct{ least, most float64 }

func atLeast(limit float64) target { return target{least: limit} }
func atMost(limit float64) target  { return target{most: limit} }

func (b target) describe(result float64, unit string) string {
	var text string
	switch {
	case b.least > 0:
		text = fmt.Sprintf("≥ %.3g %s", b.least, unit)
	case b.most > 0:
		text = fmt.Sprintf("≤ %.3g %s", b.most, unit)
	}
	if result < b.least || b.most > 0 && result > b.most {
		text += " **missed**"
	}
	return text
}

// ratio adds a figure beside the one that it is compared with.
func (r *report) ratio(what, unit string, figure, reference float64, b target) {
	ratio := figure / reference
	r.add(fmt.Sprintf("| %s | %s | %s | %.2f × | %s |", what, amount(figure, unit), amount(reference, unit), ratio, b.describe(ratio, "×")))
}

// figure adds a figure that stands alone.
func (r *report) figure(what, unit string, figure float64, b target) {
	r.add(fmt.Sprintf("| %s | %s | | | %s |", what, amount(figure, unit), b.describe(figure, unit)))
}

// rounds is like ratio for rates that were measured in turns. It gives the medians, and the
// median and range of the ratios within each round.
func (r *report) rounds(what string, figures, references []float64, b target) {
	const unit = "/s"
	ratios := make([]float64, len(figures))
	for i := range ratios {
		ratios[i] = figures[i] / references[i]
	}
	r.add(fmt.Sprintf("| %s | %s | %s | %.2f × %s | %s |", what, amount(median(figures), unit), amount(median(references), unit),
		median(ratios), spread(ratios), b.describe(median(ratios), "×")))
}

// figures is like figure, and gives the median and range of several rounds.
func (r *report) figures(what, unit string, figures []float64, b target) {
	r.add(fmt.Sprintf("| %s | %s %s | | | %s |", what, amount(median(figures), unit), spread(figures), b.describe(median(figures), unit)))
}

func spread(values []float64) string {
	return fmt.Sprintf("(%.2f to %.2f)", slices.Min(values), slices.Max(values))
}

func (r *report) add(row string) {
	log.Print(row)
	r.rows = append(r.rows, row)
}

func amount(figure float64, unit string) string {
	if figure < 10 {
		return fmt.Sprintf("%.2f %s", figure, unit)
	}
	return fmt.Sprintf("%.0f %s", figure, unit)
}

func (r *report) print(w io.Writer) {
	fmt.Fprintf(w, "\n%d cores, %s, %s/%s\n\n", runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	fmt.Fprintln(w, "| Measure | Quorate | Against | Ratio | Bar |\n|---|--:|--:|--:|---|")
	for _, row := range r.rows {
		fmt.Fprintln(w, row)
	}
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// takeTurns takes each measurement once per round, so that a slow period on the machine affects all
// of them equally. It returns the results of each.
func takeTurns[T any](rounds int, measurements ...func() (T, error)) ([][]T, error) {
	results := make([][]T, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			result, err := measure()
			if err != nil {
				return nil, err
			}
			results[i] = append(results[i], result)
		}
	}
	return results, nil
}

// interleave is like takeTurns, and returns the median of each measurement.
func interleave[T cmp.Ordered](rounds int, measurements ...func() (T, error)) ([]T, error) {
	results, err := takeTurns(rounds, measurements...)
	if err != nil {
		return nil, err
	}
	medians := make([]T, len(results))
	for i := range results {
		medians[i] = median(results[i])
	}
	return medians, nil
}
