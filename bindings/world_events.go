package bindings

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareWorldEvents(w *Workbench, class *declare.Class[*world.World]) {
	events := []string{world.Collision: "collision", world.Enter: "enter", world.Leave: "leave"}
	inheritHandle(w, declare.NewClass[*world.Listener](w.registry, "Listener", "A callback for an event, added by a world's `on`."))
	declare.Method2(class, "on", "Calls `fn(hit)` at each `\"collision\"`, or when a body comes to `\"enter\"` or `\"leave\"` a sensor; "+
		"or calls `fn(world)` in a phase of the lifecycle, for which see `use`. The callback may change the world in any way. "+
		"For `\"draw\"` it calls `fn(canvas)`, which may not; see `Canvas`. "+inputEventsDoc,
		declare.Choice(slices.Concat(events, sharedEvents())...).Arg("event"),
		declare.Callback("fun(subject: any, body?: Body)").Arg("fn"),
		func(m *world.World, name string, fn *glua.LFunction) (any, error) {
			event := slices.Index(events, name)
			if event < 0 {
				return w.onSharedEvent(m, name, fn), nil
			}
			listener := m.Listen(world.Event(event), func(hit world.Hit) error {
				if !hit.A.Alive() || hit.B != nil && !hit.B.Alive() {
					return nil // an earlier callback removed it, and a script could read nothing of it
				}
				_, err := callInModel(w, m, declare.Any, "", fn, w.registry.Value(&hit))
				return err
			})
			w.holdCallback(m, listener, &fn, eventRole(name))
			return listener, nil
		}).Returns("Handle").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{}
		world:body{ pos = vec(0, 1), restitution = 0.8 }
		world:on("collision", function(hit) print(hit.t, hit.surface, hit.speed) end)
		world:run(2)`)

	hits := declare.NewClass[*world.Hit](w.registry, "Hit",
		"An impact, or a body crossing a sensor. The bodies are in their state just after it.").
		Print(func(h *world.Hit) string {
			return fmt.Sprintf("Hit: %v and %v at t = %.10g, closing at %.6g m/s", h.A, bodyOrSurface(h.B, h.Surface), h.Time, h.Speed)
		})
	declare.Getter(hits, "t", declare.Number, "The time.", func(h *world.Hit) float64 { return h.Time }).Unit("s")
	declare.Getter(hits, "a", bodyType, "The older of two bodies, or the sensor.", func(h *world.Hit) *world.Body { return h.A })
	declare.Getter(hits, "b", bodyType, "The other body; nil at a plane or a bound.", func(h *world.Hit) *world.Body { return h.B })
	declare.Getter(hits, "surface", unlessZero(declare.String),
		"The plane's name, or the bound's: `left wall`, `right wall`, `floor`, `ceiling`, "+
			"`back wall` or `front wall`. It is nil between bodies.", func(h *world.Hit) string { return h.Surface })
	declare.Getter(hits, "point", vecType, "Where they touch.", func(h *world.Hit) vec.Vec3 { return h.Point }).Unit("m")
	declare.Getter(hits, "normal", vecType, "The unit vector along which `a` was pushed.", func(h *world.Hit) vec.Vec3 { return h.Normal })
	declare.Getter(hits, "speed", declare.Number, "The closing speed along the normal.", func(h *world.Hit) float64 { return h.Speed }).
		Unit("m/s")
	declare.Getter(hits, "impulse", declare.Number, "The size of the impulse on each.", func(h *world.Hit) float64 { return h.Impulse }).
		Unit("N·s")
}

// bodyOrSurface names what was hit.
func bodyOrSurface(b *world.Body, surface string) string {
	if b == nil {
		return "the " + surface
	}
	return b.String()
}
