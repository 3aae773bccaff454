package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine"
)

// made reports whether the run made an approximation.
func (r *Run) made(what string) bool {
	return slices.ContainsFunc(r.approximations, func(a engine.Approximation) bool { return a.What == what })
}

// sharedApproximation is the first approximation that all the runs made, or is empty. Comparing the runs cannot show its error.
func sharedApproximation(runs []*Run) string {
	for _, a := range runs[0].approximations {
		if !slices.ContainsFunc(runs, func(r *Run) bool { return !r.made(a.What) }) {
			return a.What
		}
	}
	return ""
}

// listApproximations notes how often the first run made each approximation.
func (s *session) listApproximations(first *Run) {
	var items []string
	for _, a := range first.approximations {
		times := fmt.Sprintf("%d times", a.Count)
		if a.Count == 1 {
			times = "once"
		}
		items = append(items, fmt.Sprintf("%s (%s)", a.What, times))
	}
	if items != nil {
		s.note("Approximations in the first run: %s.", strings.Join(items, "; "))
	}
}

// noteApproximations notes each approximation that any of the runs made.
func (s *session) noteApproximations(runs ...*Run) {
	for _, run := range runs {
		for _, a := range run.approximations {
			s.note("In at least one run %s. The error of that approximation is not the integrator's, and need not fall with the step.", a.What)
		}
	}
}
