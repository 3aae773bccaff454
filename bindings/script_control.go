package bindings

import (
	"math"
	"reflect"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// maxInputs is how many parameters and controls the page shows, and how many buttons a script may have.
const maxInputs = 100

// control is a sim.control.
type control struct {
	param   *param
	value   any
	wrapper any
}

func declareControls(w *Workbench) {
	controls := declare.NewClass[*control](w.registry, "Control", "A value that can change while a model runs, from `sim.control`.").
		Identity(func(c *control) *any { return &c.wrapper }).
		Print(func(c *control) string { return "Control " + c.param.name + " = " + w.describe(c.value) }).
		NotANumber("read its value, as in thrust.value").AsNumber("read its value, as in thrust.value")
	declare.Getter(controls, "name", declare.String, "Its name, as `--set` takes it.", func(c *control) string { return c.param.name })
	value := declare.NewType("any", "a finite number, a string, a boolean or a vec",
		func(r *declare.Registry, value glua.LValue) (any, error) {
			return paramValue.Convert(r, "value", value)
		})
	declare.Field(controls, "value", value, "The page changes it between frames, and a script at any time. `reset` leaves it alone.",
		func(c *control) any { return c.value }, func(c *control, value any) error {
			p := c.param
			if reflect.TypeOf(value) != reflect.TypeOf(p.byDefault) {
				return declare.Errorf("%s must be of the same type as its default %s, not %s", p.name, w.describe(p.byDefault), w.describe(value))
			}
			if err := w.checkParam(p, "the new "+p.name, value); err != nil {
				return err
			}
			c.value = value
			return nil
		})
	declare.Func3(w.namespace("sim"), "control", "A value that the live page changes while the model runs: by a slider if it has a range, "+
		"a menu if it has choices, a switch if it is a boolean, or else a box for a number. `--set` gives its starting value, as for `sim.param`.",
		paramName.Arg("name"), paramValue.Arg("default"), paramOptions,
		func(name string, byDefault any, given *declare.Given) (any, error) {
			p := newParam(name, byDefault, given)
			if _, shown := p.input(true); !shown && w.checkDeclaration(p) == nil {
				return nil, declare.Errorf("the page has no way to change %s; give a number, a boolean, or a string with choices", name)
			}
			p, err := w.declareParam(p, true)
			if err != nil {
				return nil, err
			}
			return p.control, nil
		}).Returns("Control").Example(`
		local world = sim.world{}
		local ship, thrust = world:body{}, sim.control("thrust", 2, { min = 0, max = 10, doc = "N" })
		world:force(function() return vec(thrust.value, 0) end)
		world:run(1)
		thrust.value = 5
		world:run(1)
		print(ship.vx)`)
}

// present is a control's value now, or a parameter's only one.
func (p *param) present() any {
	if p.control != nil {
		return p.control.value
	}
	return p.value
}

// input is the parameter as the page shows it, if it does. Only a control gets a box, since many parameters have no range.
func (p *param) input(isControl bool) (_ web.Input, shown bool) {
	in := web.Input{Name: p.name, Doc: p.doc, Live: isControl}
	number := func(value any) float64 { return value.(float64) }
	_, isNumber := p.byDefault.(float64)
	_, isBoolean := p.byDefault.(bool)
	switch {
	case p.choices != nil:
		in.Widget = web.Menu
		in.Max = float64(len(p.choices) - 1)
		in.Choices = xslices.Map(p.choices, settingOf)
		number = func(value any) float64 { return float64(slices.Index(p.choices, value)) }
	case isBoolean:
		in.Widget = web.Switch
		in.Max = 1
		number = func(value any) float64 { return float64(slices.Index([]any{false, true}, value)) }
	case isNumber && p.min < p.max && finite(p.max-p.min):
		in.Widget = web.Slider
		in.Min, in.Max = p.min, p.max
	case isNumber && isControl:
		in.Widget = web.NumberBox
		in.Min, in.Max = max(p.min, -math.MaxFloat64), min(p.max, math.MaxFloat64)
	default:
		return in, false
	}
	in.Default, in.Value = number(p.byDefault), number(p.present())
	return in, true
}

func (w *Workbench) inputs() (inputs []web.Input) {
	for _, p := range w.params[:min(len(w.params), maxInputs)] {
		if in, shown := p.input(p.control != nil); shown {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// setControl takes a value from the page, which may have meant it for an earlier run.
func (w *Workbench) setControl(name string, value float64) {
	p := w.findParam(name)
	if p == nil || p.control == nil {
		return
	}
	if in, _ := p.input(true); in.Allows(value) {
		p.control.value, _ = parseLike(p.byDefault, in.Setting(value)) // It is of that type.
	}
}
