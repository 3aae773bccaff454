package mark

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/lua"
)

// A scheme is what the solution's run has shown.
type scheme struct {
	lua.Findings
	// names are those of the checks, in the order of their first use.
	names []string
	// points has, for each name, the worth of each check that had it.
	points map[string][]float64
	// expectsNaN says that the check skips a NaN even in a right answer.
	expectsNaN bool
}

// runSolution refuses a solution or a check with which the marks would be wrong.
func (c *Class) runSolution(ctx context.Context) (*scheme, error) {
	s := &scheme{points: map[string][]float64{}}
	var failures []string
	marking := lua.Marking{Answer: c.Solution, Solution: c.Solution, Learn: true}
	outcome, err := c.run(ctx, marking, filepath.Join(c.draft, "solution"), func(check bindings.Check) {
		if s.points[check.Name] == nil {
			s.names = append(s.names, check.Name)
		}
		s.points[check.Name] = append(s.points[check.Name], check.Points)
		if !check.Passed && len(failures) < maxListed {
			failures = append(failures, strings.TrimSuffix("FAIL  "+check.Name+": "+check.Detail, ": "))
		}
	})
	if err != nil {
		return nil, err
	}
	s.Findings = outcome.Findings
	s.expectsNaN = outcome.SkippedNaN != ""
	if outcome.Failure != "" {
		failures = append(failures, outcome.Failure)
	}
	switch {
	case len(s.Clashes) > 0:
		err = fmt.Errorf("%s and the solution both define the global %s, and the check would see only its own; make the check's local, or rename it",
			c.Script, s.Clashes[0])
	case len(failures) > 0:
		err = fmt.Errorf("the solution in %s fails its own check:\n%s", c.Solution, strings.Join(failures, "\n"))
	case len(s.names) == 0:
		err = fmt.Errorf("%s makes no sim.check; one that is made in a file of the solution's folder does not count", c.Script)
	case len(s.Files) == 0:
		err = fmt.Errorf(`%s reads no file from %s, so every answer would get the same marks; load the answer as in require("answer")`, c.Script, c.Solution)
	default:
		err = c.checkOwners(s.Files)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was marked: %w", err)
	}
	return s, nil
}

// checkOwners refuses to guess whether a file is the teacher's or the students', if the check and the solution have the same.
func (c *Class) checkOwners(files []string) error {
	if len(files) == 1 || realPath(c.Folder) == realPath(c.Solution) {
		return nil
	}
	for _, name := range files {
		own, noOwn := os.ReadFile(filepath.Join(c.Folder, name))
		solutions, noSolutions := os.ReadFile(filepath.Join(c.Solution, name))
		if errors.Join(noOwn, noSolutions) == nil && bytes.Equal(own, solutions) {
			return fmt.Errorf("the same %s is beside %s and in %s; keep it only in %[3]s if students hand it in, and otherwise only beside %[2]s",
				name, c.Script, c.Solution)
		}
	}
	return nil
}

// sum rounds away the error of adding points such as 0.1.
func sum(points []float64) (total float64) {
	for _, x := range points {
		total += x
	}
	return math.Round(total*1e9) / 1e9
}

func (s *scheme) total() float64 {
	var points []float64
	for _, name := range s.names {
		points = append(points, s.points[name]...)
	}
	return sum(points)
}
