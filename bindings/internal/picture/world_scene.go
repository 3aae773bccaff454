package picture

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/shape"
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
		Bodies: make([]scene.Body, len(m.Bodies())),
	}
	for _, plane := range m.Planes() {
		sc.Planes = append(sc.Planes, scene.Plane{Point: scene.Vector(plane.Def().Point), Normal: scene.Vector(plane.Def().Normal)})
	}
	steers := false
	for _, force := range m.Forces() {
		switch law := force.Def().(type) {
		case world.Spring:
			kind := scene.Spring
			if law.Slack {
				kind = scene.Rope
			}
			sc.Links = appendLink(sc.Links, m, kind, law.Ends, law.Length)
		case world.Rod:
			sc.Links = appendLink(sc.Links, m, scene.Rod, law.Ends, law.Length)
		case world.Rope:
			sc.Links = appendLink(sc.Links, m, scene.Rope, law.Ends, law.Length)
		case world.Joint:
			addJoint(&sc, m, law)
		case world.Thrust:
			target, exists, err := law.Toward.In(m)
			if err != nil {
				return sc, err
			}
			steers = true
			if exists && !slices.Contains(sc.Targets, scene.Vector(target)) {
				sc.Targets = append(sc.Targets, scene.Vector(target))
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
		*body = sceneBody(b)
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

func sceneBody(b *world.Body) scene.Body {
	traits := b.Traits()
	body := scene.Body{
		ID: b.ID(), Name: traits.Name, Group: traits.Group, Center: scene.Vector(b.Pos()),
		Radius: traits.Radius, Size: scene.Vector(traits.Size), Dent: scene.Vector(vec.XYZ(1, 1, 1).Sub(b.Scale())),
		Mass: traits.Mass, Fixed: traits.Fixed, Hollow: traits.Sensor, Fades: traits.Trail > 0 && !math.IsInf(traits.Trail, 1),
	}
	switch b.Shape().Kind() {
	case shape.Box:
		body.Shape = scene.Box
	case shape.Capsule:
		body.Shape, body.Size.Y = scene.Capsule, traits.Length
	case shape.Sphere:
		body.Shape = scene.Sphere
	}
	if rotation := b.Rotation(); rotation != vec.NoRotation() || b.Turns() {
		axes := rotation.Matrix()
		body.Axes = [3]scene.Vector{scene.Vector(axes.X), scene.Vector(axes.Y), scene.Vector(axes.Z)}
	}
	if traits.Color != "" {
		body.Color, _ = plots.ParseColor(traits.Color) // One that is unknown stays clear, and the picture chooses.
	}
	return body
}

// addJoint draws an arm from each body to its end of the joint, if that is outside it.
// Between the ends is a slider's rail, or a pin if it turns.
func addJoint(sc *scene.Scene, m *world.World, joint world.Joint) {
	for _, arm := range [...]world.Ends{{A: joint.A, B: joint.A, AtB: joint.AtA}, {A: joint.B, B: joint.B, AtB: joint.AtB}} {
		if arm.A != nil && !encloses(arm.A, arm.AtB) {
			sc.Links = appendLink(sc.Links, m, scene.Rod, arm, 0)
		}
	}
	if joint.B == nil || joint.Kind == world.Slider {
		sc.Links = appendLink(sc.Links, m, scene.Rod, joint.Ends, 0)
	}
	if joint.Kind == world.Hinge || joint.Kind == world.Ball {
		sc.Pins = append(sc.Pins, scene.Vector(joint.At()))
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

// appendLink adds a link, in two halves if it crosses a seam.
func appendLink(links []scene.Link, m *world.World, kind scene.LinkKind, ends world.Ends, length float64) []scene.Link {
	from, to := ends.A.ToWorld(ends.AtA), ends.Point
	if ends.B != nil {
		to = ends.B.ToWorld(ends.AtB)
	}
	if offset, crosses := crossesSeam(m, from, to); crosses {
		links = append(links, scene.Link{Kind: kind, From: scene.Vector(from), To: scene.Vector(from.Add(offset)), Length: length})
		from = to.Sub(offset)
	}
	return append(links, scene.Link{Kind: kind, From: scene.Vector(from), To: scene.Vector(to), Length: length, Anchored: ends.B == nil})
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
