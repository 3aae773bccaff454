package engine

import (
	"errors"
	"fmt"
	"math"
)

// Timer calls a function at a time or at intervals, also inside a frame.
type Timer struct {
	Handle
	callback func() error
	repeats  bool
	time     float64 // of the one call, or between calls
	origin   float64
	fired    int
	rank     int // in the order of adding
}

// At calls a function at time t. The timer is then removed until the next reset.
func (m *Model) At(t float64, callback func() error) (*Timer, error) {
	return m.addTimer(&Timer{callback: callback}, t)
}

// Every calls a function at each multiple of interval from now, and after a reset from time 0.
func (m *Model) Every(interval float64, callback func() error) (*Timer, error) {
	return m.addTimer(&Timer{callback: callback, repeats: true}, interval)
}

func (m *Model) addTimer(timer *Timer, time float64) (*Timer, error) {
	if err := timer.check(m, time); err != nil {
		return nil, err
	}
	timer.time = time
	timer.origin = m.Time()
	timer.rank = m.schedule.added
	m.schedule.added++
	m.timers.Add(m, timer)
	m.schedule.enqueue(timer)
	return timer, nil
}

func (t *Timer) check(m *Model, time float64) error {
	if t.repeats {
		return m.checkInterval(time)
	}
	if !(time >= m.Time()-m.clock.tolerance(m.Time())) {
		return fmt.Errorf("t = %g has passed: the model is at t = %.10g; give a later time, or call reset() first", time, m.Time())
	}
	return nil
}

func (m *Model) checkInterval(interval float64) error {
	const mostPerFrame = 1e9 // intervals any shorter are lost in the clock's tolerance
	if !(interval >= m.dt/mostPerFrame) || math.IsInf(interval, 0) {
		return fmt.Errorf("the interval must be finite, and at least dt/%g = %g, not %g", mostPerFrame, m.dt/mostPerFrame, interval)
	}
	return nil
}

// Time is the time of the call, or the interval between calls.
func (t *Timer) Time() float64 { return t.time }

// SetTime sets Time and starts the timer again from now.
func (t *Timer) SetTime(time float64) error {
	if !t.Alive() {
		return errors.New("this timer has fired or was removed; set a new one")
	}
	if err := t.check(t.model, time); err != nil {
		return err
	}
	Set(t.model, &t.time, time)
	t.origin = t.model.Time()
	t.fired = 0
	t.model.schedule.enqueue(t)
	return nil
}

func (t *Timer) next() float64 {
	if t.repeats {
		return t.origin + float64(t.fired+1)*t.time
	}
	return t.time
}

func (t *Timer) fire() {
	t.fired++
	if t.repeats {
		t.model.schedule.enqueue(t)
	} else {
		t.Remove()
	}
}

func (t *Timer) rewind() { t.origin, t.fired = 0, 0 }
