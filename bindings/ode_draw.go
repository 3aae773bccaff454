package bindings

import (
	"cmp"
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

var (
	variableType = declare.OneOf(declare.Loose(declare.String), declare.Loose(declare.Count)).Described(`a variable's name or number, or "t"`)
	drawX        = newPictureOption("x", variableType,
		`For an equation: what goes on the x axis. It is a variable, a part of one such as "r.x" or "u[3]", or "t"; by default the first variable.`)
	drawY = newPictureOption("y", variableType,
		"For an equation: what goes on the y axis; by default the second variable. An array is drawn against its index.")

	equationPictures = picturesOf(newEquationRenderer, drawX, drawY)
)

// declareEquationTrail declares an option with a default, so that every new equation starts to keep its trail.
func declareEquationTrail[T equationKind](w *Workbench) {
	doc := fmt.Sprintf("Pictures show the path of the last %d frames, if the state has up to %d numbers and vecs.",
		equation.TrailFrames, equation.MaxTrailVariables)
	declare.Field(declare.ClassOf[T](w.registry), "trail", declare.Boolean, doc,
		func(m T) bool { return m.shared().trail.Enabled() },
		func(m T, on bool) error { return m.shared().trail.SetEnabled(on) }).Default(true)
}

func newEquationRenderer(kind equationKind, options picture.Options, given *declare.Given) (*picture.Renderer, error) {
	m := kind.shared()
	if profile, ok := m.profile(given); ok {
		return picture.NewEquation(m.Model, m.state, m.trail, options, picture.EquationOptions{Profile: profile})
	}
	if _, isCounts := kind.(*reactionsModel); isCounts && m.trail.Fits() && !drawX.In(given) && !drawY.In(given) {
		return picture.NewCounts(m.Model, m.state, m.trail, options)
	}
	x, errX := m.trailColumn(drawX, given)
	y, errY := m.trailColumn(drawY, given)
	if err := cmp.Or(errX, errY); err != nil {
		return nil, err
	}
	return picture.NewEquation(m.Model, m.state, m.trail, options, picture.EquationOptions{X: x, Y: y})
}

// profile is the array that y alone names or, with neither option, that comes first in the state.
func (m *equationModel) profile(given *declare.Given) (_ *picture.Profile, ok bool) {
	slot := m.slots[0]
	if drawY.In(given) {
		slot, _ = m.find(m.w.registry.Value(drawY.Of(given)))
	} else if first := slices.IndexFunc(m.slots, func(s lower.Slot) bool { return s.Kind == lower.ArraySlot }); first > 0 && !m.trail.Fits() {
		slot = m.slots[first]
	}
	if slot.Kind != lower.ArraySlot || drawX.In(given) {
		return nil, false
	}
	return &picture.Profile{Name: slotName(slot), First: slot.First, Size: slot.Size}, true
}

// trailColumn is the column of the trail that an option names, or nil if the option is not given.
func (m *equationModel) trailColumn(option pictureOption[any], given *declare.Given) (*int, error) {
	if !option.In(given) {
		return nil, nil
	}
	key := m.w.registry.Value(option.Of(given))
	if slot, found := m.find(key); found && slot.Kind == lower.NumberSlot {
		return new(slot.First + 1), nil
	} else if found {
		return nil, declare.Errorf("%s names %s, which is %s; name one of its numbers, such as %q",
			option.name, slotName(slot), slotType(slot), m.state.Name(slot.First))
	}
	if place, found := m.state.Find(key.String()); found {
		return new(place + 1), nil
	}
	if key == glua.LString("t") {
		return new(0), nil
	}
	return nil, declare.Errorf("%s names %s", option.name, m.describeUnknownKey(m.w.registry, key))
}
