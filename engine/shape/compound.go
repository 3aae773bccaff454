package shape

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// mostParts is the most that a compound has. A contact takes time in proportion to the product of two shapes' parts.
const mostParts = 256

func newCompound(parts []Part, flat bool) (Shape, error) {
	if len(parts) == 0 || len(parts) > mostParts {
		return Shape{}, fmt.Errorf("parts must list from 1 to %d shapes, not %d", mostParts, len(parts))
	}
	var mass massProperties
	placed := make([]Piece, len(parts))
	for i, part := range parts {
		var err error
		placed[i], err = part.place(flat)
		if err == nil && (part.Mass > 0) != (parts[0].Mass > 0) {
			err = errors.New("give every part a mass, or none")
		}
		if err != nil {
			return Shape{}, fmt.Errorf("part %d: %w", i+1, err)
		}
		placed[i].Share = cmp.Or(part.Mass, placed[i].volume())
		mass.addPart(&placed[i], placed[0].Pos, placed[i].Share)
	}
	s := Shape{kind: Compound, flat: flat, detail: mass.finish(placed[0].Pos, flat)}
	s.thickness = math.Inf(1)
	for _, part := range placed {
		part.Pos = part.Pos.Sub(s.centre)
		part.Share /= mass.mass
		s.parts = append(s.parts, part)
		s.thickness = min(s.thickness, part.Thickness())
		if part.Pieces() == nil {
			s.pieces = append(s.pieces, part)
		}
		for _, piece := range part.Pieces() {
			s.pieces = append(s.pieces, Piece{Shape: piece.Shape, Pos: part.Pos.Add(part.Axes.Apply(piece.Pos)), Axes: part.Axes})
		}
	}
	s.bound()
	return s, nil
}

func (p Part) place(flat bool) (Piece, error) {
	rotation := cmp.Or(p.Rotation, vec.NoRotation())
	switch {
	case p.Parts != nil:
		return Piece{}, errors.New("it has parts of its own; list them all together")
	case p.Def == Def{}:
		return Piece{}, errors.New("it has no shape; give it a radius, a size, a capsule, a cylinder, a polygon or a hull")
	case !p.Pos.Finite() || !rotation.V.Finite() || p.Mass != 0 && !positive(p.Mass):
		return Piece{}, fmt.Errorf("its pos, rotation and mass must be finite and the mass above 0, but it has pos = %v and mass = %g", p.Pos, p.Mass)
	case flat && (p.Pos.Z != 0 || rotation.V.X != 0 || rotation.V.Y != 0):
		return Piece{}, errors.New("in a world with dims = 2 it must lie in the x-y plane, and be turned about z")
	}
	built, err := p.Build(flat)
	axes := rotation.Matrix()
	return Piece{Shape: built, Pos: p.Pos.Add(axes.Apply(built.Centre())), Axes: axes}, err
}
