package grid

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/grid/internal/packed"
	"github.com/simsh/simsh/engine/grid/pattern"
)

// These keep what a short file can ask of an unbounded grid to a few hundred megabytes.
const (
	maxTiles     = 1 << 18
	maxScattered = 1 << 22
)

// Keep says which of a grid's settings a file may not change.
type Keep struct{ Rule, Neighborhood, Size, Edges bool }

// Load replaces the cells with a pattern's, and takes the file's rule and shape apart from what is kept.
// A file that names no rule means Life. The cells go where the file says, as in Golly: (0, 0) is the middle of
// a bounded grid. If it does not say, they start at (1, 1) of an unbounded grid, and are centred in a bounded one.
// After an error nothing has changed.
func (g *Grid) Load(p *pattern.Pattern, keep Keep) error {
	shape, law, err := g.settingsFor(p, keep)
	if err != nil {
		return fmt.Errorf("line %d: %w", p.RuleLine, err)
	}
	if err := cmp.Or(g.checkMutable(), law.checkShape(shape), checkStates(p, law, keep)); err != nil {
		return err
	}
	var cells store = newBits(shape)
	x, y := placement(p, shape)
	if err := paste(&cells, p, x, y); err != nil {
		return err
	}
	g.cells = cells
	g.history = history{}
	engine.Set(g.Model, &g.law, law)
	return nil
}

func (g *Grid) settingsFor(p *pattern.Pattern, keep Keep) (Shape, Law, error) {
	shape, law := g.Shape(), g.law
	name, suffix, _ := strings.Cut(cmp.Or(p.Rule, "B3/S23"), ":")
	if !keep.Rule {
		named, err := parseName(name)
		if err != nil {
			return shape, law, err
		}
		law.Rule = named.Rule
		if !keep.Neighborhood {
			law.Neighborhood = named.Neighborhood
		}
	}
	_, oneRow := law.Rule.(Wolfram)
	if oneRow && p.Bottom > p.Top {
		return shape, law, fmt.Errorf("the rule %s is for one row, but the pattern has %d", law.Notation(), p.Bottom-p.Top+1)
	}
	if keep.Size && keep.Edges {
		return shape, law, nil
	}
	named, err := parseShape(suffix, oneRow || law.Neighborhood == Row)
	if !keep.Size {
		shape.Width, shape.Height = named.Width, named.Height
	}
	if !keep.Edges && named.Bounded() {
		shape.Edges = named.Edges
	}
	if !shape.Bounded() && law.Neighborhood == Row {
		shape.Height = 1
	}
	return shape, law, err
}

// checkStates lets any state through if neither the file nor the script has chosen a rule, for one may be chosen later.
func checkStates(p *pattern.Pattern, law Law, keep Keep) error {
	if states := law.States(); states > 0 && p.Highest >= states && (keep.Rule || p.Rule != "") {
		return fmt.Errorf("line %d: a cell is in state %d, but the rule %s has only the states 0 to %d",
			p.HighestLine, p.Highest, law.Notation(), states-1)
	}
	return nil
}

// origin is the cell that files call (0, 0).
func (s Shape) origin() (x, y int) {
	if s.Bounded() {
		return s.Width/2 + 1, s.Height/2 + 1
	}
	return 0, s.Height
}

// placement is where Load puts a pattern's corner. On a bounded grid, cells that would not fit there are centred.
func placement(p *pattern.Pattern, shape Shape) (x, y int) {
	x, y = shape.origin()
	switch {
	case p.Placed:
		x, y = x+p.X, y+p.Y
	case shape.Bounded():
		x, y = x-p.Width/2, y-p.Height/2
	default:
		return 1, 1
	}
	live := liveBox(p, x, y)
	fits := shape.contains(live.Left, live.Top) && shape.contains(live.Right, live.Bottom)
	if shape.Height > 0 && (!fits || !p.Placed && p.Width == 0) {
		middleX, middleY := shape.origin()
		return x + middleX - live.Width()/2 - live.Left, y + middleY - live.Height()/2 - live.Top
	}
	return x, y
}

// liveBox holds a pattern's cells when its corner is at (x, y).
func liveBox(p *pattern.Pattern, x, y int) Box {
	return Box{p.Left - p.X + x, p.Top - p.Y + y, p.Right - p.X + x, p.Bottom - p.Y + y}
}

// Place adds a pattern's live cells with its top left corner at (x, y). They wrap round if the edges do.
// After an error nothing has changed.
func (g *Grid) Place(p *pattern.Pattern, x, y int) error {
	if err := cmp.Or(g.checkMutable(), g.Shape().check(x, y), checkStates(p, g.law, Keep{})); err != nil {
		return err
	}
	return paste(&g.cells, p, x, y)
}

// Add is Place where the pattern says, as for Load, and otherwise at (1, 1).
func (g *Grid) Add(p *pattern.Pattern) error {
	if !p.Placed || p.Cells == 0 {
		return g.Place(p, 1, 1)
	}
	if err := cmp.Or(g.checkMutable(), checkStates(p, g.law, Keep{})); err != nil {
		return err
	}
	x, y := placement(p, g.Shape())
	return paste(&g.cells, p, x, y)
}

func paste(cells *store, p *pattern.Pattern, x, y int) error {
	shape := (*cells).shape()
	_, scattered := (*cells).(*sparseNumbers)
	if err := checkRoom(p, shape, liveBox(p, x, y), scattered || p.Highest > 1); err != nil {
		return err
	}
	if p.Highest > 1 {
		if err := convertToNumbers(cells); err != nil {
			return err
		}
	}
	p.Each(func(run pattern.Run) {
		for i := range run.Length {
			x, y, _ := shape.locate(run.X+i-p.X+x, run.Y-p.Y+y)
			(*cells).set(x, y, float64(run.State))
		}
	})
	return nil
}

func checkRoom(p *pattern.Pattern, shape Shape, live Box, asNumbers bool) error {
	switch {
	case p.Cells == 0:
		return nil
	case shape.Bounded() && (live.Width() > shape.Width || live.Height() > shape.Height):
		return fmt.Errorf("the pattern is %d × %d, too large for a grid of %v; give a larger size, or none", live.Width(), live.Height(), shape)
	case shape.Bounded() && shape.Edges == Wrap:
		return nil
	}
	if err := cmp.Or(shape.check(live.Left, live.Top), shape.check(live.Right, live.Bottom)); err != nil {
		return fmt.Errorf("the pattern does not fit there: %w", err)
	}
	if !shape.Bounded() && (asNumbers && p.Cells > maxScattered || !asNumbers && coversTooMuch(p)) {
		return errors.New("the pattern is too large: its cells would take more memory than an unbounded grid is allowed")
	}
	return nil
}

func coversTooMuch(p *pattern.Pattern) bool {
	if p.Cells <= maxTiles {
		return false
	}
	tiles := map[packed.TileKey]bool{}
	p.Each(func(run pattern.Run) {
		for x := run.X; x < run.X+run.Length && len(tiles) <= maxTiles; x += packed.TileWidth {
			tiles[packed.TileOf(x, run.Y)] = true
		}
	})
	return len(tiles) > maxTiles
}
