package bindings

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/live"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// inputEvents are the names by which `on` takes them.
var inputEvents = []string{live.KeyEvent: "key", live.ClickEvent: "click", live.JoinEvent: "join", live.QuitEvent: "quit"}

// inputEventsDoc ends the help of `on`.
const inputEventsDoc = "While the model is on the live page, `\"key\"` calls `fn(key)` with the name of each key pressed, " +
	"`\"click\"` calls `fn(point, body)`, and `\"join\"` and `\"quit\"` call `fn(guest)`, all between frames; see `Keys` and `Guest`."

func declareInput(w *Workbench) {
	declareKeys(w)
	declarePointer(w)
	class := declare.NewClass[*live.Guest](w.registry, "Guest", "A person or a program that has joined by the link of `--share`. "+
		"A reset removes what `\"join\"` added, and then everyone joins again.").
		Identity(func(g *live.Guest) *any { return &g.Wrapper }).
		ReadOnly("keep your own values in a table, as in rockets[guest] = …").
		Print(func(g *live.Guest) string { return "Guest " + g.Name }).Example(`
		local world, pucks = sim.world{ dims = 2 }, {}
		world:on("join", function(guest)
		  pucks[guest] = world:body{ name = guest.name }
		  world:thrust{ force = 1, toward = guest.pointer, on = pucks[guest] }
		end)
		world:on("quit", function(guest) pucks[guest]:remove() end)`)
	declare.Getter(class, "name", declare.String, "The name that they chose. No two guests have the same.",
		func(g *live.Guest) string { return g.Name })
	declare.Getter(class, "keys", declare.Instance[*live.Keys]("Keys"), "Their own keys.", func(g *live.Guest) *live.Keys { return &g.Keys })
	declare.Getter(class, "pointer", pointerType, "Their own pointer.", func(g *live.Guest) *live.Pointer { return &g.Pointer })
}

func declareKeys(w *Workbench) {
	read := func(k *live.Keys, name string) (any, bool) {
		key := web.KeyNamed(name)
		return key != 0 && k.Read(key), key != 0
	}
	set := func(k *live.Keys, name string, value glua.LValue) error {
		down, err := declare.Boolean.Convert(w.registry, "a key", value)
		if err == nil {
			k.Set(&w.models, web.KeyNamed(name), down)
		}
		return err
	}
	declare.NewClass[*live.Keys](w.registry, "Keys", "The keys on the live page, as `sim.keys`. Each is true while it is held, and "+
		"changes only between frames. A script can set it, to simulate input in a test. They are `"+strings.Join(web.KeyNames, "`, `")+"`.").
		Keys(func(*live.Keys) []string { return web.KeyNames }, read, set).
		NotAList(`write a digit as text, as in sim.keys["1"]`).
		Print(func(k *live.Keys) string { return "Keys held: {" + strings.Join(k.Held(), ", ") + "}" }).Example(`
		local world = sim.world{ dims = 2 }
		local cart = world:body{}
		world:force(function() return vec(sim.keys.right and 2 or 0, 0) end)
		sim.keys.right = true
		world:run(1)
		print(cart.vx)`)
	w.namespace("sim").Constant("keys", &w.live.Input.Keys, "The keys that are held on the live page: see `help(\"Keys\")`.")
}

var pointerType = declare.Instance[*live.Pointer]("Pointer")

func declarePointer(w *Workbench) {
	class := declare.NewClass[*live.Pointer](w.registry, "Pointer",
		"The mouse or a finger on the live page, as `sim.pointer`. It changes only between frames. A script can set it, to simulate input in a test.").
		Print(func(p *live.Pointer) string { return fmt.Sprintf("Pointer at %v", p.Pos) }).Example(`
		local world = sim.world{ dims = 2 }
		world:body{ pos = vec(3, 1), trail = 2 }
		world:thrust{ force = 5, toward = sim.pointer }
		world:run(1)
		print(sim.pointer.active, sim.pointer.pos)`)
	declare.Field(class, "pos", vecType,
		"Where it is or last was, in the model's own coordinates; in 3D, at the depth of the middle of the picture. It is `vec(0, 0)` at first.",
		func(p *live.Pointer) vec.Vec3 { return p.Read().Pos },
		func(p *live.Pointer, pos vec.Vec3) error { return setShared(w, &p.Pos, pos) })
	for axis, name := range []string{"x", "y", "z"} {
		declare.Field(class, name, declare.Number, "A component of `pos`.", func(p *live.Pointer) float64 { return p.Read().Pos.At(axis) },
			func(p *live.Pointer, x float64) error { return setShared(w, &p.Pos, p.Pos.With(axis, x)) })
	}
	declare.Field(class, "down", declare.Boolean, "Whether the button is held.",
		(*live.Pointer).ReadDown, func(p *live.Pointer, down bool) error { return setShared(w, &p.Down, down) })
	declare.Field(class, "active", declare.Boolean, "Whether it is over the picture. With no page it never is.",
		func(p *live.Pointer) bool { return p.Read().Active },
		func(p *live.Pointer, active bool) error { return setShared(w, &p.Active, active) })
	w.namespace("sim").Constant("pointer", &w.live.Input.Pointer, "The mouse or a finger on the live page: see `help(\"Pointer\")`.")
}

// setShared sets a field that belongs to no model, so that a reset undoes what a callback has set. It never fails.
func setShared[T any](w *Workbench, field *T, value T) error {
	before := *field
	w.models.BeforeSharedChange(field, func() { *field = before })
	*field = value
	return nil
}

// pointerTarget lets a thrust aim at a pointer.
var pointerTarget = declare.Map(pointerType, func(p *live.Pointer) (world.Target, error) {
	return world.Target{Source: p, Moving: func(*world.World, float64) (vec.Vec3, error) { return p.Read().Pos, nil }}, nil
})

// newInputListener calls fn for one of inputEvents.
func (w *Workbench) newInputListener(m model, name string, fn **glua.LFunction) *live.Listener {
	listener := &live.Listener{Event: live.Event(slices.Index(inputEvents, name)), Call: func(arguments ...any) error {
		var values []glua.LValue
		for _, argument := range arguments {
			values = append(values, w.registry.Value(argument))
		}
		_, err := callInModel(w, m, declare.Any, "", *fn, values...)
		return err
	}}
	// A touch screen needs a button for each key, as in key == "r".
	if listener.Event == live.KeyEvent {
		for _, name := range lua.ComparedStrings(*fn) {
			listener.Keys |= web.KeyNamed(name)
		}
	}
	return listener
}
