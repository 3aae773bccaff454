package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// mostEventsAtOnce is far more events than a script sets for one instant. Beyond it they are setting each other off.
const mostEventsAtOnce = 10_000

// flow crosses a frame, pausing at each event in order of time.
func (m *Model) flow(system Flow) error {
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
		if !m.uneventful() {
			if err := m.sample(func(s *Sampler) bool { return s.dueWithinFrame(m) }); err != nil {
				return err
			}
		}
		span, err := system.Plan(c.frame, c.offset)
		if err != nil {
			return err
		}
		if m.uneventful() {
			c.seek(span.End)
			if err := system.Cross(); err != nil {
				return err
			}
			continue
		}
		appointment, until := m.nextAppointment(), span.End
		// A time that round-off alone puts before the end of the span is met there.
		if offset := appointment - c.frame.Start; offset < span.End-c.slack(c.now) {
			until = max(offset, c.offset)
		}
		reached, err := m.scan(system, until, span)
		switch {
		case err != nil:
			return cmp.Or(err, m.seek(system, reached))
		case reached < span.End:
			err = m.seek(system, reached)
			if reached == appointment-c.frame.Start {
				c.now = appointment
			}
		default:
			c.seek(reached)
			err = system.Cross()
			m.suspectOpaque()
		}
		if err != nil {
			return err
		}
	}
}

// uneventful reports whether nothing can be due inside a frame.
func (m *Model) uneventful() bool {
	return len(m.timers.all)+len(m.watchers.all) == 0 &&
		!slices.ContainsFunc(m.samplers.all, func(s *Sampler) bool { return s.interval != 0 || s.times != nil })
}

// jump crosses a frame of a discrete system, whose events all fall at the frame's end.
func (m *Model) jump(system Discrete) error {
	if err := m.fireDue(); err != nil || m.stop == atOnce {
		return err
	}
	if err := system.Advance(); err != nil {
		return err
	}
	m.clock.seek(m.clock.frame.Length)
	return m.fireDue()
}

func (m *Model) seek(system Flow, offset float64) error {
	m.clock.seek(offset)
	return system.Seek(offset)
}

// nextAppointment is the earliest time for which a timer or a sampler is waiting.
func (m *Model) nextAppointment() float64 {
	m.schedule.renew(&m.timers)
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
	for fired, most := 0, mostEventsAtOnce+len(m.timers.all)+len(m.watchers.all); fired < most; fired++ {
		err := m.pollWatchers()
		if err != nil {
			return err
		}
		m.schedule.renew(&m.timers)
		if timer := m.schedule.take(&m.clock); timer != nil {
			err = m.fireTimer(timer)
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

// fireTimer shows the callback the very time that it asked for, where the clock differs from that by round-off.
// A stop keeps that time.
func (m *Model) fireTimer(timer *Timer) error {
	asked := timer.next()
	timer.fire()
	return m.guard(func() error {
		now := m.Time()
		if now-asked <= m.clock.slack(now) {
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
	w.fresh = true
	m.scanner.suspect(w)
	if err := m.guard(func() error { return m.Event(w.callback) }); err != nil {
		return err
	}
	witness, tells := m.system.(ChangeDetector)
	w.turned = tells && witness.ChangedByCallback() && w.headsBack()
	return w.settle(!tells || witness.ChangedByCallback() || m.stop == atOnce)
}

// Extrapolator is a Flow that can show where its state is heading, which a first-order step does not.
type Extrapolator interface {
	// Extrapolate calls look with the state moved along its present rate for a time h, and puts it back.
	Extrapolate(h float64, look func() error) error
}

// ChangeDetector is a Flow that can tell a callback that only looked from one that acted. Without that, a watcher that only
// looks at a ball coming to rest could be taken for one that fails to bounce it.
type ChangeDetector interface {
	// ChangedByCallback reports whether the callback of the last Guard changed the state or the law of motion.
	ChangedByCallback() bool
}

func (m *Model) guard(callback func() error) error {
	if flow, continuous := m.system.(Flow); continuous {
		return flow.Guard(callback)
	}
	return callback()
}

// Event runs a callback of the present instant, from which Stop ends the run at once.
func (m *Model) Event(callback func() error) error {
	m.inputIndex() // It must hold the variables' values from before the callback.
	m.inEvent = true
	err := callback()
	m.inEvent = false
	m.suspectOpaque()
	m.suspectReadersOfVariables()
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
		watcher.track = track{}
	}
	for _, sampler := range m.samplers.all {
		sampler.rewind()
	}
	m.emptyRecordings()
	m.samplers.Rewind()
}
