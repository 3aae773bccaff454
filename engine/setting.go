package engine

import "github.com/simsh/simsh/engine/checkpoint"

// Set changes one of a model's settings and reports whether it was different. Reset keeps a change made from
// outside and takes back one made by a callback, so that the next run is the same as the last.
func Set[T comparable](m *Model, setting *T, value T) bool {
	if m.CheckNotDrawing() != nil {
		return false
	}
	before := *setting
	switch {
	case !m.changeIsTransient():
		keepStart(m, setting)
		delete(m.undo, setting)
	case m.undo[setting] == nil && before != value:
		if m.undo == nil {
			m.undo = map[any]func(){}
		}
		m.undo[setting] = func() { *setting = before }
		if !m.transient {
			m.member.settings = append(m.member.settings, setting)
		}
	}
	*setting = value
	return before != value
}

// Original is a setting as it was before any callback changed it.
func Original[T comparable](m *Model, setting *T) T {
	if undo := m.undo[setting]; undo != nil {
		defer func(now T) { *setting = now }(*setting)
		undo()
	}
	return *setting
}

// keepStart notes the value with which the open run began. It is called before a setting is changed from outside.
func keepStart[T comparable](m *Model, setting *T) {
	if _, kept := m.start.settings[setting]; kept || !m.lifecycle.open {
		return
	}
	if m.start.settings == nil {
		m.start.settings = map[any]any{}
	}
	m.start.settings[setting] = Original(m, setting)
}

// startingValue is a setting as it was when the run opened.
func startingValue[T comparable](m *Model, setting *T) T {
	if value, kept := m.start.settings[setting].(T); kept {
		return value
	}
	return Original(m, setting)
}

// ExchangeSetting exchanges a copy of a setting. A restore starts from the Original, and is undone by Reset.
func ExchangeSetting[T comparable](m *Model, r *checkpoint.Record, setting *T, exchange func(*T)) {
	value := *setting
	if r.Restoring() {
		value = Original(m, setting)
	} else if r.Starting() {
		value = startingValue(m, setting)
	}
	exchange(&value)
	r.Later(func() { Set(m, setting, value) })
}
