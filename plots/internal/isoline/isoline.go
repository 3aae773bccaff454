// Package isoline finds contours with gonum/plot, and keeps from it the data that it gets wrong.
//
// Its contour plotter draws a line twice, and in pieces, where a value equals the level. It invents lines beside NaN.
// It joins segments whose ends are equal, which fails where the processor fuses products. Its lines come in a random order.
package isoline

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/gonumplot"
)

// The plotter is given whole numbers, which are heights above the level. Its products are then exact.
const (
	// typicalStep is the usual change of those numbers between two nodes that the contour parts.
	typicalStep = 1 << 17
	maxHeight   = 1 << 34
	// tieBreak stands for the level. It equals neither a height nor the mean of a cell's four.
	tieBreak = 0.125
)

// nearNode is the distance, in cells, within which a line passes through a node.
const nearNode = 1e-3

// maxCrossings bounds the work of one level. Lines that cross so many edges would fill a picture.
const maxCrossings = 100_000

// Lines returns the contours of rows of values at a level, with X counting columns and Y rows, from 0.
// A closed line ends where it starts. A cell with NaN at a corner has no lines.
// A value that equals the level counts as above it, unless none is below.
func Lines(rows [][]float64, level float64) (lines [][]geom.Point, err error) {
	threshold := -tieBreak
	steps := crossingSteps(rows, func(value float64) bool { return value >= level })
	if len(steps) == 0 {
		threshold = tieBreak
		steps = crossingSteps(rows, func(value float64) bool { return value > level })
	}
	if len(steps) == 0 {
		return nil, nil
	}
	if len(steps) > maxCrossings {
		return nil, fmt.Errorf("the values are too rough for contours: one level passes between %d pairs of neighbours, and the most is %d; "+
			"smooth them, take fewer, or draw a heat map", len(steps), maxCrossings)
	}
	slices.Sort(steps)
	contour := &plotter.Contour{
		GridXYZ: newHeights(rows, level, steps[len(steps)/2]), Levels: []float64{threshold},
		LineStyles: []draw.LineStyle{plotter.DefaultLineStyle}, Min: -maxHeight, Max: maxHeight,
	}
	for _, line := range gonumplot.Strokes(contour) {
		lines = appendInnerParts(lines, onEdges(line), rows)
	}
	slices.SortFunc(lines, func(a, b []geom.Point) int {
		return slices.CompareFunc(a, b, func(p, q geom.Point) int { return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y)) })
	})
	return lines, nil
}

// crossingSteps returns the difference between each two neighbours that lie on opposite sides of a level.
func crossingSteps(rows [][]float64, above func(float64) bool) (steps []float64) {
	compare := func(a, b float64) {
		if above(a) != above(b) && !math.IsNaN(a-b) {
			steps = append(steps, math.Abs(a-b))
		}
	}
	for j, row := range rows {
		for i, value := range row {
			compare(value, row[max(i-1, 0)])
			compare(value, rows[max(j-1, 0)][i])
		}
	}
	return steps
}

// heights is a plotter.GridXYZ.
type heights struct {
	columns int
	values  []float64
}

func newHeights(rows [][]float64, level, step float64) *heights {
	h := &heights{columns: len(rows[0]), values: make([]float64, 0, len(rows)*len(rows[0]))}
	for _, row := range rows {
		for _, value := range row {
			if math.IsNaN(value) {
				value = level // Any number will do, since the lines beside it are dropped.
			}
			h.values = append(h.values, geom.Clamp(math.Round((value-level)/step*typicalStep), -maxHeight, maxHeight))
		}
	}
	return h
}

func (h *heights) Dims() (columns, rows int) { return h.columns, len(h.values) / h.columns }
func (h *heights) Z(column, row int) float64 { return h.values[row*h.columns+column] }
func (h *heights) X(column int) float64      { return float64(column) }
func (h *heights) Y(row int) float64         { return float64(row) }

// onEdges keeps a line's points on the edges of cells, and at their corners. The others, on the diagonals, make it zigzag.
func onEdges(line []geom.Point) []geom.Point {
	closed := line[0] == line[len(line)-1]
	line = slices.DeleteFunc(line, func(p geom.Point) bool {
		offset := p.Sub(geom.Pt(math.Round(p.X), math.Round(p.Y)))
		return offset.X != 0 && offset.Y != 0 && offset.Len() > nearNode
	})
	if closed && len(line) > 0 && line[0] != line[len(line)-1] {
		line = append(line, line[0])
	}
	return line
}

// appendInnerParts appends the parts of a line that lie in cells with no NaN, and do not run along the border.
// A border that is held at the level would otherwise be outlined only beside the lower values.
func appendInnerParts(lines [][]geom.Point, line []geom.Point, rows [][]float64) [][]geom.Point {
	alongEnd := func(a, b float64, count int) bool {
		return max(a, b) < nearNode || min(a, b) > float64(count-1)-nearNode
	}
	inner := func(p, q geom.Point) bool {
		if alongEnd(p.X, q.X, len(rows[0])) || alongEnd(p.Y, q.Y, len(rows)) {
			return false
		}
		i, j := min(int((p.X+q.X)/2), len(rows[0])-2), min(int((p.Y+q.Y)/2), len(rows)-2)
		return !math.IsNaN(rows[j][i] + rows[j][i+1] + rows[j+1][i] + rows[j+1][i+1])
	}
	start := 0
	for end := 1; end <= len(line); end++ {
		if end < len(line) && inner(line[end-1], line[end]) {
			continue
		}
		if end-start > 1 {
			lines = append(lines, line[start:end])
		}
		start = end
	}
	return lines
}
