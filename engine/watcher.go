package engine

import (
	"fmt"
	"math"
)

const (
	// negligibleShare of a value's peak, or of the longest interval between its crossings, counts as motion that has died away.
	negligibleShare = 1e-4
	// constraintNoiseShare of a value's peak is the round-off of a ConstraintNoiser at rest.
	constraintNoiseShare = 1e-12
	// mostRapidFirings is how often in a row a callback may change the model with almost no time in between.
	mostRapidFirings = 50_000
)

// Watcher calls a function where a value crosses zero.
type Watcher struct {
	Handle
	// Trace, if not nil, appends the inputs of the value, and reports whether it knows them all.
	Trace func(*Inputs) bool

	value     func() (float64, error)
	callback  func() error
	direction int
	rank      int // in the order of adding
	watcherState

	// Within a step:
	forecast   forecast
	place      int     // in the scanner's heap
	zeroOffset float64 // zeroAt, as an offset in the frame
	touched    bool    // the value has reached zero without changing its sign
	untraced   bool    // the index has no inputs for it
}

// watcherState is what a watcher knows of its value.
type watcherState struct {
	armed         bool
	last          float64 // the value at the present offset
	slope         float64 // between its last two samples
	valueAtReturn float64 // the value when the last Run or Step returned

	// side is the sign that the value has had, or 0 while it has yet to leave the band ±noise,
	// which is the round-off with which the last crossing was located.
	side          int
	noise         float64
	zeroAt        float64 // the last time at which a search began inside that band
	peak, runPeak float64 // its greatest magnitude since it last changed sign, and in the whole run

	due       bool // it has crossed, and its callback is yet to run
	justFired bool // its callback has just run
	bounceHistory
}

// bounceHistory detects Zeno behaviour. A ball that loses speed makes infinitely many bounces in a finite time, and once
// they are too small to resolve it would fall through the floor.
type bounceHistory struct {
	cameFrom     int // the side from which it last crossed
	firedAt      float64
	gap, longest float64 // between firings
	acted        bool    // the last callback changed the motion, or stopped the run
	rebounded    bool    // the value last left zero on the side that it came from
	nearZeno     bool    // the next bounce may be too small to resolve
	reversed     bool    // the last callback halted the value or sent it back, and it has yet to leave zero
	warned       bool
	rapidFirings int // in a row
}

// When calls a function each time that a value crosses or reaches zero: rising if direction is 1, falling if
// it is −1, and either way if it is 0. Leaving zero is not a crossing, nor is a jump that the function itself makes,
// or one made between runs.
func (m *Model) When(value func() (float64, error), callback func() error, direction int) (*Watcher, error) {
	watcher := &Watcher{value: value, callback: callback, direction: direction}
	if err := checkDirection(direction); err != nil {
		return nil, err
	}
	watcher.rank = m.watchersAdded
	m.watchersAdded++
	m.watchers.Add(m, watcher)
	m.scanner.markDirty(watcher)
	return watcher, nil
}

// Watching reports whether the function now running is one that may only look at the model.
func (m *Model) Watching() bool { return m.watching || m.drawing != nil }

func checkDirection(direction int) error {
	if direction < -1 || direction > 1 {
		return fmt.Errorf("direction must be 1 (rising), -1 (falling) or 0 (both), not %d", direction)
	}
	return nil
}

// Direction is the direction of the crossings that count.
func (w *Watcher) Direction() int { return w.direction }

// SetDirection sets Direction.
func (w *Watcher) SetDirection(direction int) error {
	err := checkDirection(direction)
	if err == nil {
		Set(w.model, &w.direction, direction)
		w.model.ForgetForecasts()
	}
	return err
}

func (w *Watcher) read() (float64, error) {
	w.model.watching = true
	value, err := w.value()
	w.model.watching = false
	if err == nil && math.IsNaN(value) {
		err = fmt.Errorf("the value that when() watches is NaN at t = %.10g, so it has no sign; "+
			"look for 0/0 or the root of a negative number", w.model.Time())
	}
	return value, err
}

func sign(x float64) int {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}

// finiteAbs is a value's magnitude, or 0 for an infinity, which says nothing of its scale.
func finiteAbs(x float64) float64 {
	if math.IsInf(x, 0) {
		return 0
	}
	return math.Abs(x)
}

// crosses reports whether going to a value is a crossing in the watcher's direction.
func (w *Watcher) crosses(value float64) bool {
	return w.side != 0 && sign(value) != w.side && w.direction != w.side
}

func (w *Watcher) atZero(value float64) bool { return w.side == 0 && math.Abs(value) <= w.noise }

// follow accepts a value that does not fire the watcher.
func (w *Watcher) follow(value float64) {
	w.last = value
	if w.atZero(value) {
		return
	}
	if sign(value) != w.side {
		w.rebounded = w.side == 0 && sign(value) == w.cameFrom
		w.side = sign(value)
		w.peak = 0
		w.reversed = false
	}
	w.noise = 0
	w.peak = max(w.peak, math.Abs(value))
	w.runPeak = max(w.runPeak, finiteAbs(value))
}

// accept follows the value to a sample.
func (w *Watcher) accept(f forecast) {
	const least = 1e-9 // share of the offset over which a slope is more than round-off
	if f.at-f.from > least*f.at {
		w.slope = (f.value - w.last) / (f.at - f.from)
	}
	w.follow(f.value)
}

// cross accepts a value that crosses. That is no event if the value had only left zero by round-off.
func (w *Watcher) cross(value float64) {
	m := w.model
	least := w.noise
	if system, hasNoise := m.system.(ConstraintNoiser); hasNoise && system.HasConstraintNoise() {
		least = max(least, constraintNoiseShare*w.runPeak)
	}
	w.due = w.peak > least
	if w.due {
		gap := m.Time() - w.firedAt
		// A first-order method cannot resolve a bounce shorter than a few steps. Higher orders can, down to round-off.
		const fewSteps = 4
		nextGap := gap * min(gap/w.gap, 1)
		coarse := m.kind == continuous && m.method.Order <= 1 && nextGap < fewSteps*m.dt
		w.nearZeno = !m.IsJumpProcess() && w.rebounded && (coarse || w.peak < negligibleShare*w.runPeak)
		w.cameFrom = w.side
		w.firedAt = m.Time()
		w.gap = gap
		w.longest = max(w.longest, gap)
	}
	w.side, w.slope = 0, 0
	w.follow(value)
}

// isReversing reports whether the value, which has just crossed, is now at rest or on its way back.
// It ignores errors, which the next regular read will report.
func (w *Watcher) isReversing() bool {
	const brief = 1e-3 // of a frame
	m := w.model
	system, extrapolates := m.system.(Extrapolator)
	if !extrapolates || !w.Alive() {
		return false
	}
	here, err := w.read()
	if err != nil || !w.atZero(here) {
		return false
	}
	var ahead float64
	err = system.Extrapolate(brief*m.dt, func() (err error) {
		now := m.Time()
		m.SwapTime(now + brief*m.dt)
		ahead, err = w.read()
		m.SwapTime(now)
		return err
	})
	return err == nil && sign(ahead-here) != -w.cameFrom
}

// checkFallThrough is called before a value at time t is accepted. It fails if the value has gone on through zero after
// a series of shrinking bounces. After a single bounce it only warns, since the script may mean that.
func (w *Watcher) checkFallThrough(value, t float64) error {
	if w.side != 0 || w.atZero(value) || sign(value) == w.cameFrom {
		return nil
	}
	const soon, atOnce = 100, 2 // in gaps and in frames; after longer, the value was at rest and has been released
	m := w.model
	switch since := t - w.firedAt; {
	case w.nearZeno && w.acted && since <= soon*max(w.gap, m.clock.tolerance(t)):
		return w.zenoError()
	case w.reversed && !w.warned && since <= atOnce*m.dt:
		w.warned = true
		m.Log.Warn(fmt.Sprintf("a when() callback halted or turned back its value at t = %.10g, but it went on through zero, "+
			"as a ball falls through its floor when its bounce is too small for the step; "+
			"to keep it there, have the callback stop() or change the law", w.firedAt))
	}
	return nil
}

// noteCallback notes what the callback did, and fails if it has been acting at nearly one instant for too long.
func (w *Watcher) noteCallback(acted bool) error {
	const instant, brief = 1e-6, 1e-2 // shares of a frame
	dt := w.model.dt
	w.acted = acted
	w.rapidFirings++
	if !acted || w.gap > max(instant*dt, min(brief*dt, negligibleShare*w.longest)) {
		w.rapidFirings = 0
	}
	if w.rapidFirings > mostRapidFirings {
		return w.zenoError()
	}
	return nil
}

func (w *Watcher) zenoError() error {
	return fmt.Errorf("a when() event keeps firing at t = %.10g, ever closer together, so time cannot move on; "+
		"a bouncing ball does this as it comes to rest: in the callback, stop() or change the law once the motion is small", w.firedAt)
}

// resumeWatchers reads the watchers at the start of a run. A jump that the script made between runs is not a crossing.
func (m *Model) resumeWatchers() error {
	m.ForgetForecasts()
	for _, w := range m.watchers.Live() {
		value, err := w.read()
		if err != nil {
			return err
		}
		w.justFired = w.justFired || value != w.valueAtReturn
		w.poll(value)
	}
	return m.eachAttached(func(a *Attachment) error { return a.other.resumeWatchers() })
}

func (m *Model) saveWatcherValues() error {
	err := m.eachAttached(func(a *Attachment) error { return a.other.saveWatcherValues() })
	for _, w := range m.watchers.Live() {
		if err == nil {
			w.valueAtReturn, err = w.read()
		}
	}
	return err
}

// poll accepts the value in the present state, to which it may have jumped.
func (w *Watcher) poll(value float64) {
	if !w.armed {
		w.armed = true
		w.firedAt = w.model.Time()
		w.zeroAt = math.Inf(-1)
	}
	if (w.crosses(value) || w.touched) && !w.justFired && !w.due {
		w.cross(value)
	} else {
		w.follow(value)
	}
	w.justFired, w.touched = false, false
}
