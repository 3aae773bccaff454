package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// mostEventsAtOnce is far more events than a script sets for one instant. Beyond it they are setting each other off.
const mostEventsAtOnce = 10_000

// advanceFlow takes a system through a frame, pausing at each event in order of time.
func (m *Model) advanceFlow(system Flow) error {
	c := &m.clock
	defer m.ForgetForecasts()
	for {
		if err := m.fireDue(); err != nil {
			return err
		}
		if m.stop == atOnce || c.offset >= c.frame.Length {
			return nil
		}
		if err := m.Interrupted(); err != nil {
			return err
		}
		if !m.hasNoEvents() {
			if err := m.sampleWithinFrame(); err != nil {
				return err
			}
		}
		span, err := system.Plan(c.frame, c.offset)
		if err != nil {
			return err
		}
		if m.hasNoEvents() {
			c.seek(span.End)
			if err := system.FinishSpan(); err != nil {
				return err
			}
			continue
		}
		scheduled := m.nextScheduledTime()
		until := span.End
		// A time within round-off of the end of the span is treated as that end.
		if offset := scheduled - c.frame.Start; offset < span.End-c.tolerance(c.now) {
			until = max(offset, c.offset)
		}
		reached, err := m.scan(system, until, span)
		switch {
		case err != nil:
			return cmp.Or(err, m.seek(system, reached))
		case reached < span.End:
			err = m.seek(system, reached)
			if reached == scheduled-c.frame.Start {
				c.now = scheduled
			}
		default:
			c.seek(reached)
			err = system.FinishSpan()
			m.markUntracedDirty()
		}
		if err != nil {
			return err
		}
	}
}

// hasNoEvents reports whether nothing can be due inside a frame.
func (m *Model) hasNoEvents() bool {
	return len(m.timers.all)+len(m.watchers.all) == 0 &&
		!slices.ContainsFunc(m.samplers.all, func(s *Sampler) bool { return s.interval != 0 || s.times != nil || s.eachStep })
}

// advanceDiscrete takes a system through a frame. Its events all fall at the frame's end.
func (m *Model) advanceDiscrete(system Discrete) error {
	if err := m.fireDue(); err != nil || m.stop == atOnce {
		return err
	}
	if err := system.Advance(); err != nil {
		return err
	}
	m.CountStep()
	m.clock.seek(m.clock.frame.Length)
	return m.fireDue()
}

func (m *Model) seek(system Flow, offset float64) error {
	m.clock.seek(offset)
	return system.Seek(offset)
}

// nextScheduledTime is the earliest time for which a timer or a sampler is waiting.
func (m *Model) nextScheduledTime() float64 {
	m.schedule.rebuildIfFull(&m.timers)
	next := m.schedule.earliest()
	for _, sampler := range m.samplers.Live() {
		if t := sampler.next(); !m.clock.reached(t) {
			next = min(next, t)
		}
	}
	return next
}

// fireDue runs every event of the present instant, and those that they set off: timers in order of time, then watchers.
func (m *Model) fireDue() error {
	if len(m.timers.all)+len(m.watchers.all) == 0 {
		return nil
	}
	for range mostEventsAtOnce + len(m.timers.all) + len(m.watchers.all) {
		err := m.pollWatchers()
		if err != nil {
			return err
		}
		m.schedule.rebuildIfFull(&m.timers)
		if timer := m.schedule.take(&m.clock); timer != nil {
			err = m.onPath(func() error { return m.fireTimer(timer) })
		} else if watcher := m.scanner.takeDue(); watcher != nil {
			err = m.fireWatcher(watcher)
		} else {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("events keep firing at t = %.10g without time moving on: a callback sets off itself or another; "+
		"make it wait for a later time, or remove it once it has fired", m.Time())
}

// fireTimer makes Time read exactly the requested time during the callback, although the clock may differ from it
// by round-off. If the callback stops the run, the model keeps that time.
func (m *Model) fireTimer(timer *Timer) error {
	asked := timer.next()
	timer.fire()
	return m.guard(func() error {
		now := m.Time()
		if now-asked <= m.clock.tolerance(now) {
			m.SwapTime(asked)
		}
		err := m.Event(timer.callback)
		if m.stop != atOnce {
			m.SwapTime(now)
		}
		return err
	})
}

func (m *Model) fireWatcher(w *Watcher) error {
	w.due = false
	w.justFired = true
	m.scanner.markDirty(w)
	if err := m.guard(func() error { return m.Event(w.callback) }); err != nil {
		return err
	}
	detector, detects := m.system.(ChangeDetector)
	w.reversed = detects && detector.ChangedByCallback() && w.isReversing()
	return w.noteCallback(!detects || detector.ChangedByCallback() || m.stop == atOnce)
}

func (m *Model) guard(callback func() error) error {
	if m.IsDiscrete() {
		return callback()
	}
	return m.system.(Flow).Guard(callback)
}

// Event runs a callback of the present instant, from which Stop ends the run at once.
func (m *Model) Event(callback func() error) error {
	m.inputIndex() // It must hold the variables' values from before the callback.
	m.inEvent = true
	m.lawIsSteady = false
	err := callback()
	m.inEvent = false
	m.markUntracedDirty()
	m.markVariableReadersDirty()
	return err
}

func (m *Model) rewindEvents() {
	m.timers.Rewind()
	m.schedule = schedule{}
	for _, timer := range m.timers.Live() {
		timer.rewind()
	}
	m.watchers.Rewind()
	for _, watcher := range m.watchers.Live() {
		watcher.watcherState = watcherState{}
	}
	for _, sampler := range m.samplers.all {
		sampler.rewind()
	}
	m.emptyRecordings()
	m.samplers.Rewind()
}
