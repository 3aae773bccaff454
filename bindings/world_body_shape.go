package bindings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// shapeSettings are the options that give a body or a part its shape and its mass.
type shapeSettings struct {
	traits       *bodyDefinition
	mass, radius *declare.Setting[float64]
	size         *declare.Setting[vec.Vec3]
	capsule      *declare.Setting[capsule]
	cylinder     *declare.Setting[cylinder]
}

// read is the given options as traits.
func (s *shapeSettings) read(given *declare.Given) (world.Traits, error) {
	t := s.traits.base
	err := s.readInto(&t, given)
	return t, err
}

// readInto applies the given options to some traits. A shape that is given replaces theirs whole.
// A body with parts gets the sum of their masses, or if only it has one they share that by volume.
func (s *shapeSettings) readInto(t *world.Traits, given *declare.Given) error {
	const radiusOutside = "a body has one shape, but this one has a radius and a %s; put the radius inside the %[1]s"
	earlier := t.Def
	t.Def = shape.Def{}
	s.traits.readInto(t, given)
	switch {
	case s.capsule.In(given) && s.cylinder.In(given):
		return declare.Errorf("a body has one shape, but this one has a capsule and a cylinder; to join shapes, list them in parts")
	case s.radius.In(given) && s.capsule.In(given):
		return declare.Errorf(radiusOutside, "capsule")
	case s.radius.In(given) && s.cylinder.In(given):
		return declare.Errorf(radiusOutside, "cylinder")
	case t.Parts == nil:
	case !s.mass.In(given):
		sumMasses(t)
	case slices.ContainsFunc(*t.Parts, func(p shape.Part) bool { return p.Mass > 0 }):
		return declare.Errorf("the parts' masses add up to the body's, so give a mass to the parts or to the body, not to both")
	}
	t.Def = cmp.Or(t.Def, earlier)
	return nil
}

func sumMasses(t *world.Traits) {
	t.Parts = new(slices.Clone(*t.Parts))
	t.Mass = 0
	for i := range *t.Parts {
		part := &(*t.Parts)[i]
		part.Mass = cmp.Or(part.Mass, world.DefaultBody().Mass)
		t.Mass += part.Mass
	}
}

// shapeField declares an option that put stores in the traits. As a field it replaces whatever shape the body had.
// A body's field is read by get, and that of an emitter's template by stored.
func shapeField[V any](d *bodyDefinition, name string, t declare.Type[V], doc string,
	get func(*world.Body) V, stored func(world.Traits) V, put func(*world.Traits, V),
) *declare.Setting[V] {
	reshaped := func(traits world.Traits, value V) world.Traits {
		traits.Def = shape.Def{}
		put(&traits, value)
		if traits.Parts != nil {
			sumMasses(&traits)
		}
		return traits
	}
	declare.Field(d.nested, name, t, doc,
		func(n nestedDef[world.Traits]) V { return stored(n.get()) },
		func(n nestedDef[world.Traits], value V) error { return n.set(reshaped(n.get(), value)) })
	option := declare.Field(d.class, name, t, doc, get, func(b *world.Body, value V) error { return b.SetTraits(reshaped(b.Traits(), value)) })
	include(d, option, put)
	return option
}

// listAt is the list that a pointer holds, if any.
func listAt[E any](list *[]E) []E {
	if list == nil {
		return nil
	}
	return *list
}

// capsule and cylinder are the shapes of those names, or the zero value for a body that is none.
type (
	capsule  struct{ radius, length float64 }
	cylinder capsule
)

func declareBarShape[T capsule | cylinder](w *Workbench, d *bodyDefinition, kind shape.Kind, className, doc, lengthDoc string) *declare.Setting[T] {
	class := declare.NewClass[T](w.registry, className, doc).
		ReadOnly("give the body a whole new " + kind.String()).
		Print(func(c T) string {
			return fmt.Sprintf("%s: radius %g, length %g", className, capsule(c).radius, capsule(c).length)
		})
	radius := declare.Getter(class, "radius", declare.Positive, "Its radius.", func(c T) float64 { return capsule(c).radius }).Unit("m").Required()
	length := declare.Getter(class, "length", declare.Positive, lengthDoc, func(c T) float64 { return capsule(c).length }).Unit("m").Required()
	anyForm := declare.OneOf(declare.TypeOf(class), declare.Map(declare.Options(radius, length), func(given *declare.Given) (T, error) {
		return T{radius.Of(given), length.Of(given)}, nil
	})).Described("a table such as { radius = 0.1, length = 1 }")
	stored := func(t world.Traits) T {
		if t.Length == 0 || t.FlatEnds != (kind == shape.Cylinder) {
			return T{}
		}
		return T{t.Radius, t.Length}
	}
	return shapeField(d, kind.String(), unlessZero(anyForm), fmt.Sprintf("Makes it a %v: see `%s`.", kind, className),
		func(b *world.Body) T { return stored(b.Traits()) }, stored,
		func(t *world.Traits, c T) {
			t.Radius, t.Length, t.FlatEnds = capsule(c).radius, capsule(c).length, kind == shape.Cylinder
		})
}

func declareShapes(w *Workbench, s *shapeSettings, rotation declare.Type[vec.Rotation]) {
	d := s.traits
	s.capsule = declareBarShape[capsule](w, d, shape.Capsule, "Capsule", "A cylinder along its body's own y axis, with round ends.",
		"The length of the straight part.")
	s.cylinder = declareBarShape[cylinder](w, d, shape.Cylinder, "Cylinder", "A cylinder along its body's own y axis, in a world with `dims = 3`.",
		"Its length.")

	const placing = " Positions are relative to the given `pos`. The body's `pos` then moves to its centre of mass, and positions read back relative to that."
	corners := declare.ListOf(vecType).Described("a list of vecs").Back(func(corners []vec.Vec3) any {
		if corners == nil {
			return nil
		}
		return declare.List(corners)
	})
	polygon := shapeField(d, "polygon", corners, "Makes it a polygon, in a world with `dims = 2`: up to 256 corners in order, concave or not."+placing,
		func(b *world.Body) []vec.Vec3 { return b.Shape().Corners() },
		func(t world.Traits) []vec.Vec3 { return listAt(t.Polygon) },
		func(t *world.Traits, corners []vec.Vec3) { t.Polygon = &corners }).Unit("m")
	hull := shapeField(d, "hull", corners, "Makes it the convex hull of some points, which may have up to 256 corners."+placing,
		func(b *world.Body) (corners []vec.Vec3) {
			if b.Shape().Kind() == shape.Hull {
				corners, _ = b.Shape().Outline()
			}
			return corners
		},
		func(t world.Traits) []vec.Vec3 { return listAt(t.Hull) },
		func(t *world.Traits, corners []vec.Vec3) { t.Hull = &corners }).Unit("m")

	pos := declare.Option("pos", vecType, "Where the part is.").Unit("m")
	turn := declare.Option("rotation", rotation, "How it is turned.")
	part := declare.Map(declare.Options(pos, turn, s.mass, s.radius, s.size, s.capsule, s.cylinder, polygon, hull),
		func(given *declare.Given) (shape.Part, error) {
			traits, err := s.read(given)
			return shape.Part{Def: traits.Def, Pos: pos.Of(given), Rotation: turn.Of(given), Mass: givenOr(s.mass, given, 0)}, err
		})
	parts := declare.ListOf(part).Described("a list such as { { pos = vec(1, 0), radius = 0.1, mass = 2 } }").Back(describeParts)
	shapeField(d, "parts", parts, "Makes it one rigid body of up to 256 shapes, each with a `pos`, a `rotation` and a `mass`. The masses add, "+
		"and are 1 kg unless given; if only the body has one, the parts share it by volume."+placing,
		partsOf, storedParts, func(t *world.Traits, parts []shape.Part) { t.Parts = &parts })
}

// partsOf measures them from the centre of mass, with their shares of the present mass.
func partsOf(b *world.Body) []shape.Part {
	if b.Traits().Parts == nil {
		return nil
	}
	parts := slices.Clone(*b.Traits().Parts)
	for i := range parts {
		parts[i].Pos = parts[i].Pos.Sub(b.Shape().Centre())
		parts[i].Mass = b.Mass() * b.Shape().Parts()[i].Share
	}
	return parts
}

// storedParts are as they were given. Those that share the body's mass by volume have none.
func storedParts(t world.Traits) []shape.Part { return listAt(t.Parts) }

func describeParts(parts []shape.Part) any {
	if parts == nil {
		return nil
	}
	list := make([]any, len(parts))
	for i, p := range parts {
		outline := declare.Named[any]{Name: "radius", Value: p.Radius}
		switch {
		case p.Polygon != nil:
			outline = declare.Named[any]{Name: "polygon", Value: declare.List(*p.Polygon)}
		case p.Hull != nil:
			outline = declare.Named[any]{Name: "hull", Value: declare.List(*p.Hull)}
		case p.Radius == 0:
			outline = declare.Named[any]{Name: "size", Value: p.Size}
		case p.FlatEnds:
			outline = declare.Named[any]{Name: "cylinder", Value: cylinder{p.Radius, p.Length}}
		case p.Length > 0:
			outline = declare.Named[any]{Name: "capsule", Value: capsule{p.Radius, p.Length}}
		}
		rotation := cmp.Or(p.Rotation, vec.NoRotation())
		record := declare.Record{{Name: "pos", Value: p.Pos}, {Name: "rotation", Value: rotation}}
		if p.Mass > 0 {
			record = append(record, declare.Named[any]{Name: "mass", Value: p.Mass})
		}
		list[i] = append(record, outline)
	}
	return list
}
