package grid

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/numeric"
)

func (a *automaton) Kind() string {
	if _, isField := a.law.Rule.(*diffusionRule); isField {
		return "a field"
	}
	return "a grid"
}

func (a *automaton) Stores(setting any) bool { return setting == &a.law }

func (a *automaton) Outline(o *engine.Outline) {
	shape := a.cells.shape()
	text := shape.String()
	if shape.Bounded() && shape.Edges == Dead {
		text += " with dead edges"
	}
	o.List("dimensions", text)
}

func (a *automaton) DescribeStart(start *checkpoint.Start) {
	start.Add("the grid", a.exchangeLaw)
	sum := crc32.NewIEEE()
	var cell []byte
	a.start.each(func(x, y int, value float64) {
		cell = cell[:0]
		for _, word := range [...]uint64{uint64(x), uint64(y), math.Float64bits(value)} {
			cell = binary.LittleEndian.AppendUint64(cell, word)
		}
		sum.Write(cell)
	})
	// A script that restores need not fill its grid first.
	if cell != nil {
		start.Add("the starting pattern", func(r *checkpoint.Record) { r.Append("").Bytes("crc32", new(sum.Sum(nil))) })
	}
}

func (a *automaton) exchangeLaw(r *checkpoint.Record) {
	shape := a.cells.shape()
	engine.ExchangeSetting(a.Model, r, &a.law, func(law *Law) {
		if !r.Restoring() && law.States() == 0 && law.Rule != engine.Original(a.Model, &a.law).Rule {
			r.Fail(errors.New("a callback has given the grid another function as its rule, which a checkpoint cannot hold; " +
				"keep one function, and let it choose what to do by a value in the grid's data"))
		}
		law.exchange(r.Child("law"))
		r.Require(law.checkShape(shape) == nil, "law")
	})
	if rule, isField := a.law.Rule.(*diffusionRule); isField {
		for name, setting := range map[string]*float64{"diffusion": &rule.diffusion, "evaporation": &rule.evaporation} {
			engine.ExchangeSetting(a.Model, r, setting, func(fraction *float64) {
				r.Number(name, fraction)
				r.Require(*fraction >= 0 && *fraction <= 1, name)
			})
		}
	}
}

func (a *automaton) Exchange(r *checkpoint.Record) {
	a.exchangeLaw(r)
	shape := a.cells.shape()
	exchange := func(r *checkpoint.Record, cells *store) {
		if r.Restoring() {
			*cells = restoreCells(r, shape)
		} else {
			saveCells(r, *cells)
		}
	}
	checkpoint.Staged(r, &a.cells, func(cells *store) { exchange(r.Child("cells"), cells) })
	checkpoint.Staged(r, &a.history, func(h *history) { checkpoint.List(r, "history", &h.rows, exchange) })
}

func (l *Law) exchange(r *checkpoint.Record) {
	checkpoint.Choice(r, "update", &l.Update, "synchronous", "random")
	checkpoint.Choice(r, "neighborhood", &l.Neighborhood, "moore", "von_neumann", "hexagonal", "row")
	notation := Law{Rule: l.Rule}.Notation()
	r.Text("rule", &notation)
	switch {
	case !r.Restoring():
	case notation != "":
		named, err := parseName(notation)
		r.Require(err == nil, "rule")
		if err == nil {
			l.Rule = named.Rule
		}
	case l.States() != 0:
		r.Fail(errors.New("the checkpoint is of another model: its rule is a function; give this grid that function as its rule first"))
	}
}

func saveCells(r *checkpoint.Record, cells store) {
	switch cells := cells.(type) {
	case *denseNumbers:
		r.Series("numbers", &cells.values)
	case *denseBits:
		bits := make([]byte, (cells.Width*cells.Height+7)/8)
		cells.each(func(x, y int, _ float64) {
			i := (y-1)*cells.Width + x - 1
			bits[i/8] |= 1 << (i % 8)
		})
		r.Bytes("bits", &bits)
	default:
		var live []float64
		cells.each(func(x, y int, value float64) { live = append(live, float64(x), float64(y), value) })
		r.Series("live", &live)
	}
}

// restoreCells is nil after a failure. It allocates only for cells that the file really holds.
func restoreCells(r *checkpoint.Record, shape Shape) store {
	var numbers, live []float64
	var bits []byte
	r.Series("numbers", &numbers)
	r.Series("live", &live)
	r.Bytes("bits", &bits)
	area := shape.Width * shape.Height
	r.Require(len(numbers) == area || len(bits) == (area+7)/8, "cells")
	r.Require(len(live)%3 == 0 && numeric.FirstNotFinite(numbers) < 0 && numeric.FirstNotFinite(live) < 0, "cells")
	if r.Err() != nil {
		return nil
	}
	if shape.Bounded() && len(numbers) == area {
		return &denseNumbers{shape, numbers}
	}
	var cells store = newBits(shape)
	for i := range area {
		if bits[i/8]>>(i%8)&1 != 0 {
			cells.set(i%shape.Width+1, i/shape.Width+1, 1)
		}
	}
	for cell := range slices.Chunk(live, 3) {
		const wholeNumbers = 1 << 53
		r.Require(!shape.Bounded() && max(math.Abs(cell[0]), math.Abs(cell[1])) < wholeNumbers, "live")
		if r.Err() == nil {
			r.Fail(put(&cells, int(cell[0]), int(cell[1]), cell[2]))
		}
	}
	return cells
}
