package live

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
)

// A script may run for simulated hours, or make one run a thousand times. So long runs and repeated runs are
// fast-forwarded: after a delay, their speed doubles at regular intervals. All of these are seconds of the wall clock.
const (
	longRun        = 30.0
	longDelay      = 10.0
	longDoubling   = 2.0
	repeatDelay    = 10.0
	repeatDoubling = 1.0
	// maxCredit is how much lateness is made up for. More would be seen as a jump.
	maxCredit = 0.1
	// briefRun is too short to switch the page to another model: two that take turns would make it flicker.
	briefRun = 0.2
)

// pacer holds the model to the wall clock, by waiting between frames.
type pacer struct {
	speed     float64 // the viewer's factor
	timeScale float64 // the model's time for each second, or 0 for the default
	// credit is the seconds of the wall clock for which the model may go on. It grows with time, and each frame uses some.
	credit     float64
	creditedAt time.Time

	// The rest is for a script's own runs.
	paused, stepping, skipping bool
	interactive                bool // the viewer is taking part, so nothing is fast-forwarded
	run                        scriptedRun
	lengths                    map[int]bool // of the runs so far, in whole seconds
	repeated                   float64      // the time spent on runs of a length seen before
	lastFrameAt                time.Time
}

// scriptedRun is the run in progress. The zero value is never fast-forwarded.
type scriptedRun struct {
	long, repeat bool
	elapsed      float64
}

// defaultTimeScale is real time, unless frames are whole steps of a rule or the time is clearly not on a human scale.
func defaultTimeScale(core *engine.Model) float64 {
	const (
		stepsPerSecond  = 30
		framesPerSecond = 100
		minHumanStep    = 1e-5
	)
	switch dt := core.DT(); {
	case core.IsDiscrete() || dt >= 1:
		return stepsPerSecond * dt
	case dt < minHumanStep:
		return framesPerSecond * dt
	}
	return 1
}

// slowMotion is a time scale for a run of many frames that in real time would be too quick to see, or else 0.
func slowMotion(core *engine.Model, duration float64) float64 {
	const (
		tooQuick   = 0.05 // seconds
		manyFrames = 100
		maxSeconds = 6
	)
	if frames := duration / core.DT(); duration/defaultTimeScale(core) < tooQuick && frames >= manyFrames {
		return duration / min(frames/manyFrames, maxSeconds)
	}
	return 0
}

// rate is the model's time for each second, before any fast-forwarding.
func (l *Loop) rate() float64 { return l.speed * cmp.Or(l.timeScale, defaultTimeScale(l.model.Core())) }

// fastForward is the factor by which a long or repeated run is sped up.
func (p *pacer) fastForward() float64 {
	if p.interactive {
		return 1
	}
	var doublings float64
	if p.run.repeat {
		doublings = max(p.repeated-repeatDelay, 0) / repeatDoubling
	}
	if p.run.long {
		doublings += max(p.run.elapsed-longDelay, 0) / longDoubling
	}
	const maxDoublings = 60
	return math.Exp2(min(doublings, maxDoublings))
}

// addCredit counts the time since it was last called, if the model was moving.
func (p *pacer) addCredit(moving bool) {
	now := time.Now()
	elapsed := now.Sub(p.creditedAt).Seconds()
	p.creditedAt = now
	if !moving {
		return
	}
	p.credit = min(p.credit+elapsed, maxCredit)
	p.run.elapsed += elapsed
	if p.run.repeat {
		p.repeated += elapsed
	}
}

// Follows reports whether the page is to show a run of a model. A run inside a callback is part of another model's frame.
func (l *Loop) Follows(m Model) bool {
	return l.IsOpen() && !l.scripted() && (l.FollowAll || l.Shows(m))
}

// Pace shows a script's run of a model that the loop follows. A speed of 0 and a nil renderer are the defaults.
func (l *Loop) Pace(m Model, duration, speed float64, renderer *picture.Renderer) engine.Pace {
	core := m.Core()
	timeScale := cmp.Or(speed, slowMotion(core, duration))
	seconds := duration / cmp.Or(timeScale, defaultTimeScale(core))
	if !l.Shows(m) && seconds < briefRun && time.Since(l.lastFrameAt).Seconds() < briefRun {
		return engine.Pace{}
	}
	if err := l.focus(m, renderer); err != nil {
		l.Warn("the page cannot show the model: %v", err)
		return engine.Pace{}
	}
	if l.lengths == nil {
		l.lengths = map[int]bool{}
		l.creditedAt = time.Now()
	}
	l.run = scriptedRun{}
	_, isWorld := m.(*world.World)
	if speed == 0 && (!isWorld || !math.IsInf(duration, 0)) {
		length := int(min(seconds, math.MaxInt32))
		l.run = scriptedRun{long: seconds > longRun, repeat: l.lengths[length]}
		l.lengths[length] = true
	}
	if timeScale != 0 || seconds >= briefRun {
		l.timeScale = timeScale
	}
	ctx := l.Host.Context()
	before := core.Time()
	return engine.Pace{Edits: true, Progress: func(float64) {
		l.afterFrame(core.Time() - before)
		l.waitForNextFrame(ctx)
		before = core.Time()
		l.lastFrameAt = l.creditedAt
	}}
}

// waitForNextFrame serves the page between two frames of a script's run.
func (l *Loop) waitForNextFrame(ctx context.Context) {
	for {
		l.addCredit(!l.paused)
		for range len(l.commands()) {
			_ = l.execute(<-l.commands()) // In a script's run, no command does what can fail.
		}
		l.sendFrame()
		if l.stepping || l.skipping || ctx.Err() != nil {
			l.stepping = false
			l.credit = 0
			return
		}
		// A sleep is never much shorter than pollInterval, so a smaller debt is left to grow.
		if !l.paused && l.credit > -pollInterval.Seconds() {
			return
		}
		time.Sleep(pollInterval)
	}
}
