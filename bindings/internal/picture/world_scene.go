package picture

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

func sceneOf(m *world.World, velocities, headings bool) (sc scene.Scene, err error) {
	bounds := m.Bounds()
	if m.Dims() == 2 {
		bounds.Min.Z, bounds.Max.Z = 0, 0
	}
	sc = scene.Scene{
		Min: scene.Vector(bounds.Min), Max: scene.Vector(bounds.Max), Wraps: bounds.Mode == world.Wrap, Down: scene.Vector(m.Gravity()),
		Bodies: make([]scene.Body, len(m.Bodies())), Primitives: make([]scene.Primitive, 0, len(m.Forces())),
	}
	for _, plane := range m.Planes() {
		sc.Planes = append(sc.Planes, scene.Plane{Point: scene.Vector(plane.Def().Point), Normal: scene.Vector(plane.Def().Normal)})
	}
	steers := false
	targets := map[vec.Vec3]bool{}
	for _, force := range m.Forces() {
		switch law := force.Def().(type) {
		case world.Spring:
			add := sc.AddSpring
			if law.Slack {
				add = sc.AddRope
			}
			addLink(&sc, m, add, law.Ends, law.Length)
		case world.Rod:
			addRod(&sc, m, law.Ends)
		case world.Rope:
			addLink(&sc, m, sc.AddRope, law.Ends, law.Length)
		case world.Joint:
			addJoint(&sc, m, law)
		case world.Thrust:
			target, exists, err := law.Toward.In(m)
			if err != nil {
				return sc, err
			}
			steers = true
			if exists && !targets[target] {
				targets[target] = true
				sc.AddTarget(scene.Vector(target))
			}
		}
	}
	trailed := 0
	for _, b := range m.Bodies() {
		if b.Traits().Trail != 0 {
			trailed++
		}
	}
	for i, b := range m.Bodies() {
		body := &sc.Bodies[i]
		*body, err = sceneBody(b)
		if err != nil {
			return sc, err
		}
		body.Trail = trailOf(b, trailed)
		if velocities {
			body.Velocity = scene.Vector(b.Vel())
		}
		if headings {
			body.Heading = scene.Vector(b.Vel())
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

func sceneBody(b *world.Body) (scene.Body, error) {
	kind, err := scene.ParseShape(b.Shape().Kind().String())
	if err != nil {
		return scene.Body{}, err
	}
	traits := b.Traits()
	body := scene.Body{
		Shape: kind, ID: b.ID(), Name: traits.Name, Group: traits.Group, Center: scene.Vector(b.Pos()),
		Radius: traits.Radius, Size: scene.Vector(traits.Size), Dent: scene.Vector(vec.XYZ(1, 1, 1).Sub(b.Scale())),
		Mass: traits.Mass, Fixed: traits.Fixed, Hollow: traits.Sensor, Fades: traits.Trail > 0 && !math.IsInf(traits.Trail, 1),
	}
	if traits.Length > 0 {
		body.Size.Y = traits.Length
	}
	if rotation := b.Rotation(); rotation != vec.NoRotation() || b.Turns() {
		axes := rotation.Matrix()
		body.Axes = [3]scene.Vector{scene.Vector(axes.X), scene.Vector(axes.Y), scene.Vector(axes.Z)}
	}
	if traits.Color != "" {
		body.Color, _ = plots.ParseColor(traits.Color) // One that is unknown stays clear, and the picture chooses.
	}
	return body, nil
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
func trailOf(b *world.Body, trailed int) (pieces [][]scene.Vector) {
	const maxInScene, minEach = 60_000, 16 // More would show nothing new, and fill an animation's temporary file.
	points, stride := b.Trail(), 1
	if len(points) < 2 {
		return nil
	}
	for len(points)/stride > max(maxInScene/trailed, minEach) {
		stride *= 2
	}
	wraps := b.World().Bounds().Mode == world.Wrap
	piece := make([]scene.Vector, 0, len(points)/stride+2)
	for i, point := range points {
		if previous := points[max(i-1, 0)]; wraps {
			if offset, crosses := crossesSeam(b.World(), previous, point); crosses {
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
