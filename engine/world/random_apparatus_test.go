package world_test

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// firstApparatusSeed is the first whose scene may have every shape and mechanism. Earlier seeds keep the scenes that they always had.
const firstApparatusSeed = 100_000

var apparatusKinds = []string{"drop", "drop", "drop", "bin", "bin", "stack", "linkage", "linkage", "tiles", "wall", "wall", "wall", "tracks", "pulleys", "pulleys", "gears", "driven", "driven"}

// scaledShape is a shape with all its lengths multiplied and then moved.
func scaledShape(def shape.Def, scale float64, shift vec.Vec3) shape.Def {
	def.Radius, def.Length, def.Size = scale*def.Radius, scale*def.Length, def.Size.Scale(scale)
	for _, corners := range []**[]vec.Vec3{&def.Polygon, &def.Hull} {
		if *corners != nil {
			*corners = new(slices.Clone(**corners))
			for i, corner := range **corners {
				(**corners)[i] = shift.AddScaled(scale, corner)
			}
		}
	}
	if def.Parts != nil {
		def.Parts = new(slices.Clone(*def.Parts))
		for i, part := range *def.Parts {
			(*def.Parts)[i].Def, (*def.Parts)[i].Pos = scaledShape(part.Def, scale, vec.Vec3{}), shift.AddScaled(scale, part.Pos)
		}
	}
	return def
}

// cornered is a polygon, a hull, a cylinder or a compound, about its centre of mass, that fits in a sphere.
func (g *generator) cornered(radius float64) (def shape.Def) {
	corners := make([]vec.Vec3, 3+g.IntN(6))
	switch kind := g.IntN(3); {
	case kind == 0:
		def.Parts = &[]shape.Part{
			{Def: shape.Def{Radius: g.between(0.2, 0.4), Length: 1.5}},
			{Def: pick(g, shape.Def{Radius: 0.6}, shape.Def{Size: vec.XYZ(1.5, 0.5, 0.6)}), Pos: vec.XY(0, 0.8), Rotation: vec.Turn(g.axial(0.5))},
		}
	case g.flat:
		for i := range corners {
			corners[i] = vec.Polar(g.between(0.4*float64(kind), 1), 2*math.Pi*(float64(i)+g.between(0, 0.3))/float64(len(corners)))
		}
		def.Polygon = &corners
	case kind == 1:
		def = shape.Def{Radius: g.between(0.3, 1), Length: g.between(0.4, 2), FlatEnds: true}
	default:
		for i := range corners {
			corners[i] = g.vector(1).Unit()
		}
		def.Hull = new(append(corners, vec.XYZ(0.5, 0.5, 0.5), vec.XYZ(0.5, -0.5, -0.5), vec.XYZ(-0.5, 0.5, -0.5), vec.XYZ(-0.5, -0.5, 0.5)))
	}
	built, _ := def.Build(g.flat)
	scale := radius / built.BoundingRadius()
	return scaledShape(def, scale, built.Centre().Scale(-scale))
}

func (g *generator) chooseGrip() {
	if g.friction > 0 && g.IntN(3) == 0 {
		g.grip.StaticFriction = world.Coefficient{Value: 1.5 * g.friction, IsSet: true}
		g.grip.RollingResistance = world.Coefficient{Value: 0.1, IsSet: g.IntN(2) == 0}
	}
}

func (g *generator) fillApparatus(kind string) {
	g.enclose(1.5)
	switch kind {
	case "wall":
		g.fillWall()
	case "tracks":
		g.scatter(2+g.IntN(3), 0.06, 0.2)
		for i := range 1 + g.IntN(2) {
			start, along, aside, rate := g.bodies[i].Pos, g.vector(1).Unit(), g.vector(0.3), g.between(1, 4)
			wire := func(s float64) vec.Vec3 {
				return start.AddScaled(s, along).AddScaled(1-math.Cos(rate*s), aside.AddScaled(-aside.Dot(along), along))
			}
			g.links = append(g.links, linkDef{kind: "track", a: i, b: -1, curve: wire})
		}
	case "pulleys":
		g.scatter(3+g.IntN(3), 0.06, 0.2)
		over := []pulleyDef{{body: -1, point: g.vector(1).With(1, 3)}}
		if g.IntN(2) == 0 {
			over = append(over, pulleyDef{body: 2}, pulleyDef{body: -1, point: g.vector(1).With(1, 3)})
		}
		g.links = append(g.links, linkDef{kind: "pulleys", a: 0, b: 1, over: over})
	case "gears":
		g.scatter(3+g.IntN(3), 0.06, 0.2)
		for i := range 2 {
			link := linkDef{kind: "hinge", a: i, b: -1, at: g.bodies[i].Pos.Add(g.vector(0.2)), axis: g.axial(1).Unit()}
			if g.IntN(3) == 0 {
				link.kind, link.axis = "slider", g.vector(1).Unit()
			}
			g.links = append(g.links, link)
		}
		g.links = append(g.links, linkDef{kind: "gear", a: 0, b: 1, ratio: pick(g, -2, 0.3, 1)})
	case "driven":
		g.fillDriven()
	}
}

// fillWall puts bodies inside a smooth wall with lobes, or one with corners.
func (g *generator) fillWall() {
	lobes, depth := float64(2+g.IntN(4)), g.between(0, 0.15)
	outline := func(s float64) vec.Vec3 { return vec.XY(0, 1.4).Add(vec.Polar(1.2+depth*math.Cos(lobes*s), s)) }
	g.wall = &wallDef{curve: outline, sides: pick(g, 0, 0, 7, 30)}
	for range 1 + g.IntN(4) {
		radius := g.between(0.05, 0.2)
		def := g.shaped(radius)
		if g.IntN(5) == 0 {
			def = g.body()
		} else {
			def.Spin = g.axial(5)
		}
		def.Pos, def.Vel = vec.XY(0, 1.4).Add(vec.Polar(0.5, 1.5*float64(len(g.bodies)))), g.vector(pick(g, 0, 3.0))
		g.bodies = append(g.bodies, def)
	}
}

// fillDriven drops bodies on a platform that shakes and rocks, or on a conveyor.
func (g *generator) fillDriven() {
	platform := g.body()
	platform.Size = vec.XYZ(5, 0.3, 5)
	platform.Pos = vec.XY(0, -0.15)
	g.planes[0].Point.Y = -1
	swing, rock, rate := g.vector(0.1), g.axial(0.1), g.between(3, 15)
	if g.IntN(4) == 0 {
		platform.Fixed, platform.SurfaceVelocity = true, g.vector(2)
	} else {
		platform.Motion = &world.Motion{At: func(t float64) (vec.Vec3, vec.Rotation, error) {
			return vec.XY(0, -0.15).AddScaled(math.Sin(rate*t), swing), vec.Turn(rock.Scale(math.Sin(rate * t / 2))), nil
		}}
	}
	g.bodies = append(g.bodies, platform)
	g.scatter(1+g.IntN(4), 0.08, 0.25)
}
