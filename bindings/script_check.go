package bindings

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// maxNamedChecks is how many failed checks the closing message names.
const maxNamedChecks = 10

type tolerance struct {
	amount  float64
	percent bool
}

type checkResults struct {
	count  int
	failed []string
}

func (t checkResults) err() error {
	if len(t.failed) == 0 {
		return nil
	}
	names := strings.Join(t.failed[:min(len(t.failed), maxNamedChecks)], "; ")
	if len(t.failed) > maxNamedChecks {
		names += "; …"
	}
	return fmt.Errorf("%d of %d checks failed: %s", len(t.failed), t.count, names)
}

func declareChecks(w *Workbench) {
	quantity := declare.OneOf(declare.Loose(declare.AnyNumber), declare.Loose(anyVec)).Described("a number or a vec")
	margin := declare.OneOf(
		declare.Map(declare.NonNegative, func(amount float64) (tolerance, error) { return tolerance{amount: amount}, nil }),
		declare.Map(declare.String, parsePercent),
	).Described(`a number that is 0 or more, or a percentage such as "1%"`)
	declare.Func4(w.namespace("sim"), "check", "Compares a result with theory, prints pass or FAIL, and returns whether it passed. "+
		"The tolerance is absolute, or relative to `want` when written like `\"1%\"`. Vecs are compared by the distance between them. "+
		"NaN never passes. After a failure the script goes on, and its exit status is 1.",
		declare.String.Arg("name"), quantity.Arg("got"), quantity.Arg("want"), margin.Arg("tolerance"), w.check,
	).Returns("boolean").Example(`sim.check("small angles", math.sin(0.1), 0.1, "1%")`)
}

func parsePercent(text string) (tolerance, error) {
	digits, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	amount, ok := lua.ParseNumber(strings.TrimSpace(digits))
	if !isPercent || !ok || amount < 0 || !finite(amount) {
		return tolerance{}, declare.ErrMismatch
	}
	return tolerance{amount: amount, percent: true}, nil
}

func (w *Workbench) check(name string, got, want any, margin tolerance) (any, error) {
	gotVec, gotIsVec := got.(vec.Vec3)
	wantVec, wantIsVec := want.(vec.Vec3)
	if gotIsVec != wantIsVec {
		return nil, declare.Errorf("cannot compare %s with %s; give two numbers or two vecs", w.describe(got), w.describe(want))
	}
	if !gotIsVec {
		gotVec.X, wantVec.X = got.(float64), want.(float64)
	}
	off, unit := gotVec.Sub(wantVec).Len(), ""
	if margin.percent {
		if wantVec.Len() == 0 {
			return nil, declare.Errorf("%q wants 0, and %g%% of 0 leaves no room at all; give an absolute tolerance, such as 1e-9",
				name, margin.amount)
		}
		off = 100 * (off / wantVec.Len())
		unit = "%"
	}
	passed := off <= margin.amount
	verdict := "pass"
	w.checks.count++
	if !passed {
		verdict = "FAIL"
		w.checks.failed = append(w.checks.failed, name)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", off), 64) // so that 1050 is not written 1.05e+03
	distance := fmt.Sprintf("off by %.6g%s", rounded, unit)
	if !finite(off) {
		distance = "not finite"
	}
	_, err := fmt.Fprintf(w.options.Stdout, "%s  %s: got %s, want %s (%s, tolerance %.6g%s)\n",
		verdict, name, w.formatChecked(got), w.formatChecked(want), distance, margin.amount, unit)
	return passed, err
}

// formatChecked shows a number to ten digits: the distance beside it tells the rest.
func (w *Workbench) formatChecked(value any) string {
	if x, ok := value.(float64); ok && finite(x) {
		return fmt.Sprintf("%.10g", x)
	}
	return w.registry.Format(nil, w.registry.Value(value))
}
