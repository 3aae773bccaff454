package bindings

import (
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// maxNamedChecks is how many failed checks the closing message names.
const maxNamedChecks = 10

// Check is the outcome of one sim.check.
type Check struct {
	Name   string
	Passed bool
	// Points is what it is worth if it passes.
	Points float64
	// Detail says what was compared, and Hint is the advice for a failure. Both are given only in marking.
	Detail, Hint string
}

type checkResults struct {
	all   []Check
	tally web.Checks
	// marking, if not nil, takes the checks instead.
	marking *marking
}

func (checks *checkResults) add(check Check) {
	checks.all = append(checks.all, check)
	if check.Passed {
		checks.tally.Passed++
	} else {
		checks.tally.Failed++
	}
}

func (checks *checkResults) err() error {
	var failed []string
	for _, check := range checks.all {
		if !check.Passed {
			failed = append(failed, check.Name)
		}
	}
	if len(failed) == 0 {
		return nil
	}
	names := strings.Join(failed[:min(len(failed), maxNamedChecks)], "; ")
	if len(failed) > maxNamedChecks {
		names += "; …"
	}
	return fmt.Errorf("%d of %d checks failed: %s", len(failed), len(checks.all), names)
}

var (
	checkPoints  = declare.Option("points", declare.NonNegative, "What the check is worth in marking.").Default(1)
	checkHint    = declare.Option("hint", declare.String, "Advice that is shown if the check fails.")
	checkOptions = declare.Options(checkPoints, checkHint)
)

func declareChecks(w *Workbench) {
	got := nilAs(declare.OneOf(comparandType, declare.Loose(declare.Boolean)), nil).
		Described("a number, a vec, an array, a complex number, or a condition such as x > 0")
	want := declare.OneOf(comparandType, optionsInstead).Described("a number, a vec, an array or a complex number")
	declare.Func5(w.namespace("sim"), "check", "Compares a result with theory, prints pass or FAIL, and returns whether it passed. "+
		"The tolerance is absolute, or relative to `want` when written like `\"1%\"`. Vecs are compared by the distance between them, "+
		"and an array value by value, with another or with one number. NaN never passes. "+
		"`sim.check(name, condition [, options])` passes if the condition is `true`. "+
		"After a failure the script goes on, and its exit status is 1.",
		declare.String.Arg("name"), got.Arg("got"), want.Arg("want").Optional(), declare.OrNil(toleranceType).Arg("tolerance").Optional(),
		checkOptions.Arg("options"), w.check,
	).Returns("boolean").Example(`
		sim.check("small angles", math.sin(0.1), 0.1, "1%")
		sim.check("the sine is less", math.sin(0.1) < 0.1, { points = 2, hint = "Is the angle in radians?" })`)
}

func (w *Workbench) check(name string, got, want any, margin *tolerance, given *declare.Given) (any, error) {
	_, isBoolean := got.(bool)
	_, wantIsOptions := want.(*glua.LTable)
	switch {
	case (isBoolean || got == nil) && margin == nil:
		return w.checkCondition(name, got, want, given)
	case isBoolean:
		return nil, declare.Errorf("a condition takes no want or tolerance; call it as sim.check(name, condition [, options])")
	case got == nil:
		return nil, declare.Errorf("got must be a number or a vec, not nil")
	case want == nil || wantIsOptions:
		return nil, declare.Errorf("want is missing; give the value wanted and a tolerance, or in place of got a condition, such as x > 0")
	case margin == nil:
		return nil, declare.Errorf(`tolerance is missing; give a number that is 0 or more, or a percentage such as "1%%"`)
	}
	c, err := w.compare(got, want, *margin)
	if err != nil {
		return nil, err
	}
	if margin.percent && c.size == 0 && (c.place == "" || want == 0.0) {
		return nil, declare.Errorf("%q wants 0, and %g%% of 0 leaves no room at all; give an absolute tolerance, such as 1e-9",
			name, margin.amount)
	}
	passed, detail := w.judge(c, *margin)
	return w.reportCheck(name, passed, detail, given)
}

// checkCondition finds its options in the place of want.
func (w *Workbench) checkCondition(name string, condition, third any, given *declare.Given) (any, error) {
	list, isList := third.(plainList)
	if _, isOptions := third.(*glua.LTable); !isOptions && third != nil && (!isList || len(list) > 0) {
		return nil, declare.Errorf("after a condition come only options, such as { points = 2 }, not %s", w.describe(resolveList(third, nil)))
	}
	given, err := w.optionsOf(checkOptions, third, given)
	if err != nil {
		return nil, prefixed(err)
	}
	detail := ""
	if condition == nil {
		detail = ": got nil, want true"
	}
	return w.reportCheck(name, condition == true, detail, given)
}

func (w *Workbench) reportCheck(name string, passed bool, detail string, given *declare.Given) (any, error) {
	check := Check{Name: name, Passed: passed, Points: checkPoints.Of(given)}
	if w.checks.marking == nil {
		w.checks.add(check)
	} else if w.checks.marking.IsTrusted() { // An answer's own checks are only printed.
		check.Detail = strings.TrimPrefix(detail, ": ")
		check.Hint = checkHint.Of(given)
		w.checks.marking.onCheck(check)
		return passed, nil
	}
	verdict := "pass"
	if !passed {
		verdict = "FAIL"
	}
	if hint := checkHint.Of(given); hint != "" && !passed {
		detail += "\n      hint: " + hint
	}
	_, err := fmt.Fprintf(w.options.Stdout, "%s  %s%s\n", verdict, name, detail)
	return passed, err
}

// OnlyChecksFailed reports whether an error from [Workbench.Finish] tells of failed checks and nothing else.
func (w *Workbench) OnlyChecksFailed(err error) bool {
	failed := w.checks.err()
	return err != nil && failed != nil && err.Error() == failed.Error()
}
