package picture

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

func sceneOf(m *world.World, shapes *shapeCache, velocities, headings bool) (sc scene.Scene, err error) {
	shapes.trim(len(m.Bodies()) + len(m.Forces()))
	bounds := m.Bounds()
	if m.Dims() == 2 {
		bounds.Min.Z, bounds.Max.Z = 0, 0
	}
	sc = scene.Scene{
		Min: scene.Vector(bounds.Min), Max: scene.Vector(bounds.Max), Wraps: bounds.Mode == world.Wrap, Down: scene.Vector(m.Gravity()),
		Flat: m.Dims() == 2, Bodies: make([]scene.Body, len(m.Bodies())), Primitives: make([]scene.Primitive, 0, len(m.Forces())),
	}
	for _, plane := range m.Planes() {
		surface := scene.Plane{Point: scene.Vector(plane.Def().Point), Normal: scene.Vector(plane.Def().Normal)}
		sc.Planes = append(sc.Planes, surface)
		if belt := plane.Def().SurfaceVelocity; belt != (vec.Vec3{}) {
			sc.Conveyors = append(sc.Conveyors, scene.Conveyor{Plane: surface, Velocity: scene.Vector(belt)})
		}
	}
	for _, wall := range m.Walls() {
		points := shapes.polyline(wall.Def().Curve)
		sc.AddWall(points)
		if belt := wall.Def().SurfaceVelocity; belt != (vec.Vec3{}) {
			sc.AddWallConveyor(points, scene.Vector(belt))
		}
	}
	steers, err := addSymbols(&sc, m, shapes)
	if err != nil {
		return sc, err
	}
	trailed := 0
	for _, b := range m.Bodies() {
		if b.Traits().Trail != 0 {
			trailed++
		}
	}
	for i, b := range m.Bodies() {
		body := &sc.Bodies[i]
		*body, err = sceneBody(b, shapes)
		if err != nil {
			return sc, err
		}
		body.Trail = trailOf(b, trailed)
		if belt := b.Traits().SurfaceVelocity; belt != (vec.Vec3{}) {
			sc.AddConveyor(body, scene.Vector(belt))
		}
		if velocities {
			body.Velocity = scene.Vector(b.Vel())
		}
		if headings {
			body.Heading = scene.Vector(cmp.Or(b.Heading(), b.Vel()))
		}
		if !steers {
			continue
		}
		facing, steered, err := b.Facing()
		if err != nil {
			return sc, err
		}
		if steered {
			body.Heading = scene.Vector(facing)
		}
	}
	return sc, nil
}

// addSymbols draws the forces and constraints that have a symbol. It reports whether any of them steers bodies.
func addSymbols(sc *scene.Scene, m *world.World, shapes *shapeCache) (steers bool, _ error) {
	targets := map[vec.Vec3]bool{}
	for _, force := range m.Forces() {
		switch law := force.Def().(type) {
		case world.Spring:
			add := sc.AddSpring
			if law.Slack {
				add = sc.AddRope
			}
			addLink(sc, m, add, law.Ends, law.Length)
		case world.Rod:
			addRod(sc, m, law.Ends)
		case world.Rope:
			if len(law.Over) == 0 {
				addLink(sc, m, sc.AddRope, law.Ends, law.Length)
			} else {
				addThreadedRope(sc, m, law)
			}
		case world.Track:
			sc.AddTrack(shapes.polyline(law.Curve))
		case world.Gear:
			sc.AddGear(scene.Vector(law.First.Def().(world.Joint).At()), scene.Vector(law.Second.Def().(world.Joint).At()))
		case world.Joint:
			addJoint(sc, m, law)
		case world.Thrust:
			target, exists, err := law.Toward.In(m)
			if err != nil {
				return false, err
			}
			steers = true
			if exists && !targets[target] {
				targets[target] = true
				sc.AddTarget(scene.Vector(target))
			}
		}
	}
	return steers, nil
}

func sceneBody(b *world.Body, shapes *shapeCache) (scene.Body, error) {
	body, err := shapes.bodyOf(b.Shape())
	if err != nil {
		return body, err
	}
	traits := b.Traits()
	body.ID = b.ID()
	body.Name = traits.Name
	body.Group = traits.Group
	body.Center = scene.Vector(b.Pos())
	body.Dent = scene.Vector(vec.XYZ(1, 1, 1).Sub(b.Scale()))
	body.Mass = traits.Mass
	body.Fixed = traits.Fixed
	body.Hollow = traits.Sensor
	body.Fades = traits.Trail > 0 && !math.IsInf(traits.Trail, 1)
	if rotation := b.Rotation(); rotation != vec.NoRotation() || b.Turns() {
		body.Axes = axesOf(rotation.Matrix())
	}
	if traits.Color != "" {
		body.Color, _ = plots.ParseColor(traits.Color) // One that is unknown stays clear, and the picture chooses.
	}
	return body, nil
}

// addFreeBodyDiagrams adds one for each body that is not fixed.
func addFreeBodyDiagrams(sc *scene.Scene, m *world.World) error {
	free := slices.DeleteFunc(slices.Clone(m.Bodies()), (*world.Body).Fixed)
	diagrams, err := m.FreeBodyDiagrams(free)
	for i, diagram := range diagrams {
		for _, f := range diagram {
			sc.Forces = append(sc.Forces, scene.Force{Body: free[i].ID(), Name: f.Name, At: scene.Vector(f.Point), Vector: scene.Vector(f.Force)})
		}
	}
	sc.ForceNames = slices.Compact(xslices.Map(m.Forces(), (*world.Force).Name))
	return err
}

// addThreadedRope draws a rope over pulleys, and marks the ends and the pulleys that are points.
func addThreadedRope(sc *scene.Scene, m *world.World, rope world.Rope) {
	path, way := rope.Path(m)
	for _, piece := range breakAtSeams(m, path, 1) {
		if len(piece) > 1 {
			sc.AddThreadedRope(piece, way/rope.Length)
		}
	}
	if rope.A == nil {
		sc.AddAnchor(scene.Vector(path[0]))
	}
	if rope.B == nil {
		sc.AddAnchor(scene.Vector(path[len(path)-1]))
	}
	for _, pulley := range rope.Over {
		if pulley.Body == nil {
			sc.AddPin(scene.Vector(pulley.Point))
		}
	}
}

// addJoint draws an arm from each body to its end of the joint, if that is outside it.
// Between the ends is a slider's rail, or a pin if it turns.
func addJoint(sc *scene.Scene, m *world.World, joint world.Joint) {
	for _, arm := range [...]world.Ends{{A: joint.A, B: joint.A, AtB: joint.AtA}, {A: joint.B, B: joint.B, AtB: joint.AtB}} {
		if arm.A != nil && !encloses(arm.A, arm.AtB) {
			addRod(sc, m, arm)
		}
	}
	if joint.B == nil || joint.Kind == world.Slider {
		addRod(sc, m, joint.Ends)
	}
	if joint.Kind == world.Hinge || joint.Kind == world.Ball {
		sc.AddPin(scene.Vector(joint.At()))
	}
}

// encloses reports whether a point in a body's own coordinates is inside it, or too nearly so to see.
func encloses(b *world.Body, local vec.Vec3) bool {
	const nearly = 0.99
	return b.Shape().Distance(local.Scale(nearly)) <= 0
}

// crossesSeam reports whether the short way between two points leaves wrapped bounds, and returns that way.
func crossesSeam(m *world.World, from, to vec.Vec3) (offset vec.Vec3, crosses bool) {
	offset = m.Offset(from, to)
	return offset, offset.Dot(to.Sub(from)) < 0 || offset.Len2() < 0.999*to.Sub(from).Len2()
}

// addLink draws a link with add, in two halves if it crosses a periodic wall, and marks a fixed end.
func addLink(sc *scene.Scene, m *world.World, add func(from, to scene.Vector, length float64), ends world.Ends, length float64) {
	from, to := ends.A.ToWorld(ends.AtA), ends.Point
	if ends.B != nil {
		to = ends.B.ToWorld(ends.AtB)
	}
	if offset, crosses := crossesSeam(m, from, to); crosses {
		add(scene.Vector(from), scene.Vector(from.Add(offset)), length)
		from = to.Sub(offset)
	}
	add(scene.Vector(from), scene.Vector(to), length)
	if ends.B == nil {
		sc.AddAnchor(scene.Vector(to))
	}
}

func addRod(sc *scene.Scene, m *world.World, ends world.Ends) {
	addLink(sc, m, func(from, to scene.Vector, _ float64) { sc.AddRod(from, to) }, ends, 0)
}

// trailOf breaks a body's trail at the seams, and thins it to its share of the points when so many bodies have trails.
func trailOf(b *world.Body, trailed int) [][]scene.Vector {
	const maxInScene, minEach = 60_000, 16 // More would show nothing new, and fill an animation's temporary file.
	points, stride := b.Trail(), 1
	if len(points) < 2 {
		return nil
	}
	for len(points)/stride > max(maxInScene/trailed, minEach) {
		stride *= 2
	}
	return breakAtSeams(b.World(), points, stride)
}

// breakAtSeams cuts a line where it crosses periodic walls, and keeps one point in each stride.
func breakAtSeams(m *world.World, points []vec.Vec3, stride int) (pieces [][]scene.Vector) {
	wraps := m.Bounds().Mode == world.Wrap
	piece := make([]scene.Vector, 0, len(points)/stride+2)
	for i, point := range points {
		if previous := points[max(i-1, 0)]; wraps {
			if offset, crosses := crossesSeam(m, previous, point); crosses {
				pieces = append(pieces, append(piece, scene.Vector(previous.Add(offset))))
				piece = []scene.Vector{scene.Vector(point.Sub(offset))}
			}
		}
		if i%stride == 0 || i == len(points)-1 {
			piece = append(piece, scene.Vector(point))
		}
	}
	return append(pieces, piece)
}
