package engine

import (
	"context"
	"errors"
	"math"
)

// StableDT is the longest step at which the integrator is stable near the present state. It is infinite if there is
// no limit or no integrator, and 0 if the integrator makes some motion grow at any step.
func (m *Model) StableDT(ctx context.Context) (longest float64, err error) {
	system, limited := m.system.(StepLimited)
	switch {
	case m.stageRandom.inUse:
		return 0, errors.New("a force or a rate cannot ask for stable_dt, which evaluates it; ask in a hook, or between runs")
	case !limited || m.kind != continuous || m.method.IsAlwaysStable():
		return math.Inf(1), nil
	}
	err = m.Interruptible(ctx, func() (err error) {
		longest, err = system.StableStep(m.method)
		return err
	})
	return longest, err
}

// Interruptible is WithoutSideEffects for long work that may come between runs. Interrupted then reports the end of ctx.
func (m *Model) Interruptible(ctx context.Context, look func() error) error {
	if m.ctx == nil {
		m.ctx = ctx
		defer func() { m.ctx = nil }()
	}
	return m.WithoutSideEffects(look)
}
