package bindings

import (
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

var placeType = declare.OneOf(
	declare.Map(bodyType, func(b *world.Body) (world.Place, error) { return world.Place{Body: b}, nil }),
	declare.Map(vecType, func(point vec.Vec3) (world.Place, error) { return world.Place{Point: point}, nil }),
).Described("a body or a vec of finite numbers")

func declareQueries(w *Workbench) {
	worlds := w.worldClass()
	declareAsk(w, worlds)
	declareNear(w, worlds)
	declareRaycast(w, worlds)
	declarePath(w, worlds)
}

func declareNear(w *Workbench, worlds *declare.Class[*world.World]) {
	bodies, vecs := declare.ClassOf[*world.Body](w.registry), declare.ClassOf[vec.Vec3](w.registry)
	var found []world.Neighbor
	group := declare.Option("group", w.referencedGroup(), "Only the bodies of this group.").DefaultText("all")
	cone := declare.Option("cone", declare.Positive.Where("the full angle in radians, above 0 and up to 2π, which math.rad can make of degrees",
		func(angle float64) bool { return angle <= 2*math.Pi }),
		"Only those within this full angle about the way that the body faces: its `heading` if that is set, else its velocity.").
		Unit("rad").DefaultText("all round")
	declare.Method3(worlds, "near", "An iterator over `body, offset` for each other body whose centre is nearer than `radius`, oldest first. "+
		"If the bounds wrap, each body comes once, with its shortest offset. The loop may change the world.",
		placeType.Arg("centre").Unit("m"), nonNegativeOrInf.Arg("radius").Unit("m"), declare.Options(group, cone).Arg("options").Optional(),
		func(m *world.World, centre world.Place, radius float64, given *declare.Given) (_ any, err error) {
			found, err = m.Near(centre, radius, found[:0])
			if err == nil {
				found, err = world.Filter{Group: group.Of(given), Cone: cone.Of(given)}.Apply(centre, found)
				err = prefixed(err)
			}
			rest := slices.Clone(found)
			clear(found) // so that it keeps no world alive
			return w.host.State().NewFunction(func(L *glua.LState) int {
				for len(rest) > 0 {
					next := &rest[0]
					rest = rest[1:]
					if next.Body.Alive() {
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
			return fmt.Sprintf("RayHit: %v at %v, %.10g m away", bodyOrSurface(h.Body, h.Surface), h.Point, h.Distance)
		})
	declare.Getter(hits, "body", bodyType, "The body; nil at a plane or a bound.", func(h hit) *world.Body { return h.Body })
	declare.Getter(hits, "surface", unlessZero(declare.String), "The name of the plane or bound; nil at a body.",
		func(h hit) string { return h.Surface })
	declare.Getter(hits, "point", vecType, "Where the ray meets it.", func(h hit) vec.Vec3 { return h.Point }).Unit("m")
	declare.Getter(hits, "normal", vecType, "The unit vector out of the surface.", func(h hit) vec.Vec3 { return h.Normal })
	declare.Getter(hits, "distance", declare.Number, "How far the ray went.", func(h hit) float64 { return h.Distance }).Unit("m")

	declare.Method3(worlds, "raycast", "The first collider, plane or bound that a ray meets within the distance `max`, or nil. "+
		"It passes through sensors, bodies with `collide = false`, and a body that it starts from or inside.",
		placeType.Arg("from").Unit("m"), directionType.Arg("direction"), nonNegativeOrInf.Arg("max").Unit("m").Default(math.Inf(1)),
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
	normal := declare.Option("normal", directionType,
		"In three dimensions, the path lies in the plane through both ends that has this normal.").
		DefaultText("along z if the ends have the same z, else up")
	declare.Method3(worlds, "path", "The shortest way round the fixed colliders: a list of waypoints with both ends, and its length; "+
		"or nil and the reason if there is none.",
		placeType.Arg("from").Unit("m"), placeType.Arg("to").Unit("m"), declare.Options(clearance, normal).Arg("options"),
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
