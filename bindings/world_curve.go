package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// curveOptions are those that give a smooth curve.
type curveOptions struct {
	curve *declare.Setting[*glua.LFunction]
	span  *declare.Setting[[]float64]
}

func newCurveOptions() curveOptions {
	pair := declare.ListOf(declare.Number).Where("two numbers, such as { 0, 1 }", func(ends []float64) bool { return len(ends) == 2 })
	return curveOptions{
		declare.Option("curve", declare.Callback("fun(s: number): Vec"), "Gives the point for each value of a parameter. It is sampled when the curve is made, and never called later."),
		declare.Option("range", pair, "The parameter's first and last value, for a `curve`."),
	}
}

func (o curveOptions) read(w *Workbench, given *declare.Given) (*curve.Curve, error) {
	if !o.curve.In(given) || !o.span.In(given) {
		return nil, declare.Errorf("give a curve and its range, as in curve = function(s) return vec(s, s ^ 2) end, range = { -1, 1 }")
	}
	fn, span := o.curve.Of(given), o.span.Of(given)
	point := anyVec.Described("a vec, the point on the curve, such as vec(s, s ^ 2)")
	if names := lua.Parameters(fn); len(names) > 1 && names[1] == "t" {
		return nil, declare.Errorf("a curve is fixed, so its function gets no time; for one that spins, " +
			"work in its own frame and add the centrifugal force, or hinge the body to one that a motor turns")
	}
	c, err := curve.FromFunction(func(s float64) (vec.Vec3, error) {
		return callFor(w, point, "what the curve returns", fn, glua.LNumber(s))
	}, span[0], span[1])
	return c, prefixed(err)
}

// wall is a plane that has a curve, so that it has a class of its own.
type wall struct{ *world.Plane }

func declareWall(w *Workbench) {
	d := defineHandle(w, "Wall", "A fixed curve in a flat world, which stops bodies and points from both sides.", world.DefaultPlane(),
		wall.Def, wall.SetDef)
	d.class.Print(func(p wall) string { return fmt.Sprint("Wall: ", p) })
	declareSurface(d, "`wall`")
	smooth := newCurveOptions()
	points := declare.Option("points", declare.ListOf(vecType), "In place of a `curve`: corners, joined by straight lines. Repeat the first to close it.").
		Unit("m")
	declare.Method1(w.worldClass(), "wall", "Adds a wall, such as a bowl or a loop. A `curve` is followed to round-off, with no facets.",
		d.options(smooth.curve, smooth.span, points).Arg("options"),
		func(m *world.World, given *declare.Given) (_ any, err error) {
			def := d.read(given)
			switch {
			case !points.In(given):
				def.Curve, err = smooth.read(w, given)
			case smooth.curve.In(given) || smooth.span.In(given):
				err = declare.Errorf("give either points, or a curve and its range, not both")
			default:
				def.Curve, err = curve.FromPoints(points.Of(given))
				err = prefixed(err)
			}
			if err != nil {
				return nil, err
			}
			added, err := m.AddPlane(def)
			return wall{added}, err
		}).Returns("Wall").Example(`
		local world = sim.world{ dims = 2, gravity = vec(0, -9.8) }
		world:wall{ curve = function(x) return vec(x, x ^ 2) end, range = { -1, 1 }, restitution = 0, name = "bowl" }
		local puck = world:body{ pos = vec(0.5, 0.25) }
		world:run(1)
		print(puck.pos, world:energy())`)
}

func declareTrack(w *Workbench) {
	type track = force[world.Track]
	d := defineLaw(w, "Track", "A smooth wire that holds a body's centre, like a bead's. At each end of it is an inelastic stop.", world.Track{})
	body := declare.Getter(d.class, "body", bodyType, "The bead.", func(t track) *world.Body { return d.get(t).A }).Positional().Required()
	declare.Computed(d.class, "force", vecType, "The wire's force on the body, which is zero once it is removed.",
		func(t track) (vec.Vec3, error) { force, _, err := t.Reaction(); return force, err }).Unit("N").EvenRemoved()
	smooth := newCurveOptions()
	declare.Method1(w.worldClass(), "track", "Threads a body on a fixed wire. If it is off the wire, the next frame first moves it to the nearest point. "+
		"For a spinning hoop, work in its frame and add the centrifugal force, or hinge the bead to a body that a motor turns.",
		d.options(body, smooth.curve, smooth.span).Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			c, err := smooth.read(w, given)
			if err != nil {
				return nil, err
			}
			return d.add(m, given, world.Track{Ends: world.Ends{A: body.Of(given)}, Curve: c})
		}).Returns("Track").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local bead = world:body{ pos = vec(1, 0, 0) }
		local wire = world:track{ bead, curve = function(s) return vec(math.cos(s), -0.1 * s, math.sin(s)) end, range = { 0, 20 } }
		world:run(2)
		print(bead.pos, wire.force)`)
}
