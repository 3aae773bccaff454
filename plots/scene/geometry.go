package scene

import (
	"math"
	"slices"
)

// Geometry is what a Plate, a Hull or a Compound has beside its Size, in the body's own coordinates.
// Like bodies share one, so it must not change.
type Geometry struct {
	// ID, from 1, tells it from the others in all the frames of a page.
	ID int
	// Vertices are a hull's, or a plate's outline, anticlockwise.
	Vertices []Vector
	// Faces are a hull's, or the convex pieces of a plate.
	Faces []Face
	// Parts are a compound's. Only their shapes and places count.
	Parts []Body
}

// Face is a convex polygon, whose Corners are indices of Vertices, anticlockwise from outside.
type Face struct {
	Normal  Vector
	Corners []int
}

// turned takes a direction from the body's own coordinates to the scene's.
func (b *Body) turned(v Vector) Vector {
	if b.Axes == [3]Vector{} {
		return v
	}
	return b.Axes[0].scale(v.X).add(b.Axes[1].scale(v.Y)).add(b.Axes[2].scale(v.Z))
}

// offsetOf is where a point of the body lies, from its centre.
func (b *Body) offsetOf(v Vector) Vector {
	return b.alongAxis(0, v.X).add(b.alongAxis(1, v.Y)).add(b.alongAxis(2, v.Z))
}

// vertices are those of the body's geometry, about a centre.
func (b *Body) vertices(at Vector) []Vector {
	placed := make([]Vector, len(b.Geometry.Vertices))
	for i, v := range b.Geometry.Vertices {
		placed[i] = at.add(b.offsetOf(v))
	}
	return placed
}

func (f Face) pick(vertices []Vector) []Vector {
	corners := make([]Vector, len(f.Corners), len(f.Corners)+1)
	for i, index := range f.Corners {
		corners[i] = vertices[index]
	}
	return corners
}

// parts are a compound's, as bodies of the scene that look like it. Any other body is its own one part.
func (b *Body) parts() []Body {
	if b.Shape != Compound {
		return []Body{*b}
	}
	parts := slices.Clone(b.Geometry.Parts)
	for i, own := range parts {
		parts[i] = Body{
			Shape: own.Shape, Radius: own.Radius, Size: own.Size, Geometry: own.Geometry, Center: b.Center.add(b.offsetOf(own.Center)),
			Dent: b.Dent, Mass: b.Mass, Color: b.Color, ID: b.ID, Group: b.Group, Fixed: b.Fixed, Hollow: b.Hollow,
		}
		for axis := range 3 {
			parts[i].Axes[axis] = b.turned(own.turned(unitAlong(axis)))
		}
	}
	return parts
}

// trimShafts cuts off the ends of cylinders and capsules that are buried in thicker parts.
// Parts are painted whole, so the bar of a dumbbell would otherwise show over its farther ball.
func trimShafts(parts []Body) {
	for i := range parts {
		shaft := &parts[i]
		if shaft.Shape != Cylinder && shaft.Shape != Capsule {
			continue
		}
		radius := max(shaft.Radius, shaft.Size.X/2)
		for j := range parts {
			other := &parts[j]
			if other.Shape == Sphere && other.Radius > radius {
				// The shaft's rim meets the ball deeper in than its axis does.
				other = &Body{Shape: Sphere, Center: other.Center, Radius: math.Sqrt(other.Radius*other.Radius - radius*radius)}
			}
			if i != j && other.support(shaft.alongAxis(0, 1)) > radius && !other.contains(shaft.Center) {
				shaft.trimEnds(other)
			}
		}
	}
}

func (b *Body) trimEnds(within *Body) {
	half := b.alongAxis(1, b.Size.Y/2)
	ends := [2]Vector{b.Center.sub(half), b.Center.add(half)}
	for i, end := range ends {
		ends[i] = within.trimInside([]Vector{b.Center, end})[1]
	}
	b.Size.Y *= ends[0].Distance(ends[1]) / (2 * half.length())
	b.Center = ends[0].lerp(ends[1], 0.5)
}

// rims are the corners of a prism that stands for a cylinder, at its low end and at its high one.
// The first of each lies along the body's own x.
func (b *Body) rims(at Vector, sides int) (low, high []Vector) {
	half := b.alongAxis(1, b.Size.Y/2)
	for i := range sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		middle := at.add(b.offsetOf(Vector{X: cos, Z: sin}.scale(b.Size.X / 2)))
		low = append(low, middle.sub(half))
		high = append(high, middle.add(half))
	}
	return low, high
}
