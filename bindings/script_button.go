package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/lua/declare"
)

// maxButtonName, in bytes, lets the name fit in one of the page's commands.
const maxButtonName = 200

// button is a sim.button.
type button struct {
	name    string
	fn      *glua.LFunction
	wrapper any
}

func declareButtons(w *Workbench) {
	buttons := declare.NewClass[*button](w.registry, "Button", "A button on the live page, from `sim.button`.").
		Identity(func(b *button) *any { return &b.wrapper }).
		Print(func(b *button) string { return "Button " + w.describe(b.name) })
	declare.Getter(buttons, "name", declare.String, "Its label.", func(b *button) string { return b.name })
	declare.Method0(buttons, "press", "Calls its function, as a click does.", func(b *button) (any, error) { return nil, b.press(w) })
	label := declare.String.Where("a label of 1 to 200 bytes", func(name string) bool { return name != "" && len(name) <= maxButtonName })
	declare.Func2(w.namespace("sim"), "button", "Puts a button on the live page, in place of any with its name. "+
		"A click calls `fn()` between frames.", label.Arg("name"), declare.Callback("fun()").Arg("fn"),
		func(name string, fn *glua.LFunction) (any, error) {
			b := w.findButton(name)
			if b == nil && len(w.buttons) == maxInputs {
				return nil, declare.Errorf("a script has at most %d buttons; for many choices, use sim.control", maxInputs)
			}
			if b == nil {
				b = &button{name: name}
				w.buttons = append(w.buttons, b)
			}
			b.fn = fn
			return b, nil
		}).Returns("Button").Example(`
		local world = sim.world{}
		local ship = world:body{ vel = vec(3, 0) }
		sim.button("stop", function() ship.vel = vec(0, 0) end):press()
		print(ship.speed)`)
}

func (w *Workbench) findButton(name string) *button {
	return xslices.Find(w.buttons, func(b *button) bool { return b.name == name })
}

// press does nothing if b is nil.
func (b *button) press(w *Workbench) (err error) {
	if b != nil {
		_, err = w.host.Call(b.fn)
	}
	return err
}
