package bindings

import (
	"cmp"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/declare"
)

var (
	variableType = declare.OneOf(declare.Loose(declare.String), declare.Loose(declare.Count)).Described(`a variable's name or number, or "t"`)
	drawX        = newPictureOption("x", variableType, `An equation's variable to draw across, or "t". By default it is the first.`)
	drawY        = newPictureOption("y", variableType, "An equation's variable to draw upwards. By default it is the second.")

	equationPictures = picturesOf(newEquationRenderer, drawX, drawY)
)

// declareEquationTrail declares an option with a default, so that every new equation starts to keep its trail.
func declareEquationTrail[T equationKind](w *Workbench) {
	doc := fmt.Sprintf("Pictures show the path of the last %d frames, if the state has up to %d variables.",
		equation.TrailFrames, equation.MaxTrailVariables)
	declare.Field(declare.ClassOf[T](w.registry), "trail", declare.Boolean, doc,
		func(m T) bool { return m.shared().trail.Enabled() },
		func(m T, on bool) error { return m.shared().trail.SetEnabled(on) }).Default(true)
}

func newEquationRenderer(kind equationKind, options picture.Options, given *declare.Given) (*picture.Renderer, error) {
	m := kind.shared()
	x, errX := m.trailColumn(drawX, given)
	y, errY := m.trailColumn(drawY, given)
	if err := cmp.Or(errX, errY); err != nil {
		return nil, err
	}
	return picture.NewEquation(m.Model, m.state, m.trail, options, picture.EquationOptions{X: x, Y: y})
}

// trailColumn is the column of the trail that an option names, or nil if the option is not given.
func (m *equationModel) trailColumn(option pictureOption[any], given *declare.Given) (*int, error) {
	if !option.In(given) {
		return nil, nil
	}
	key := m.w.registry.Value(option.Of(given))
	if place, found := m.find(key); found {
		return new(place + 1), nil
	}
	if key == glua.LString("t") {
		return new(0), nil
	}
	return nil, declare.Errorf("%s names %s", option.name, m.describeUnknownKey(key))
}
