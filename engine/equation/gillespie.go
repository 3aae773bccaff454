package equation

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/hazard"
	"github.com/simsh/simsh/engine/variate"
)

const (
	// A panel is at most 1/panelsInTime of the time so far, or of the frame if that is longer. That bounds the pulse that can be missed.
	panelsInTime = 64
	// mostAtOnce reactions in a row that do not advance the clock mean that the counts explode.
	mostAtOnce = 1_000_000
	// manyReactions take some seconds. A run that gets there may be one that never ends.
	manyReactions = 200_000_000
)

// gillespie is Reactions as an engine.Flow, by Gillespie's direct method. A span ends at a reaction, or at the end of a panel or a frame.
//
// A reaction happens when the integral of the total propensity since the last one reaches a unit exponential draw. So the draws
// are two for each reaction, whatever frames and events come between, and a propensity may change at any moment.
type gillespie struct {
	system
	reactions []Reaction
	waiting

	rates   []float64 // the propensities
	timed   []int     // the reactions whose propensities have looked at the time
	steady  float64   // the sum of the others
	current bool      // nothing can have changed those since they were evaluated

	panel    hazard.Panel // of the total from since, if some reaction is timed
	hasPanel bool
	growth   float64 // the longest that the next panel should be, or 0

	next   float64 // the time of the planned reaction, which may be infinite
	reacts bool    // at the end of the planned span
	offset float64 // of that end
	atOnce int     // reactions in a row that have not advanced the clock
}

// waiting is all that one frame leaves to the next.
type waiting struct {
	// The stream is not the model's, since the path must not depend on how many frames' hooks have drawn from that.
	stream    rand.PCG
	seed      uint64
	seeded    bool
	since     float64 // a time
	remaining float64 // of the integral, at that time
	total     float64 // the propensity since then, or 0 if it varies
	fired     int
}

func (g *gillespie) Rewind() {
	g.system.Rewind()
	g.waiting = waiting{}
}

func (*gillespie) Accepts(*integrate.Method) error {
	return errors.New("reactions are simulated exactly, one at a time, so they take no integrator; leave it out")
}

func (g *gillespie) Plan(frame engine.Frame, now float64) (engine.Span, error) {
	t, limit := g.model.Time(), frame.Start+frame.Length
	if now == 0 { // The clock may differ from it by the round-off of a run's end.
		t = frame.Start
	}
	if !g.current {
		if err := g.refresh(t); err != nil {
			return engine.Span{}, err
		}
	}
	end := limit
	g.next = math.Inf(1)
	if len(g.timed) > 0 {
		if err := g.planPanel(frame); err != nil {
			return engine.Span{}, err
		}
		end = g.panel.End
		g.next = g.panel.TimeOf(g.remaining)
	} else if g.total > 0 {
		g.next = g.since + g.remaining/g.total
	}
	g.reacts = g.next <= end
	end = min(end, g.next)
	g.offset = frame.Length
	if end < limit {
		g.offset = min(max(end-frame.Start, now), frame.Length)
	}
	return engine.Span{End: g.offset, Step: frame.Length}, nil
}

// refresh evaluates the propensities. If they are as they were, the wait goes on with the same bits.
func (g *gillespie) refresh(t float64) error {
	if !g.seeded || g.seed != g.model.Seed() {
		g.reseed(t)
	}
	g.timed = g.timed[:0]
	g.steady = 0
	for i := range g.reactions {
		usedTime, err := g.evaluate(i, t)
		if err != nil {
			return err
		}
		if usedTime {
			g.timed = append(g.timed, i)
		} else {
			g.steady += g.rates[i]
		}
	}
	switch {
	case len(g.timed) > 0 && (!g.hasPanel || !g.panel.Describes(g.totalAt)):
		g.settle(t)
	case len(g.timed) == 0 && (g.hasPanel || g.steady != g.total):
		g.settle(t)
		g.total = g.steady
	}
	g.current = true
	return nil
}

func (g *gillespie) reseed(t float64) {
	const salt = 0x6769_6c6c_6573_7069 // keeps it apart from the model's own streams
	g.seed, g.seeded = g.model.Seed(), true
	mixer := rand.NewPCG(g.seed, salt)
	g.stream.Seed(mixer.Uint64(), mixer.Uint64())
	g.beginWait(t)
}

func (g *gillespie) beginWait(t float64) {
	g.since, g.remaining = t, variate.Exponential(&g.stream, 1)
	g.total, g.growth = 0, 0
	g.hasPanel, g.current = false, false
}

// settle subtracts the integral up to a time from what remains, and measures the wait from there.
func (g *gillespie) settle(t float64) {
	passed := float64(g.total * (t - g.since))
	if g.hasPanel {
		passed = g.panel.Integral(t)
	}
	g.since, g.remaining = t, max(g.remaining-passed, 0)
	g.total = 0
	g.hasPanel = false
}

// evaluate puts a propensity in g.rates.
func (g *gillespie) evaluate(i int, t float64) (usedTime bool, err error) {
	now := g.model.SwapTime(t)
	g.stageValues = g.values
	g.rates[i], usedTime, err = g.reactions[i].Propensity(t, g.values)
	g.stageValues = nil
	g.model.SwapTime(now)
	const largest = 1e300 // so that a sum of them is finite
	if rate := g.rates[i]; err == nil && !(rate >= 0 && rate <= largest) {
		advice := "look for a division by 0, or the root or logarithm of a negative number"
		if rate < 0 {
			advice = "put the sign in its change, as in { X = -1 }, or stop it at 0 with math.max(0, …)"
		}
		err = g.reactions[i].locate(fmt.Errorf("the propensity of reactions[%d] is %.6g at t = %.10g, but it is a chance in unit time, "+
			"so it must be finite and 0 or more; %s", i+1, rate, t, advice))
	}
	return usedTime, err
}

// totalAt is a hazard.Rate.
func (g *gillespie) totalAt(t float64) (float64, error) {
	total := g.steady
	for _, i := range g.timed {
		if _, err := g.evaluate(i, t); err != nil {
			return 0, err
		}
		total += g.rates[i]
	}
	return total, nil
}

func (g *gillespie) planPanel(frame engine.Frame) error {
	const overshoot = 1.5 // of the wait that the present propensity would give
	if g.hasPanel {
		return nil
	}
	total, err := g.totalAt(g.since)
	if err != nil {
		return err
	}
	length := max(g.since, frame.Length) / panelsInTime
	if g.growth > 0 {
		length = min(length, g.growth)
	}
	if total > 0 {
		length = min(length, overshoot*g.remaining/total)
	}
	g.panel, err = hazard.Next(func(t float64) (float64, error) {
		g.model.CountEvaluation()
		return g.totalAt(t)
	}, g.since, length, max(frame.Start+frame.Length, g.since))
	g.hasPanel = err == nil
	g.growth = 2 * (g.panel.End - g.panel.Start)
	return err
}

// Seek has nothing to do, since the counts are constant within a span.
func (*gillespie) Seek(float64) error { return nil }

func (g *gillespie) FinishSpan() error {
	g.model.CountEvaluation()
	if g.reacts {
		return g.react()
	}
	if g.hasPanel {
		g.settle(g.panel.End)
	}
	return nil
}

func (g *gillespie) react() error {
	t := g.next
	if g.offset < g.model.Frame().Length {
		g.model.SwapTime(t) // The frame's start plus an offset would round in a way that depends on dt.
	}
	g.atOnce++
	if t > g.since {
		g.atOnce = 0
	}
	total, err := g.totalAt(t)
	g.beginWait(t)
	if err != nil || total == 0 { // It may be 0 within round-off of a jump.
		return err
	}
	if err := g.apply(variate.Weighted(&g.stream, g.rates, total)); err != nil {
		return err
	}
	g.model.CountStep()
	g.fired++
	return g.checkProgress(total)
}

// apply makes all of a reaction's changes or, on an error, none.
func (g *gillespie) apply(i int) error {
	reaction := &g.reactions[i]
	for _, change := range reaction.Changes {
		before := g.values[change.Place]
		if after := before + change.By; after < 0 || after > maxCount {
			name := g.Name(change.Place)
			advice := fmt.Sprintf("a count cannot be negative, so make the propensity 0 while %s is below %g, "+
				"as k * n is for one, and k * n * (n - 1) / 2 for a pair", name, -change.By)
			if after > 0 {
				advice = fmt.Sprintf("the largest count is %g; so many follow the rate equation, so use sim.ode", maxCount)
			}
			return reaction.locate(fmt.Errorf("reactions[%d] would take %s from %.16g to %.16g at t = %.10g, but %s",
				i+1, name, before, after, g.model.Time(), advice))
		}
	}
	for _, change := range reaction.Changes {
		g.values[change.Place] += change.By
	}
	return nil
}

func (g *gillespie) checkProgress(total float64) error {
	const advice = "stop the run with when() at a large count, or use sim.ode, which large counts follow closely"
	if g.fired == manyReactions {
		g.model.Log.Warn(fmt.Sprintf("by t = %.10g there have been %d reactions, each simulated by itself, and now there are %.3g in unit time; "+
			"if the run is too slow, %s", g.model.Time(), g.fired, total, advice))
	}
	if g.atOnce < mostAtOnce {
		return nil
	}
	g.atOnce = 0
	return &engine.BlowUp{
		What: fmt.Sprintf("the reactions, at %.3g in unit time, became too fast for the clock to advance", total), Time: g.model.Time(),
		Advice: "the counts may grow without limit in a finite time; " + advice,
	}
}

func (g *gillespie) Guard(callback func() error) error {
	g.written = false
	g.current = false
	return callback()
}

// ChangedByCallback reports whether the last Guard's callback changed a count.
func (g *gillespie) ChangedByCallback() bool { return g.written }

func (g *gillespie) Halt() error {
	if g.hasPanel {
		g.settle(g.model.Time())
	}
	g.growth = 0
	g.current = false
	return nil
}
