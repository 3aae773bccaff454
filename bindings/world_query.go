package bindings

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

var (
	placeType = declare.OneOf(
		declare.Map(bodyType, func(b *world.Body) (world.Place, error) { return world.Place{Body: b}, nil }),
		declare.Map(vecType, func(point vec.Vec3) (world.Place, error) { return world.Place{Point: point}, nil }),
	).Described("a body or a vec of finite numbers")

	zeroToInfinity = declare.AnyNumber.Where("a number that is 0 or more", func(x float64) bool { return x >= 0 })
)

func declareAgents(w *Workbench) {
	worlds := declare.ClassOf[*world.World](w.registry)
	declareNear(w, worlds)
	declareRaycast(w, worlds)
	declarePath(w, worlds)
	declareRule(w, worlds)
	declareFlock(w, worlds)
}

func declareNear(w *Workbench, worlds *declare.Class[*world.World]) {
	bodies, vecs := declare.ClassOf[*world.Body](w.registry), declare.ClassOf[vec.Vec3](w.registry)
	var found []world.Neighbor
	declare.Method2(worlds, "near", "For a loop over each other body whose centre is nearer than `radius`, once, oldest first, "+
		"with the offset to it: the shortest if the bounds wrap. The loop may change the world.",
		placeType.Arg("centre"), zeroToInfinity.Arg("radius"),
		func(m *world.World, centre world.Place, radius float64) (_ any, err error) {
			found, err = m.Near(centre, radius, found[:0])
			rest := slices.Clone(found)
			clear(found) // so that it keeps no world alive
			return w.host.State().NewFunction(func(L *glua.LState) int {
				for len(rest) > 0 {
					next := &rest[0]
					if rest = rest[1:]; next.Body.Alive() {
						L.Push(bodies.Wrap(next.Body))
						L.Push(vecs.Wrap(next.Offset))
						return 2
					}
				}
				L.Push(glua.LNil)
				return 1
			}), err
		}).Returns("fun(): Body, Vec").Example(`
		local world = sim.world{ bounds = { min = vec(0, 0), max = vec(100, 100), mode = "wrap" } }
		local me = world:body{ pos = vec(1, 50) }
		world:body{ name = "across the edge", pos = vec(99, 50) }
		for other, offset in world:near(me, 5) do print(other.name, offset) end`)
}

func declareRaycast(w *Workbench, worlds *declare.Class[*world.World]) {
	type hit = *world.RayHit
	hits := declare.NewClass[hit](w.registry, "RayHit", "Where a ray first meets a surface. Given by `raycast`.").
		Print(func(h hit) string {
			var what any = h.Body
			if h.Body == nil {
				what = "the " + h.Surface
			}
			return fmt.Sprintf("RayHit: %v at %v, %.10g m away", what, h.Point, h.Distance)
		})
	declare.Getter(hits, "body", bodyType, "The body; nil at a plane or a bound.", func(h hit) *world.Body { return h.Body })
	declare.Getter(hits, "surface", unlessZero(declare.String), "The name of the plane or bound; nil at a body.", func(h hit) string { return h.Surface })
	declare.Getter(hits, "point", vecType, "Where the ray meets it.", func(h hit) vec.Vec3 { return h.Point }).Unit("m")
	declare.Getter(hits, "normal", vecType, "The unit vector out of the surface.", func(h hit) vec.Vec3 { return h.Normal })
	declare.Getter(hits, "distance", declare.Number, "How far the ray went.", func(h hit) float64 { return h.Distance }).Unit("m")

	declare.Method3(worlds, "raycast", "The first collider, plane or bound that a ray meets within the distance `max`, or nil. "+
		"It passes through sensors, bodies with `collide = false`, and a body that it starts from or inside.",
		placeType.Arg("from"), directionType.Arg("direction"), zeroToInfinity.Arg("max").Default(math.Inf(1)),
		func(m *world.World, from world.Place, direction vec.Vec3, limit float64) (any, error) {
			return m.Raycast(from, direction, limit)
		}).Pure().Returns("RayHit?").Example(`
		local world = sim.world{}
		world:body{ name = "rock", pos = vec(5, 0), radius = 1, fixed = true }
		print(world:raycast(vec(0, 0), vec(1, 0)))`)
}

func declarePath(w *Workbench, worlds *declare.Class[*world.World]) {
	clearance := declare.Option("clearance", declare.NonNegative, "How far to keep from obstacles, planes and walls.").
		Unit("m").DefaultText("the radius of `from` if it is a sphere, else 0")
	normal := declare.Option("normal", directionType, "In three dimensions, the path lies in the plane through both ends that faces this way.").
		DefaultText("along z if the ends have the same z, else up")
	declare.Method3(worlds, "path", "The shortest way round the fixed colliders: a list of waypoints with both ends, and its length; "+
		"or nil and the reason if there is none.",
		placeType.Arg("from"), placeType.Arg("to"), declare.Options(clearance, normal).Arg("options"),
		func(m *world.World, from, to world.Place, given *declare.Given) (any, error) {
			def := agent.PathDef{From: from, To: to, Clearance: clearance.Of(given), Normal: normal.Of(given)}
			if from.Body != nil && !clearance.In(given) {
				def.Clearance = from.Body.Traits().Radius
			}
			waypoints, err := agent.Path(w.host.Context(), m, def)
			if reason, none := errors.AsType[agent.NoPath](err); none {
				return declare.Results{nil, string(reason)}, nil
			}
			return declare.Results{declare.List(waypoints), agent.Length(waypoints)}, err
		}).Returns("Vec[]?", "number|string").Example(`
		local world = sim.world{ dims = 2 }
		world:body{ pos = vec(5, 1), size = vec(2, 6), fixed = true }
		local waypoints, length = assert(world:path(vec(0, 0), vec(10, 0)))
		print(length, unpack(waypoints))`)
}

func declareFlock(w *Workbench, worlds *declare.Class[*world.World]) {
	type def = agent.FlockDef
	d := &definition[*agent.Flock, def]{
		class: inheritHandle(w, declare.NewClass[*agent.Flock](w.registry, "Flock", "The rule of boids, added by `flock`.")).Alive((*agent.Flock).Alive),
		base:  agent.DefaultFlock(), get: (*agent.Flock).Def, set: (*agent.Flock).SetDef,
	}
	d.class.Print(func(f *agent.Flock) string {
		return fmt.Sprintf("Flock: radius %g, cohesion %g, alignment %g, separation %g", f.Def().Radius, f.Def().Cohesion, f.Def().Alignment, f.Def().Separation)
	})
	part(d, "radius", declare.Positive, "Members nearer than this are neighbours.", func(f *def) *float64 { return &f.Radius }).Unit("m").Required()
	defaulted(d, "cohesion", declare.Number, "The pull towards the neighbours' centre.", func(f *def) *float64 { return &f.Cohesion }).Unit("1/s²")
	defaulted(d, "alignment", declare.Number, "The rate of taking on their mean velocity.", func(f *def) *float64 { return &f.Alignment }).Unit("1/s")
	defaulted(d, "separation", declare.Number, "The push away from each that is too close.", func(f *def) *float64 { return &f.Separation }).Unit("1/s²")
	part(d, "personal", zeroToInfinity, "A neighbour nearer than this is too close.", func(f *def) *float64 { return &f.Personal }).
		Unit("m").DefaultText("every neighbour is")
	speed := declare.Map(declare.OrNil(declare.Positive), func(speed *float64) (float64, error) { return *cmp.Or(speed, new(0.0)), nil })
	part(d, "speed", unlessZero(speed), "The speed to which each velocity is then scaled.", func(f *def) *float64 { return &f.Speed }).
		Unit("m/s").DefaultText("left free")
	part(d, "on", w.selection(), "The members. They see only each other, and fixed ones are not steered.", func(f *def) *world.Selection { return &f.On }).
		DefaultText("all")
	declare.Method1(worlds, "flock", "Makes bodies flock. Once a frame, all from the same old state: a = cohesion·mean(offset) + "+
		"alignment·(mean(their vel) − vel) − separation·sum(offsets under `personal`), and vel += a·dt.", d.options().Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) { return agent.AddFlock(m, d.read(given)) },
	).Returns("Flock").Example(`
		local world = sim.world{ dt = 1, bounds = { min = vec(0, 0), max = vec(50, 50), mode = "wrap" } }
		for _ = 1, 100 do world:body{ pos = 50 * vec(math.random(), math.random()), vel = vec.polar(1, 7 * math.random()) } end
		world:flock{ radius = 10, cohesion = 0.005, alignment = 0.1, separation = 0.02, personal = 4, speed = 1 }
		world:step(200)
		print(world:momentum():len() / 100)`)
}
