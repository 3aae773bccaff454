package grid

import (
	"errors"
	"fmt"
	"io"

	"github.com/simsh/simsh/engine/grid/pattern"
)

// Export writes the grid as RLE, which Load reads back to the same cells, rule and shape, and which runs the same in Golly.
func (g *Grid) Export(file io.Writer) error {
	if err := g.checkRLEStates(); err != nil {
		return err
	}
	if err := g.checkPortable(); err != nil {
		return fmt.Errorf("this grid would not run the same from a pattern file: %w; give { rule = false } to write only the cells, "+
			"or use save() for a checkpoint", err)
	}
	_, oneRow := g.law.Rule.(Wolfram)
	return g.writeRLE(file, g.law.Notation()+g.Shape().suffix(oneRow))
}

// ExportCells writes the cells as RLE that names no rule or shape.
func (g *Grid) ExportCells(file io.Writer) error {
	if err := g.checkRLEStates(); err != nil {
		return err
	}
	return g.writeRLE(file, "")
}

func (g *Grid) checkRLEStates() (err error) {
	g.Each(func(x, y int, value float64) {
		if err == nil && !isState(value, maxStates) {
			err = fmt.Errorf("cell (%d, %d) holds %.14g, but RLE holds only whole numbers from 0 to %d", x, y, value, pattern.MaxState)
		}
	})
	return err
}

// checkPortable says why Golly would run the grid differently, or not at all.
func (g *Grid) checkPortable() (err error) {
	switch g.law.Rule.(type) {
	case Totalistic, Wolfram:
	case *diffusionRule:
		return errors.New("RLE has no rule for a field, so Golly would run it as Life")
	default:
		return errors.New("its rule is a function, which RLE cannot hold, so Golly would run it as Life")
	}
	if g.law.fillsEmptySpace() {
		return fmt.Errorf("the rule %s brings empty space to life, and Golly alters or refuses such a rule", g.law.Notation())
	}
	if g.law.Update == Random {
		return errors.New("its cells change in random order, and in Golly they all change together")
	}
	g.Each(func(x, y int, value float64) {
		if err == nil && !isState(value, g.law.States()) {
			err = fmt.Errorf("cell (%d, %d) is in state %g, which the rule %s lacks", x, y, value, g.law.Notation())
		}
	})
	return err
}

func (g *Grid) writeRLE(file io.Writer, rule string) error {
	originX, originY := g.Shape().origin()
	return pattern.WriteRLE(file, rule, func(visit func(pattern.Run)) {
		g.Each(func(x, y int, value float64) {
			visit(pattern.Run{X: x - originX, Y: y - originY, Length: 1, State: int(value)})
		})
	})
}
