package plots

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/plots/internal/coord"
)

// This file places and samples rectangular grids of values, for heat maps, contours and vector fields.

// MaxSamples bounds the side of a grid on which a function is sampled.
const MaxSamples = 2000

func (f *Figure) checkSampling(x, y Limits, side int) error {
	if side < 2 || side > MaxSamples {
		return fmt.Errorf("samples must be between 2 and %d; got %d", MaxSamples, side)
	}
	check := func(name string, l Limits, log bool) error {
		if !coord.CanDraw(l.Min, log) || !coord.CanDraw(l.Max, log) || l.Min == l.Max {
			return fmt.Errorf("%s needs two different, finite ends, above zero on a log axis; got {%g, %g}", name, l.Min, l.Max)
		}
		return nil
	}
	axes := f.Axes()[0]
	return cmp.Or(check("x", x, axes.XLog), check("y", y, axes.YLog))
}

// sampleGrid returns the centres of side by side cells that tile a rectangle.
func (f *Figure) sampleGrid(x, y Limits, side int) (columns, rows []float64, err error) {
	if err := f.checkSampling(x, y, side); err != nil {
		return nil, nil, err
	}
	centers := func(l Limits, log bool) (values []float64) {
		halves := spaced(l.Min, l.Max, 2*side+1, log)
		for i := range side {
			values = append(values, halves[2*i+1])
		}
		return values
	}
	axes := f.Axes()[0]
	return centers(x, axes.XLog), centers(y, axes.YLog), nil
}

// cellCenters returns the places of count columns or rows, given all of them, the first and the last, or none.
func cellCenters(name string, centers []float64, count int, log bool) ([]float64, error) {
	switch {
	case len(centers) == 0:
		centers = spaced(1, float64(count), count, false)
	case len(centers) == 2 && count > 2:
		centers = spaced(centers[0], centers[1], count, log)
	case len(centers) != count:
		return nil, fmt.Errorf("%s has length %d, but the values have %s that way; give one value for each, or the first and last",
			name, len(centers), english.Count(count, "cell"))
	}
	for i, center := range centers {
		if !coord.CanDraw(center, log) || i > 0 && (center == centers[i-1] || center > centers[i-1] != (centers[1] > centers[0])) {
			return nil, fmt.Errorf("%s must rise or fall steadily, and be above zero on a log axis; number %d is %g", name, i+1, center)
		}
	}
	return centers, nil
}

func checkRows(rows [][]float64) error {
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return fmt.Errorf("the rows must have the same length, but row 1 has %d values and row %d has %d", len(rows[0]), i+1, len(row))
		}
	}
	return nil
}

// tabulate returns a row of values for each y.
func tabulate(fn func(x, y float64) float64, xs, ys []float64) [][]float64 {
	rows := make([][]float64, len(ys))
	for j, y := range ys {
		for _, x := range xs {
			rows[j] = append(rows[j], fn(x, y))
		}
	}
	return rows
}

// spaced returns n values from first to last, evenly spread along a linear or a log axis.
func spaced(first, last float64, n int, log bool) []float64 {
	a := coord.Axis{Log: log}
	values := make([]float64, n)
	for i := range values {
		values[i] = a.Unscaled(a.Scaled(first) + (a.Scaled(last)-a.Scaled(first))/float64(n-1)*float64(i))
	}
	values[0], values[n-1] = first, last
	return values
}

// cellAt finds a value among rising or falling edges, or gives -1.
func cellAt(edges []float64, value float64) int {
	rising := edges[1] > edges[0]
	i := sort.Search(len(edges), func(i int) bool { return edges[i] > value == rising })
	if i == len(edges) {
		return -1
	}
	return i - 1
}
