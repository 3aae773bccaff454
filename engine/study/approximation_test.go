package study_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/study"
)

const stuck, skipped = "the bodies were stuck together", "an impact was skipped"

// approximating counts an approximation in each frame that is at least so long.
func (s *subject) approximating(what string, leastDT float64) *subject {
	s.On(engine.Update, func() error {
		if s.DT() >= leastDT {
			s.CountApproximation(what)
		}
		return nil
	})
	return s
}

func TestASharedApproximationLeavesNoDigits(t *testing.T) {
	trust := oscillator(t).approximating(skipped, 0.01).approximating(stuck, 0).trust(1)
	if trust.Digits != 0 {
		t.Errorf("%d digits", trust.Digits)
	}
	says(t, trust.Verdict, "Trust no digits: in every run "+stuck)
	says(t, strings.Join(trust.Notes, " "), skipped+" (100 times); "+stuck+" (100 times)")
}

func TestAnApproximationThatARunAvoidsIsMeasured(t *testing.T) {
	want := oscillator(t).trust(1).Digits
	for _, leastDT := range []float64{0.01, 0.003} {
		trust := oscillator(t).approximating(skipped, leastDT).trust(1)
		if trust.Digits != want {
			t.Errorf("%d digits, want %d", trust.Digits, want)
		}
		says(t, strings.Join(trust.Notes, " "), skipped)
	}
}

func TestOtherStudiesNameApproximations(t *testing.T) {
	s := oscillator(t).approximating(stuck, 0)
	comparison, err := study.Compare(t.Context(), s.Model, s.spec(1, nil))
	must(t, err)
	says(t, strings.Join(comparison.Notes, " "), stuck)
	convergence, err := study.Converge(t.Context(), s.Model, s.spec(1, nil), nil)
	must(t, err)
	says(t, strings.Join(convergence.Notes, " "), stuck)
}

func TestApproximationsLastUntilReset(t *testing.T) {
	s := oscillator(t).approximating(stuck, 0)
	counts := func(want ...engine.Approximation) {
		t.Helper()
		if got := s.Stats().Approximations; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	var clean, saved bytes.Buffer
	must(t, s.Save(t.Context(), &clean, engine.Extras{}))
	must(t, s.Step(t.Context(), 3))
	s.CountApproximation(skipped)
	must(t, s.Save(t.Context(), &saved, engine.Extras{}))
	must(t, s.Reset(t.Context()))
	counts()
	must(t, s.Restore(t.Context(), &saved, engine.Extras{}))
	counts(engine.Approximation{What: stuck, Count: 3}, engine.Approximation{What: skipped, Count: 1})
	must(t, s.Restore(t.Context(), &clean, engine.Extras{}))
	counts()
}
