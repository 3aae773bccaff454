package engine

import "slices"

// Handle is what every removable part of a model embeds.
type Handle struct {
	*membership
	user      *userState // nil until needed, as it is for most parts of a large model
	transient bool
	opening   bool // an opening phase made it, so a checkpoint may want it back
	presence  presence
}

// membership is what the parts of one roster share.
type membership struct {
	model   *Model
	changed bool
}

type userState struct {
	wrapper any
	data    Rewinder
}

type presence uint8

const (
	removedForGood    presence = iota
	removedUntilReset          // removed by a callback, and so back after a reset
	inModel
)

// Core is the handle itself. Through it the parts that embed a Handle share an interface.
func (h *Handle) Core() *Handle { return h }

func (h *Handle) userState() *userState {
	if h.user == nil {
		h.user = &userState{}
	}
	return h.user
}

// Wrapper is a place for the object that stands for the part in a scripting language.
func (h *Handle) Wrapper() *any { return &h.userState().wrapper }

// Data is the user's own state, or nil. A world marks and rewinds its bodies'.
func (h *Handle) Data() Rewinder {
	if h.user == nil {
		return nil
	}
	return h.user.data
}

// SetData replaces Data.
func (h *Handle) SetData(data Rewinder) { h.userState().data = data }

// Alive reports whether the part is in its model.
func (h *Handle) Alive() bool { return h.presence == inModel }

// Restorable reports whether the part is in its model, or will be after a reset.
func (h *Handle) Restorable() bool { return h.presence != removedForGood }

// Transient reports whether a callback made the part, so that the next reset removes it.
func (h *Handle) Transient() bool { return h.transient }

// Remove takes the part out of its model: for good, or until the next reset if a callback does it.
// It is safe in any callback, and on a part already removed.
func (h *Handle) Remove() {
	if h.CheckNotDrawing() != nil {
		return
	}
	transient := h.model.partIsTransient()
	if h.presence == inModel && transient && (!h.transient || h.opening) {
		h.presence = removedUntilReset
	} else if h.presence == inModel || !transient {
		h.presence = removedForGood
	}
	h.changed = true
}

// Part is anything that embeds a Handle.
type Part interface{ Core() *Handle }

// Roster is a model's parts of one type, in the order in which they were added. Its zero value is empty.
type Roster[T Part] struct {
	all, live []T // one list, until a part is removed
	membership
}

// Add makes a part a member of the model, unless that is being drawn.
func (r *Roster[T]) Add(m *Model, part T) {
	h := part.Core()
	r.model = m
	h.membership = &r.membership
	if m.CheckNotDrawing() != nil {
		return
	}
	h.transient = m.partIsTransient()
	h.presence = inModel
	h.opening = m.opening
	same := !r.changed && len(r.live) == len(r.all)
	r.all = append(r.all, part)
	if same {
		r.live = slices.Clip(r.all)
	} else {
		r.live = append(r.live, part)
	}
}

// Live lists the parts now in the model. Later changes leave the list as it is, so a loop that
// runs callbacks must ask each part whether it is still Alive.
func (r *Roster[T]) Live() []T {
	if r.changed {
		r.all = slices.DeleteFunc(slices.Clone(r.all), func(part T) bool { return part.Core().presence == removedForGood })
		r.live = slices.DeleteFunc(slices.Clone(r.all), func(part T) bool { return !part.Core().Alive() })
		r.changed = false
	}
	return r.live
}

// Restorable lists the parts that are in the model, or that Rewind would bring back. The caller must not change the list.
func (r *Roster[T]) Restorable() []T {
	r.Live()
	return r.all
}

// Rewind removes what callbacks made and brings back what they removed.
func (r *Roster[T]) Rewind() {
	for _, part := range r.all {
		if h := part.Core(); h.transient {
			h.presence = removedForGood
		} else if h.presence == removedUntilReset {
			h.presence = inModel
		}
	}
	r.changed = true
}
