package live

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/bindings/internal/xslices"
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
	repeatDoubling = 0.25
	// maxCredit is the most lag that a model catches up on. More would be seen as a jump.
	maxCredit = 0.1
	// briefRun is too short to switch the page to another model: a series of them would make it flicker.
	briefRun = 0.2
)

// pacer keeps the models in step with the wall clock, by waiting between frames.
type pacer struct {
	speed      float64 // the viewer's factor
	creditedAt time.Time
	runs       int // of the script's own, so far
	scriptedRuns
}

// scriptedRuns is the state of the runs that one script, or one entry at the prompt, makes.
type scriptedRuns struct {
	paused, stepping, skipping bool
	interactive                bool // the viewer is taking part, so nothing is fast-forwarded
	run                        scriptedRun
	lengths                    map[int]bool // of the runs so far, in whole seconds
	repeated                   float64      // the time spent on repeats: runs of a length seen before, or after a reset
	lastFrameAt                time.Time
}

func (l *Loop) endScriptedRuns() {
	l.scriptedRuns = scriptedRuns{}
	for _, v := range l.views {
		if v.dismissed {
			v.hide()
		}
	}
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

// TimeScale is the model's time for each second in which a run is shown, unless the script or the viewer chooses.
func TimeScale(core *engine.Model, duration float64) float64 {
	return cmp.Or(slowMotion(core, duration), defaultTimeScale(core))
}

// rate is a model's time for each second, before any fast-forwarding.
func (l *Loop) rate(v *view) float64 {
	return l.speed * cmp.Or(v.timeScale, defaultTimeScale(v.model.Core()))
}

// fastForward is the factor by which a long or repeated run is sped up. One that takes anyone's input never is.
func (l *Loop) fastForward() float64 {
	if reads := l.Input.Keys.reads; l.interactive || reads.Pointer || reads.Keyboard || l.guests != nil {
		return 1
	}
	var doublings float64
	if l.run.repeat {
		doublings = max(l.repeated-repeatDelay, 0) / repeatDoubling
	}
	if l.run.long {
		doublings += max(l.run.elapsed-longDelay, 0) / longDoubling
	}
	const maxDoublings = 60
	return math.Exp2(min(doublings, maxDoublings))
}

// addCredit gives each view the wall time since the last call, unless a script's run is paused.
func (l *Loop) addCredit() {
	now := time.Now()
	elapsed := now.Sub(l.creditedAt).Seconds()
	l.creditedAt = now
	if l.paused {
		return
	}
	for _, v := range l.views {
		v.credit = min(v.credit+elapsed, maxCredit)
	}
	l.run.elapsed += elapsed
	if l.run.repeat {
		l.repeated += elapsed
	}
}

// Follows reports whether the page is to show a run of a model. A run inside a callback is part of another model's frame.
func (l *Loop) Follows(m Model) bool {
	inView := xslices.Find(l.views, func(v *view) bool { return v.shown && v.model.Core() == m.Core() }) != nil
	return l.IsOpen() && !l.scripted() && (l.FollowAll || inView)
}

// Pace shows a script's run of a model that the loop follows. A speed of 0 and a nil renderer are the defaults.
func (l *Loop) Pace(m Model, duration, speed float64, renderer *picture.Renderer) engine.Pace {
	core, v := m.Core(), l.viewOf(m)
	timeScale := cmp.Or(speed, slowMotion(core, duration))
	seconds := duration / cmp.Or(timeScale, defaultTimeScale(core))
	if shown, err := l.follow(v, renderer, seconds); !shown {
		if err != nil {
			l.Script.Warn("the page cannot show the model: %v", err)
		}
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
		l.run = scriptedRun{long: seconds > longRun, repeat: l.lengths[length] || core.Resets() > 0}
		l.lengths[length] = true
	}
	if timeScale != 0 || seconds >= briefRun {
		v.timeScale = timeScale
	}
	ctx := l.Host.Context()
	before := core.Time()
	return engine.Pace{AfterFrame: func() error {
		l.afterFrame(v, core.Time()-before)
		err := l.waitForNextFrame(ctx, v)
		before = core.Time()
		l.lastFrameAt = l.creditedAt
		return err
	}}
}

// follow puts a model in view for a run of so many seconds, unless that would only be a flicker.
// If it resumes after other models have run, the script is alternating between them, so they are all shown if they fit.
func (l *Loop) follow(v *view, renderer *picture.Renderer, seconds float64) (shown bool, _ error) {
	var partners []*view
	if resets := v.model.Core().Resets(); !v.shown && v.lastRun > 0 && v.resetsThen == resets {
		partners = slices.DeleteFunc(slices.Clone(l.views), func(other *view) bool { return other.lastRun <= v.lastRun })
	}
	l.runs++
	v.lastRun = l.runs
	v.resetsThen = v.model.Core().Resets()
	if len(partners) >= maxShown {
		partners = nil
	}
	if !v.shown && len(partners) == 0 && seconds < briefRun && time.Since(l.lastFrameAt).Seconds() < briefRun {
		return false, nil
	}
	if err := l.focus(v, renderer); err != nil {
		return false, err
	}
	for _, partner := range partners {
		if err := l.show(partner, nil); err != nil {
			return false, err
		}
	}
	return true, nil
}

// waitForNextFrame serves the page between two frames of a script's run.
func (l *Loop) waitForNextFrame(ctx context.Context, v *view) error {
	for {
		l.addCredit()
		l.readGuests()
		if err := l.executeWaiting(); err != nil {
			return err
		}
		if err := l.notifyGuestListeners(); err != nil {
			return err
		}
		l.sendFrames()
		if l.stepping || l.skipping || ctx.Err() != nil {
			l.stepping = false
			v.credit = 0
			return nil
		}
		// A sleep is never much shorter than pollInterval, so a model that is ahead by less goes on.
		if !l.paused && v.credit > -pollInterval.Seconds() {
			return nil
		}
		time.Sleep(pollInterval)
	}
}
