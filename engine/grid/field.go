package grid

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine"
)

// Field is a bounded grid of amounts that spread and fade. Between cells it has real coordinates, in which the
// centre of cell (x, y) is the point (x, y). What crosses a dead edge is lost.
type Field struct {
	*Grid
	rule diffusionRule
}

// diffusionRule is the rule of a Field.
type diffusionRule struct {
	rows
	diffusion, evaporation float64
	zeroRow                []float64 // the row beyond a dead edge
}

// NewField is an empty field, in which nothing spreads or fades until that is set.
func NewField(shape Shape) (*Field, error) {
	if !shape.Bounded() || shape.Height == 0 {
		return nil, errors.New("a field needs a width and a height")
	}
	if shape.checkNumberLimit() != nil || max(shape.Width, shape.Height) > MaxSide {
		return nil, fmt.Errorf("a field of %v is too large: the most is %d cells, and %d on a side", shape, MaxNumbers, MaxSide)
	}
	f := &Field{rule: diffusionRule{zeroRow: make([]float64, shape.Width)}}
	var err error
	f.Grid, err = New(shape, Law{Rule: &f.rule})
	if err != nil {
		return nil, err
	}
	f.rule.pool = f.Model
	return f, nil
}

// Diffusion is the fraction of its amount that a cell shares among its eight neighbours each frame.
func (f *Field) Diffusion() float64 { return f.rule.diffusion }

// SetDiffusion sets Diffusion.
func (f *Field) SetDiffusion(fraction float64) error {
	return f.setFraction("diffusion", &f.rule.diffusion, fraction)
}

// Evaporation is the fraction of its amount that a cell then loses.
func (f *Field) Evaporation() float64 { return f.rule.evaporation }

// SetEvaporation sets Evaporation.
func (f *Field) SetEvaporation(fraction float64) error {
	return f.setFraction("evaporation", &f.rule.evaporation, fraction)
}

func (f *Field) setFraction(name string, setting *float64, fraction float64) error {
	if !(fraction >= 0 && fraction <= 1) {
		return fmt.Errorf("%s must be a fraction from 0 to 1, not %g", name, fraction)
	}
	engine.Set(f.Model, setting, fraction)
	return nil
}

// Apply implements Rule.
func (r *diffusionRule) Apply(cursor *Cursor) error {
	r.runParallel(cursor, r)
	return nil
}

// Do works on whole rows, which lets each column of three serve the cells on both sides of it.
//
//	u′ = (1 − evaporation)·((1 − diffusion)·u + diffusion/8·Σ neighbours)
func (r *diffusionRule) Do(_, block int) {
	kept, shared := (1-r.evaporation)*(1-r.diffusion), (1-r.evaporation)*r.diffusion/8
	for y, bottom := r.span(block); y <= bottom; y++ {
		above, here, below, next := r.at(y-1, r.zeroRow), r.from.row(y), r.at(y+1, r.zeroRow), r.to.row(y)
		ends := func(i int) float64 { return shared*above[i] + shared*below[i] }
		column := func(i int) float64 { return ends(i) + shared*here[i] }
		var left, beyond float64
		if r.from.Edges == Wrap {
			left, beyond = column(len(here)-1), column(0)
		}
		for i := range next {
			right := beyond
			if i+1 < len(next) {
				right = column(i + 1)
			}
			next[i] = kept*here[i] + ends(i) + (left + right)
			left = column(i)
		}
	}
}

// Add shares an amount among the four cells nearest a point, by the weights of Sample. None of it is lost,
// so between dead edges the point must lie on a cell.
func (f *Field) Add(x, y, amount float64) error {
	shape := f.Shape()
	if width, height := float64(shape.Width), float64(shape.Height); shape.Edges == Dead {
		if !(x >= 0.5 && x <= width+0.5 && y >= 0.5 && y <= height+0.5) {
			return fmt.Errorf("the point (%g, %g) is outside the field, where x runs from 0.5 to %g and y from 0.5 to %g",
				x, y, width+0.5, height+0.5)
		}
		x, y = min(max(x, 1), width), min(max(y, 1), height)
	}
	if err := f.BeforeChange(); err != nil {
		return err
	}
	for _, c := range f.corners(x, y) {
		if x, y, exists := shape.locate(c.x, c.y); exists {
			total := f.cells.get(x, y) + c.weight*amount
			if err := checkFinite(x, y, total); err != nil {
				return err
			}
			if err := put(&f.cells, x, y, total); err != nil {
				return err
			}
		}
	}
	return nil
}
