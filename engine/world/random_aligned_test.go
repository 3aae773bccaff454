package world_test

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// firstAlignedSeed is the first whose scene has only round numbers, as a typed one has. Corners then meet corners and seams exactly,
// impacts come at the same instant, and links lie in line, which no scene of random numbers shows.
const firstAlignedSeed = 200_000

const gridUnit = 0.1

// onGrid is a whole number of units along each axis, and is often zero.
func (g *generator) onGrid(most int) vec.Vec3 {
	along := func() float64 { return gridUnit * float64(pick(g, 0, g.IntN(2*most+1)-most)) }
	if g.flat {
		return vec.XY(along(), along())
	}
	return vec.XYZ(along(), along(), along())
}

func (g *generator) alignedShape() shape.Def {
	const u = gridUnit
	side := func() float64 { return pick(g, 2*u, 2*u, 4*u) }
	shapes := []shape.Def{
		{Radius: u}, {Radius: side() / 2}, {Radius: u, Length: side()},
		{Size: vec.XYZ(2*u, 2*u, 2*u)}, {Size: vec.XYZ(side(), side(), side())},
		{Parts: &[]shape.Part{{Def: shape.Def{Size: vec.XYZ(4*u, 2*u, 2*u)}}, {Def: shape.Def{Size: vec.XYZ(2*u, 2*u, 2*u)}, Pos: vec.XY(0, 2*u)}}},
	}
	if g.flat {
		return pick(g, append(shapes,
			shape.Def{Polygon: &[]vec.Vec3{vec.XY(0, -2*u), vec.XY(u, u), vec.XY(-u, u)}},
			shape.Def{Polygon: &[]vec.Vec3{vec.XY(0, -u), vec.XY(2*u, 0), vec.XY(0, u), vec.XY(-2*u, 0)}})...)
	}
	pyramid := []vec.Vec3{vec.XY(0, -3*u), vec.XYZ(u, u, u), vec.XYZ(-u, u, u), vec.XYZ(u, u, -u), vec.XYZ(-u, u, -u)}
	return pick(g, append(shapes, shape.Def{Radius: u, Length: side(), FlatEnds: true}, shape.Def{Hull: &pyramid})...)
}

// placeOnGrid puts a body at the first height, counted from the floor, at which it overlaps nothing. It may touch.
func (g *generator) placeOnGrid(def world.BodyDef) {
	const roundOff = 1e-12
	def.Pos = g.onGrid(3).With(1, 0)
	def.Pos.Y = g.solid(&def).Support(vec.XY(0, -1)) + gridUnit*pick(g, 0.0, 0, 2, 5)
	overlaps := func(other world.BodyDef) bool {
		return narrowphase.Separation(g.solid(&def), g.solid(&other)) < -roundOff
	}
	for slices.ContainsFunc(g.bodies, overlaps) {
		def.Pos.Y += gridUnit
	}
	g.bodies = append(g.bodies, def)
}

func (g *generator) fillAligned() {
	g.enclose(8 * gridUnit)
	if g.IntN(2) == 0 {
		g.tile(pick(g, 4*gridUnit, 8*gridUnit))
	}
	first := len(g.bodies)
	for range 1 + g.IntN(4) {
		def := g.body()
		def.Def, def.Centred = g.alignedShape(), true
		def.Mass = pick(g, 1, 1, g.massRatio)
		axis := vec.Vec3{Z: 1}
		if !g.flat && g.IntN(2) == 0 {
			axis = vec.XY(1, 0)
		}
		def.Rotation = vec.Turn(axis.Scale(math.Pi * pick(g, 0, 0, 0, 0.25, 0.5, 1)))
		def.Vel = g.onGrid(2).Scale(pick(g, 0, 1/gridUnit))
		g.placeOnGrid(def)
	}
	for i := first; i < len(g.bodies) && g.IntN(3) == 0; i++ {
		link := linkDef{kind: pick(g, "rod", "rope", "ball", "hinge", "slider"), a: i, b: -1, axis: vec.Vec3{Z: 1}}
		link.at = g.bodies[i].Pos.Add(pick(g, vec.XY(0, 4*gridUnit), vec.XY(4*gridUnit, 0)))
		if i > first && g.IntN(2) == 0 {
			link.b, link.at = i-1, g.bodies[i].Pos.Add(g.bodies[i-1].Pos).Scale(0.5)
		}
		if link.kind == "slider" {
			link.axis = pick(g, vec.XY(1, 0), vec.XY(0, 1))
		}
		g.links = append(g.links, link)
	}
}
