package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"
)

// Pace says how a run relates to the wall clock. By itself it never changes a result. The zero value runs flat out.
type Pace struct {
	// Speed is simulated time per second, or 0.
	Speed float64
	// Progress, if set, is told the fraction done after each frame.
	Progress func(fraction float64)
	// AfterFrame, if set, may wait, and change the model or what its functions read. Its error ends the run.
	AfterFrame func() error
	// BetweenFrames, if set, ends the run with its error between frames, where the run's own context would break into one.
	BetweenFrames context.Context
}

type stopRequest uint8

const (
	keepGoing stopRequest = iota
	afterFrame
	atOnce
)

// Stop ends the Run or Step in progress: at the event's time if called from an event, else after this frame.
func (m *Model) Stop() {
	if m.CheckNotDrawing() != nil {
		return
	}
	if m.inEvent {
		m.stop = atOnce
	} else {
		m.stop = max(m.stop, afterFrame)
	}
}

// Stopped reports whether Stop ended the last Run or Step.
func (m *Model) Stopped() bool { return m.stop != keepGoing }

// Run advances by duration, shortening the last frame to end on time. After an error or the end of ctx
// the model is in its last good state and can go on.
func (m *Model) Run(ctx context.Context, duration float64) error {
	return m.RunPaced(ctx, duration, Pace{})
}

// RunPaced is Run at a pace. An infinite duration runs until Stop.
func (m *Model) RunPaced(ctx context.Context, duration float64, pace Pace) error {
	if !(duration >= 0) {
		return fmt.Errorf("the duration must be 0 or more, not %g; to go back, call reset()", duration)
	}
	if m.isMovedByScript() && duration > 0 {
		duration = max(math.Round(duration/m.dt), 1) * m.dt
	}
	deadline := m.clock.nominal() + duration
	if m.IsDiscrete() && math.Abs(math.Remainder(duration, m.dt)) > m.clock.tolerance(deadline) {
		return fmt.Errorf("this model moves in whole frames of %g, so it cannot run for %g; give a multiple, or call step(n)", m.dt, duration)
	}
	return m.advance(ctx, math.MaxInt, deadline, pace)
}

// Step advances by whole frames.
func (m *Model) Step(ctx context.Context, frames int) error { return m.StepPaced(ctx, frames, Pace{}) }

// StepPaced is Step at a pace.
func (m *Model) StepPaced(ctx context.Context, frames int, pace Pace) error {
	if frames < 0 {
		return fmt.Errorf("the number of frames must be 0 or more, not %d; to go back, call reset()", frames)
	}
	return m.advance(ctx, frames, math.Inf(1), pace)
}

func (m *Model) advance(ctx context.Context, frames int, deadline float64, pace Pace) error {
	if err := m.checkUnattached("run"); err != nil {
		return err
	}
	if err := m.enter(ctx, "run"); err != nil {
		return err
	}
	defer m.leave()
	start := m.Time()
	pacer := newPacer(m, pace)
	defer func() { m.stats.Total += time.Since(pacer.began) - pacer.slept }()

	if err := m.prepare(); err != nil {
		return err
	}
	if err := cmp.Or(m.checkLength(frames, deadline, pace), m.resumeWatchers()); err != nil {
		return err
	}
	// A run far shorter than dt still gets its frame, provided that the clock can show it.
	tiny := deadline > m.clock.nominal() && m.clock.reached(deadline)
	for done := 0; done < frames && m.stop == keepGoing && (!m.clock.reached(deadline) || tiny && done == 0); done++ {
		if err := m.frame(deadline); err != nil {
			return err
		}
		if err := cmp.Or(pacer.wait(), pacer.betweenFrames.Err()); err != nil {
			return cmp.Or(err, m.saveWatcherValues())
		}
		if pace.Progress != nil {
			pace.Progress(max(float64(done+1)/float64(frames), (m.Time()-start)/(deadline-start)))
		}
		if pace.AfterFrame != nil {
			err := pace.AfterFrame()
			m.lawIsSteady = false
			if err != nil {
				return cmp.Or(err, m.saveWatcherValues())
			}
		}
	}
	return m.saveWatcherValues()
}

// mostFrames would take the simplest model about a day, and a world of a hundred bodies some months.
const mostFrames = 1e12

// checkLength refuses a run that could never finish. An infinite one is meant to be stopped, and so may be one with callbacks.
func (m *Model) checkLength(frames int, deadline float64, pace Pace) error {
	asked := (deadline - m.Time()) / m.dt
	if frames < math.MaxInt {
		asked = float64(frames)
	}
	if asked <= mostFrames || math.IsInf(deadline, 1) && frames == math.MaxInt || pace.Speed != 0 || m.canStop() {
		return nil
	}
	return fmt.Errorf("this run is %.3g frames of dt = %g, which would never finish, and no callback could stop it; the limit is %g. "+
		"Check the units of the duration and of dt, or give a larger dt", asked, m.dt, mostFrames)
}

// canStop reports whether any callback runs during the frames.
func (m *Model) canStop() bool {
	if source, has := m.system.(EventSource); has && source.HasListeners() {
		return true
	}
	if slices.ContainsFunc(m.Attachments(), func(a *Attachment) bool { return a.other.canStop() }) {
		return true
	}
	return len(m.timers.Live())+len(m.watchers.Live()) > 0 || slices.ContainsFunc(m.lifecycle.modules.Live(), func(module *Module) bool {
		return module.hooks[PreprocessFrame] != nil || module.hooks[Update] != nil || module.hooks[PostprocessFrame] != nil
	})
}

// prepare opens the run and takes the samples that are overdue: a new sampler's first, and any that an error prevented.
func (m *Model) prepare() error {
	if err := m.open(); err != nil {
		return err
	}
	if err := m.advanceAttached(); err != nil {
		return err
	}
	return m.sample(func(s *Sampler) bool { return !s.begun || s.times == nil && s.dueAtFrameEnd(m) })
}

func (m *Model) frame(deadline float64) error {
	if err := cmp.Or(m.Interrupted(), m.prepare()); err != nil {
		return err
	}
	m.inFrame = true
	// The frame is planned again after each phase, since a hook may choose its dt.
	m.clock.planFrame(m.dt, deadline)
	for _, phase := range [...]Phase{PreprocessFrame, Update} {
		if err := m.runPhase(phase); err != nil {
			return err
		}
		m.clock.planFrame(m.dt, deadline)
	}
	if m.clock.end <= m.clock.frame.Start {
		return fmt.Errorf("dt = %g is too small to advance the clock at t = %g; use a larger dt", m.dt, m.Time())
	}

	var err error
	if m.IsDiscrete() {
		err = m.advanceDiscrete(m.system.(Discrete))
	} else {
		system := m.system.(Flow)
		m.chooseStageKey()
		m.stageRandom.keyIsFixed = true
		err = m.advanceFlow(system)
		err = cmp.Or(err, system.Halt())
		m.stageRandom.keyIsFixed = false
	}
	if err == nil || m.clock.offset > 0 {
		m.lifecycle.frameAttempt++
	}
	m.clock.close()
	if err != nil {
		m.diagnose(err)
		return err
	}
	if err := m.advanceAttached(); err != nil {
		return err
	}
	if err := m.runPhase(PostprocessFrame); err != nil {
		return err
	}
	return m.sample(func(s *Sampler) bool { return s.dueAtFrameEnd(m) })
}
