package agent

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// edgeTolerance is how far outside its region a point still counts as on the edge, as a share of the region.
// A body at a wall is beyond it by round-off.
const edgeTolerance = 1e-9

// Region is a rectangle of the x-y plane.
type Region struct{ Min, Max vec.Vec3 }

func (r Region) hasArea() bool {
	sides := r.Max.Sub(r.Min)
	return sides.Finite() && sides.X > 0 && sides.Y > 0
}

// Patches lays the cells of a grid over a region of a world, with the first row at the top. It ignores z.
type Patches struct {
	world  *world.World
	grid   *grid.Grid
	region *Region // nil for the world's bounds, whatever they are at the time
}

// NewPatches covers a region, or with nil the world's bounds.
func NewPatches(w *world.World, g *grid.Grid, region *Region) (*Patches, error) {
	p := &Patches{w, g, region}
	if region == nil {
		return p, nil
	}
	if !region.hasArea() {
		return nil, fmt.Errorf("min must be below max in both x and y, but min is %v and max is %v", region.Min, region.Max)
	}
	_, err := p.Region()
	return p, err
}

// Region is what the cells cover, or the reason why they cover nothing.
func (p *Patches) Region() (Region, error) {
	if !p.grid.Shape().Bounded() {
		return Region{}, errors.New("an unbounded grid cannot cover a region of a world; give it a width and a height")
	}
	if p.region != nil {
		return *p.region, nil
	}
	bounds := p.world.Bounds()
	if region := (Region{bounds.Min, bounds.Max}); region.hasArea() {
		return region, nil
	}
	return Region{}, errors.New("the cells have no place in the world, which has no bounds in x and y; " +
		"give it bounds, or attach with { min = vec(0, 0), max = vec(10, 10) }")
}

// axis is where a point lies along x or y.
type axis struct {
	offset   float64 // from the region's low side, in cells
	cells    float64
	cellSize float64
	periodic bool // the world wraps at the region's sides
	// closed says that the grid wraps but the world does not, so that the far side's cells are not next to the near side's.
	closed bool
}

func (a axis) inside() bool {
	return a.offset >= -edgeTolerance*a.cells && a.offset <= (1+edgeTolerance)*a.cells
}

// cell counts from 1 at the low side. A cell holds its own low side, and the last also its high side.
func (a axis) cell() int { return int(min(max(math.Floor(a.offset), 0), a.cells-1)) + 1 }

// moved is the offset of the point so many cells away at which to interpolate. A closed axis ends at its outer cells' centres.
func (a axis) moved(by float64) float64 {
	if a.closed {
		return min(max(a.offset+by, 0.5), a.cells-0.5)
	}
	return a.offset + by
}

// location is a point of the world in the grid's terms.
type location struct {
	x, y   axis
	point  vec.Vec3
	region Region
}

func (p *Patches) locate(place world.Place) (location, error) {
	region, err := p.Region()
	if err != nil {
		return location{}, err
	}
	point, err := p.world.Locate(place)
	if err != nil {
		return location{}, err
	}
	shape, bounds, wrapped := p.grid.Shape(), p.world.Bounds(), p.world.Wrap(point)
	along := func(i, cells int) axis {
		low, high := region.Min.At(i), region.Max.At(i)
		a := axis{cells: float64(cells), cellSize: (high - low) / float64(cells)}
		a.offset = (wrapped.At(i) - low) * a.cells / (high - low)
		a.periodic = bounds.Mode == world.Wrap && low == bounds.Min.At(i) && high == bounds.Max.At(i)
		a.closed = shape.Edges == grid.Wrap && !a.periodic
		return a
	}
	return location{along(0, shape.Width), along(1, shape.Height), point, region}, nil
}

// locateInside refuses a point that no cell covers.
func (p *Patches) locateInside(place world.Place) (location, error) {
	at, err := p.locate(place)
	if err == nil && (!at.x.inside() || !at.y.inside()) {
		what := fmt.Sprint(at.point)
		if place.Body != nil {
			what = fmt.Sprintf("%v, at %v,", place.Body, at.point)
		}
		err = fmt.Errorf("%s is outside the cells, which cover x from %g to %g and y from %g to %g; test for that first, or attach over a larger region",
			what, at.region.Min.X, at.region.Max.X, at.region.Min.Y, at.region.Max.Y)
	}
	return at, err
}

// beyondClosedSide reports whether there is nothing to interpolate. Beyond a dead edge the grid itself gives zeros.
func (at *location) beyondClosedSide() bool {
	return at.x.closed && !at.x.inside() || at.y.closed && !at.y.inside()
}

// inCells is the point so many cells to the right and up, in the coordinates of grid.Grid.Sample.
func (at *location) inCells(right, up float64) (x, y float64) {
	return at.x.moved(right) + 0.5, at.y.cells - at.y.moved(up) + 0.5
}

// Cell is the one that covers a place.
func (p *Patches) Cell(place world.Place) (x, y int, err error) {
	at, err := p.locateInside(place)
	if err != nil {
		return 0, 0, err
	}
	return at.x.cell(), int(at.y.cells) + 1 - at.y.cell(), nil
}

// Point is a place within the region, in the coordinates of grid.Grid.Sample.
func (p *Patches) Point(place world.Place) (x, y float64, err error) {
	at, err := p.locateInside(place)
	if err != nil {
		return 0, 0, err
	}
	at.x.offset = min(max(at.x.offset, 0), at.x.cells)
	at.y.offset = min(max(at.y.offset, 0), at.y.cells)
	x, y = at.inCells(0, 0)
	return x, y, nil
}

// Sample interpolates between the four nearest cells. Away from the region it is 0.
func (p *Patches) Sample(place world.Place) (float64, error) {
	at, err := p.locate(place)
	if err != nil || at.beyondClosedSide() {
		return 0, err
	}
	return p.grid.Sample(at.inCells(0, 0)), nil
}

// Gradient is the slope of Sample for each unit of the world's length, from the samples a cell to each side.
func (p *Patches) Gradient(place world.Place) (vec.Vec3, error) {
	at, err := p.locate(place)
	if err != nil || at.beyondClosedSide() {
		return vec.Vec3{}, err
	}
	slope := func(a axis, right, up float64) float64 {
		run := 2.0
		if a.closed {
			run = a.moved(1) - a.moved(-1)
		}
		if run == 0 { // there is one cell
			return 0
		}
		return (p.grid.Sample(at.inCells(right, up)) - p.grid.Sample(at.inCells(-right, -up))) / (run * a.cellSize)
	}
	return vec.XY(slope(at.x, 1, 0), slope(at.y, 0, 1)), nil
}
