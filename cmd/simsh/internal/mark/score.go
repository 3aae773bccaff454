package mark

import (
	"slices"
	"strings"

	"github.com/simsh/simsh/bindings"
)

// A status says how a student's run ended.
type status string

const (
	statusPassed       status = "passed"
	statusFailed       status = "failed"
	statusIncomplete   status = "incomplete"
	statusError        status = "error"
	statusTimeout      status = "timeout"
	statusOutOfMemory  status = "out of memory"
	statusTooMuchSaved status = "out of disk"
	statusMissing      status = "missing answer"
)

// A score is the checks of one answer that count: for each name, as many as the solution made.
type score struct {
	scheme *scheme
	checks map[string][]bindings.Check
	// uncounted are the names of the first few others.
	uncounted []string
}

func newScore(s *scheme) *score { return &score{scheme: s, checks: map[string][]bindings.Check{}} }

func (s *score) add(check bindings.Check) {
	worth, made := s.scheme.points[check.Name], len(s.checks[check.Name])
	if made < len(worth) {
		check.Points = min(check.Points, worth[made]) // A check may work out part marks.
		s.checks[check.Name] = append(s.checks[check.Name], check)
	} else if len(s.uncounted) < maxListed && !slices.Contains(s.uncounted, check.Name) {
		s.uncounted = append(s.uncounted, check.Name)
	}
}

// forgetDetails frees what only the feedback needs.
func (s *score) forgetDetails() {
	for _, checks := range s.checks {
		for i, check := range checks {
			checks[i] = bindings.Check{Passed: check.Passed, Points: check.Points}
		}
	}
}

func (s *score) earned(name string) float64 {
	var points []float64
	for _, check := range s.checks[name] {
		if check.Passed {
			points = append(points, check.Points)
		}
	}
	return sum(points)
}

func (s *score) total() float64 {
	var points []float64
	for _, name := range s.scheme.names {
		points = append(points, s.earned(name))
	}
	return sum(points)
}

func (s *score) hasFailed(name string) bool {
	return slices.ContainsFunc(s.checks[name], func(check bindings.Check) bool { return !check.Passed })
}

func (s *score) isUnreached(name string) bool {
	return len(s.checks[name]) < len(s.scheme.points[name])
}

// status takes the failure of the run, which is empty if it reached its end. The message of a limit starts with its kind.
func (s *score) status(failure string) status {
	switch kind, _, _ := strings.Cut(failure, ":"); {
	case kind == "out of time":
		return statusTimeout
	case status(kind) == statusOutOfMemory, status(kind) == statusTooMuchSaved:
		return status(kind)
	case failure != "":
		return statusError
	case slices.ContainsFunc(s.scheme.names, s.hasFailed):
		return statusFailed
	case slices.ContainsFunc(s.scheme.names, s.isUnreached):
		return statusIncomplete
	}
	return statusPassed
}
