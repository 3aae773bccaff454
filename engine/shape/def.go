package shape

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// Def describes a shape as a user gives it. The zero value is a point.
type Def struct {
	Radius   float64  // of a sphere, a capsule or a cylinder
	Length   float64  // of a cylinder or of a capsule's straight part, along its own y axis
	FlatEnds bool     // makes a capsule a cylinder
	Size     vec.Vec3 // the sides of a box

	// These are pointers so that Defs can be compared. What they point to must not change.
	Polygon, Hull *[]vec.Vec3
	Parts         *[]Part
}

// Part is one shape of a compound.
type Part struct {
	Def
	Pos      vec.Vec3
	Rotation vec.Rotation // may be left zero
	Mass     float64      // only the ratios matter; if all are 0, the parts have one density
}

// Build makes the shape, or says why there is none. flat is for a world of two dimensions.
func (d Def) Build(flat bool) (Shape, error) {
	if err := d.checkOneShape(); err != nil {
		return Shape{}, err
	}
	switch {
	case d.Parts != nil:
		return newCompound(*d.Parts, flat)
	case d.Polygon != nil:
		return newPolygon(*d.Polygon, flat)
	case d.Hull != nil:
		return newHull(*d.Hull, flat)
	case d.Size != vec.Vec3{}:
		return newBox(d.Size, flat)
	case d.FlatEnds:
		return newCylinder(d.Radius, d.Length, flat)
	case d.Length != 0:
		return newCapsule(d.Radius, d.Length, flat)
	case d.Radius != 0:
		return newSphere(d.Radius, flat)
	}
	return Shape{}, nil
}

func (d Def) checkOneShape() error {
	isRound, isBox := d.Radius != 0 || d.Length != 0, d.Size != vec.Vec3{}
	if isRound && isBox {
		return fmt.Errorf("a body is a sphere, with a radius, or a box, with a size, but this one has radius %g and size %v", d.Radius, d.Size)
	}
	if d.Polygon == nil && d.Hull == nil && d.Parts == nil {
		return nil
	}
	var given []string
	for name, has := range map[string]bool{"a radius": isRound, "a size": isBox, "a polygon": d.Polygon != nil, "a hull": d.Hull != nil, "parts": d.Parts != nil} {
		if has {
			given = append(given, name)
		}
	}
	slices.Sort(given)
	if len(given) > 1 {
		return errors.New("a body has one shape, but this one has " + strings.Join(given, " and ") + "; to join shapes, list them in parts")
	}
	return nil
}

// Exchange saves or restores the description as some of a record's fields.
func (d *Def) Exchange(r *checkpoint.Record) {
	r.Number("radius", &d.Radius)
	r.Number("length", &d.Length)
	r.Bool("flat_ends", &d.FlatEnds)
	r.Vec("size", &d.Size)
	checkpoint.Optional(r, "polygon", &d.Polygon, exchangeCorners)
	checkpoint.Optional(r, "hull", &d.Hull, exchangeCorners)
	checkpoint.Optional(r, "compound", &d.Parts, func(r *checkpoint.Record, parts *[]Part) {
		checkpoint.List(r, "parts", parts, func(r *checkpoint.Record, p *Part) {
			p.Exchange(r)
			r.Vec("pos", &p.Pos)
			r.Number("rotation_w", &p.Rotation.W)
			r.Vec("rotation_v", &p.Rotation.V)
			r.Number("mass", &p.Mass)
		})
	})
}

func exchangeCorners(r *checkpoint.Record, corners *[]vec.Vec3) {
	checkpoint.List(r, "corners", corners, func(r *checkpoint.Record, corner *vec.Vec3) { r.Vec("at", corner) })
}
