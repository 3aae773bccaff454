package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// lagWarningThreshold is how far a paced run may fall behind before it says so: more than a hiccup of the machine.
const lagWarningThreshold = 500 * time.Millisecond

// pacer holds a run to the wall clock. Each frame's deadline is counted from the start, so lateness does not add up.
type pacer struct {
	model         *Model
	speed         float64
	betweenFrames context.Context
	start         float64
	began         time.Time
	slept         time.Duration
	warned        bool
}

func newPacer(m *Model, pace Pace) pacer {
	betweenFrames := cmp.Or(pace.BetweenFrames, context.Background())
	return pacer{model: m, speed: pace.Speed, betweenFrames: betweenFrames, start: m.Time(), began: time.Now()}
}

func (p *pacer) wait() error {
	if p.speed == 0 {
		return nil
	}
	const longestSeconds = 1e9 // keeps a Duration from overflowing
	simulated, elapsed := p.model.Time()-p.start, time.Since(p.began)
	ahead := time.Duration(min(simulated/p.speed, longestSeconds)*float64(time.Second)) - elapsed
	if ahead < -lagWarningThreshold && !p.warned {
		p.warned = true
		p.model.Log.Warn(fmt.Sprintf("the run cannot keep up with realtime = %g: it manages about %.2g; "+
			"results are not affected, and a larger dt would be faster", p.speed, simulated/elapsed.Seconds()))
	}
	if ahead <= 0 {
		return nil
	}
	timer := time.NewTimer(ahead)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-p.betweenFrames.Done():
	case <-p.model.ctx.Done():
	}
	p.slept += time.Since(p.began) - elapsed
	return p.model.Interrupted()
}
