package engine

import "context"

// Scope is a set of models whose callbacks may change one another. It lets Reset undo such a change, which would
// otherwise look like one made from outside. The zero value is ready, and its models belong to one goroutine.
type Scope struct {
	running   *Model // the innermost
	calls     int    // of Run, Reset and the like, so far
	input     int    // that count when HandleInput began, or 0 outside it
	inspected bool
	shared    map[any]sharedChange // by what was changed
}

// sharedChange is one that a model's callback has made to something which belongs to no model.
type sharedChange struct {
	model *Model
	undo  func()
}

// BeforeSharedChange is called before the user changes something that belongs to no model, such as a key. As with Set,
// a callback's change is undone when its model is reset, and one from outside is kept. what must be comparable.
func (s *Scope) BeforeSharedChange(what any, undo func()) {
	switch {
	case s.running == nil || !s.running.transient:
		delete(s.shared, what)
	case s.shared[what].model == nil:
		if s.shared == nil {
			s.shared = map[any]sharedChange{}
		}
		s.shared[what] = sharedChange{s.running, undo}
	}
}

// undoShared takes back a model's changes. Each is to a different thing, so their order does not matter.
func (s *Scope) undoShared(m *Model) {
	for what, change := range s.shared {
		if change.model == m {
			change.undo()
			delete(s.shared, what)
		}
	}
}

// Inspect runs a debugger's prompt inside a callback. A change that is refused there does not also fail the callback.
func (s *Scope) Inspect(prompt func() error) error {
	outer := s.inspected
	defer func() { s.inspected = outer }()
	s.inspected = true
	return prompt()
}

// Inspected reports whether the code now running was typed at a debugger's prompt.
func (m *Model) Inspected() bool { return m.member.scope != nil && m.member.scope.inspected }

// HandleInput runs the user's answer to a key or a click. Reset takes back the parts that it adds or removes, as for a callback.
// Otherwise it acts as the script does: its settings last, and it may run or reset a model that is not running.
func (s *Scope) HandleInput(answer func() error) error {
	outer := s.input
	defer func() { s.input = outer }()
	s.calls++
	s.input = s.calls
	return answer()
}

// member is a model's place in its scope.
type member struct {
	scope   *Scope
	outer   *Model // whose callback is running this model
	joined  int    // the scope's count of calls
	entered int    // likewise, for the call in progress

	// usedForTrials says that another model's callback uses this one for trial runs, and sets it up as a script would.
	usedForTrials bool
	// accessed says that another model's callback may have changed this one since the last reset.
	accessed bool
	settings []any // that such callbacks have changed
}

// Add makes a model a member.
func (s *Scope) Add(m *Model) { m.member = member{scope: s, joined: s.calls} }

func (m *Model) enterScope() {
	s := m.member.scope
	s.calls++
	m.member.outer = s.running
	m.member.entered = s.calls
	s.running = m
}

func (m *Model) leaveScope() {
	m.member.scope.running = m.member.outer
	m.member.outer = nil
}

// InOtherCallback reports whether the code now running is a callback of another model, so that Reset must undo what it
// does to this one. The callback that created this model does not count: its changes are set-up, like a script's.
func (m *Model) InOtherCallback() bool {
	other := m.member.scope.running
	if other == nil || m.Running() || m.member.usedForTrials || !other.transient || other.member.entered <= m.member.joined {
		return false
	}
	m.member.accessed = true
	return true
}

// changeIsTransient reports whether what is made, removed or set now lasts only until the next reset.
func (m *Model) changeIsTransient() bool { return m.transient || m.InOtherCallback() }

// partIsTransient reports whether a part that is added or removed now is so only until the next reset.
func (m *Model) partIsTransient() bool {
	if s := m.member.scope; s.running == nil && s.input > m.member.joined {
		m.member.accessed = true
		return true
	}
	return m.changeIsTransient()
}

// BeforeChange is called by a system before the user changes its state. If another model's callback gets there ahead of the
// first frame, the state so far becomes the starting state.
func (m *Model) BeforeChange() error {
	if err := m.CheckNotDrawing(); err != nil || m.lifecycle.marked {
		return err
	}
	return m.markForOther()
}

func (m *Model) markForOther() error {
	if !m.InOtherCallback() {
		return nil
	}
	return m.MarkStart(m.member.scope.running.ctx)
}

// MarkStart makes the present state, after any Init hooks, the one that Reset goes back to, unless there is one already.
func (m *Model) MarkStart(ctx context.Context) error {
	if m.lifecycle.finished || m.lifecycle.marked || m.Running() {
		return nil
	}
	if err := m.initialize(ctx); err != nil {
		return err
	}
	m.mark()
	return nil
}

// useForTrials keeps what other models' callbacks have set, and makes their later changes count as made from outside.
func (m *Model) useForTrials() {
	for _, setting := range m.member.settings {
		delete(m.undo, setting)
	}
	m.member.usedForTrials = true
	m.member.accessed = false
	m.member.settings = nil
	m.lifecycle.marked = m.lifecycle.open
}
