package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

type lifecycle struct {
	modules   Roster[*Module]
	added     []*Module // the roster as it was when last sorted
	sorted    []*Module
	sortError error // of that sorting

	open          bool // a run has begun since the last reset
	marked        bool // the starting state is noted: the run is open, or another model's callback has changed the state
	finished      bool
	failedOpening *Module // whose opening hook failed
	resets        int     // that had something to undo
	frameAttempt  int     // counts frames, but not one that failed before moving and will be tried again
}

// retry makes an opening hook that failed due again, so that a run never goes on half set up.
func (l *lifecycle) retry() {
	if l.failedOpening != nil {
		l.failedOpening.due--
		l.failedOpening = nil
	}
}

func (l *lifecycle) halfOpened() bool { return l.failedOpening != nil && l.failedOpening.Alive() }

func (l *lifecycle) order() ([]*Module, error) {
	if live := l.modules.Live(); !slices.Equal(live, l.added) {
		l.added = live
		l.sorted, l.sortError = sortModules(live)
	}
	return l.sorted, l.sortError
}

// Running reports whether a callback of the model is in progress.
func (m *Model) Running() bool { return m.ctx != nil }

// enter begins one of the calls that run callbacks. They do not nest.
func (m *Model) enter(ctx context.Context, verb string) error {
	if err := m.CheckNotDrawing(); err != nil {
		return err
	}
	if m.Running() {
		return fmt.Errorf("a model cannot %s from inside one of its own callbacks; "+
			"call stop() there, and %s when the run has returned", verb, verb)
	}
	if m.lifecycle.finished {
		return fmt.Errorf("a model cannot %s after finish(); make a new one, or call reset() where the script calls finish()", verb)
	}
	m.ctx = ctx
	m.lawIsSteady = false
	m.transient = true
	m.stop = keepGoing
	m.enterScope()
	return nil
}

func (m *Model) leave() {
	m.leaveScope()
	m.ctx = nil
	m.transient, m.inFrame, m.inEvent, m.watching = false, false, false, false
	m.stageRandom = stageStream{}
}

func (m *Model) callHook(module *Module, phase Phase) error {
	hook := module.hooks[phase]
	if hook == nil || !module.Alive() {
		return nil
	}
	// What init sets up is part of the starting state.
	m.transient = phase != Init || module.transient
	m.opening = phase <= PreprocessSimulation && module.maker() != byCallback
	m.lawIsSteady = false
	began := time.Now()
	err := hook()
	m.stats.Phases[phase] += time.Since(began)
	m.transient = true
	m.opening = false
	return err
}

// runPhase leaves out the modules that have yet to open, and those that had the phase in an earlier try at this frame.
func (m *Model) runPhase(phase Phase) error {
	modules, err := m.lifecycle.order()
	if err != nil {
		return err
	}
	for _, module := range modules {
		if module.nextAttempt[phase] > m.lifecycle.frameAttempt || !module.past(PreprocessSimulation) {
			continue
		}
		if err := m.callHook(module, phase); err != nil {
			return err
		}
		module.nextAttempt[phase] = m.lifecycle.frameAttempt + 1
	}
	return nil
}

// catchUp runs an opening phase for the modules that have not had it, which include any that it adds.
func (m *Model) catchUp(phase Phase) error {
	m.lifecycle.retry()
	for {
		modules, err := m.lifecycle.order()
		next := slices.IndexFunc(modules, func(module *Module) bool { return module.due <= phase })
		if err != nil || next < 0 {
			return err
		}
		module := modules[next]
		module.due++
		if err := m.callHook(module, module.due-1); err != nil {
			m.lifecycle.failedOpening = module
			return err
		}
	}
}

// open comes before every frame. It begins a run if none is open, and lets late modules catch up.
func (m *Model) open() error {
	if err := m.runInit(); err != nil {
		return err
	}
	if m.lifecycle.marked {
		m.markAdded()
	} else {
		m.mark()
	}
	if !m.lifecycle.open {
		m.lifecycle.open = true
		m.emptyRecordings()
	}
	if err := m.markAttached(); err != nil {
		return err
	}
	if err := m.catchUp(InitializeSimulation); err != nil {
		return err
	}
	if err := m.catchUp(PreprocessSimulation); err != nil {
		return err
	}
	return m.openAttached()
}

// mark makes the present state the starting state.
func (m *Model) mark() {
	m.lifecycle.marked = true
	m.startRandom = m.random
	m.system.Mark()
	if m.Data != nil {
		m.Data.Mark()
	}
}

// Marked reports whether the state that Reset goes back to has been noted.
func (m *Model) Marked() bool { return m.lifecycle.marked }

func (m *Model) markAdded() {
	if system, grows := m.system.(Extensible); grows {
		system.MarkAdded()
	}
}

// runPhaseReversed runs a phase backwards for the modules that had got as far as since. One failure does not stop the rest.
func (m *Model) runPhaseReversed(phase, since Phase) (err error) {
	modules, _ := m.lifecycle.order()
	for _, module := range slices.Backward(modules) {
		if module.past(since) {
			err = cmp.Or(err, m.callHook(module, phase))
		}
	}
	return err
}

// closeRun runs the phases that end an open run. One that failed has no results to postprocess.
func (m *Model) closeRun(failed bool) (err error) {
	if !m.lifecycle.open {
		return nil
	}
	if !failed {
		err = m.runPhase(PostprocessSimulation)
	}
	return cmp.Or(err, m.runPhaseReversed(CleanupSimulation, InitializeSimulation))
}

// Reset closes the open run and goes back to time 0 and the state before the first frame. What callbacks
// made, removed or set is undone, also those of the other models in its Scope; what was added, removed or set from outside stays.
func (m *Model) Reset(ctx context.Context) error {
	if err := m.checkUnattached("reset"); err != nil {
		return err
	}
	if other := m.member.scope.running; other != nil && other.inFrame && m.InOtherCallback() {
		m.useForTrials()
	}
	return m.reset(ctx)
}

// Resets counts the times that Reset has taken the model back.
func (m *Model) Resets() int { return m.lifecycle.resets }

func (m *Model) reset(ctx context.Context) error {
	if err := m.enter(ctx, "reset"); err != nil {
		return err
	}
	defer m.leave()
	if m.member.accessed && !m.lifecycle.marked {
		m.mark()
	}
	if !m.lifecycle.marked {
		m.emptyRecordings()
		return m.resetAttached()
	}
	// Modules added since the last frame do not catch up: the rewind would wipe what their init sets up.
	m.markAdded()
	err := m.closeRun(m.lifecycle.halfOpened())
	err = cmp.Or(err, m.resetAttached())
	m.lifecycle.retry()
	m.lifecycle.frameAttempt++
	m.lifecycle.resets++

	// Each entry restores a different setting, so their order does not matter.
	for _, undo := range m.undo {
		undo()
	}
	m.member.scope.undoShared(m)
	m.start = runStart{}
	m.undo = nil
	m.member.settings = nil
	m.stats = Stats{}
	m.stability = stability{}
	m.clock = clock{dt: m.dt}
	m.lifecycle.open, m.lifecycle.marked = false, false
	m.member.accessed = false
	m.SetSeed(m.seed) // for the recordings' stream
	m.random = m.startRandom
	m.lifecycle.modules.Rewind()
	for _, module := range m.lifecycle.modules.Live() {
		module.due = min(module.due, InitializeSimulation)
	}
	m.rewindEvents()
	m.viewHooks.Rewind()
	m.system.Rewind()
	if m.Data != nil {
		m.Data.Rewind()
	}
	return err
}

// Finish closes the open run and runs the last phase. The model can still be read. A second call does nothing.
func (m *Model) Finish(ctx context.Context) error { return m.end(ctx, false) }

// Abandon is Finish after an error or an interrupt: it runs only CleanupSimulation and Finish.
func (m *Model) Abandon(ctx context.Context) error { return m.end(ctx, true) }

func (m *Model) end(ctx context.Context, failed bool) (err error) {
	if m.lifecycle.finished {
		return nil
	}
	if err := m.enter(ctx, "finish"); err != nil {
		return err
	}
	defer m.leave()
	m.lifecycle.finished = true
	failed = failed || m.lifecycle.halfOpened()
	switch {
	case failed:
	case m.lifecycle.open:
		err = m.open()
	default:
		err = m.runInit() // a finish hook may count on its init
	}
	err = cmp.Or(err, m.closeRun(failed || err != nil))
	err = cmp.Or(err, m.endAttached(failed || err != nil))
	return cmp.Or(err, m.runPhaseReversed(Finish, Init))
}

// initialize runs the Init hooks that have not run, and opens no run.
func (m *Model) initialize(ctx context.Context) error {
	if err := m.enter(ctx, "start a study"); err != nil {
		return err
	}
	defer m.leave()
	return m.runInit()
}
