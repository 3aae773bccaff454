package plots

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// contourLabels writes numbers in gaps of the lines, where those are straight and clear of one another.
type contourLabels struct {
	*coord.Area
	// levelAt says which level passes through each small square: its number from 1, or severalLevels.
	levelAt      map[square]int
	streamlineAt map[square]bool
	// side is that of a square.
	side float64
	// level is the number of the one being written.
	level   int
	written []geom.Rect
}

type square struct{ column, row int }

const (
	contourLabelSize = 11.5
	severalLevels    = -1
	// maxLabelsPerLevel keeps rough data, with its many small loops, legible.
	maxLabelsPerLevel = 12
)

func newContourLabels(a *coord.Area, levels [][][]geom.Point, streamlines [][]geom.Point) *contourLabels {
	c := &contourLabels{Area: a, levelAt: map[square]int{}, streamlineAt: map[square]bool{}, side: max(3*a.Unit, 1)}
	for k, lines := range levels {
		c.eachSquare(lines, func(s square) {
			if other := c.levelAt[s]; other == 0 {
				c.levelAt[s] = k + 1
			} else if other != k+1 {
				c.levelAt[s] = severalLevels
			}
		})
	}
	c.eachSquare(streamlines, func(s square) { c.streamlineAt[s] = true })
	return c
}

func (c *contourLabels) eachSquare(lines [][]geom.Point, visit func(square)) {
	for _, line := range lines {
		geom.EachDash(line, nil, func(from, to geom.Point) {
			geom.EachStep(from.Scale(1/c.side), to.Scale(1/c.side), func(p geom.Point) { visit(square{int(p.X), int(p.Y)}) })
		})
	}
}

// write labels the lines of the next level, the longest first, and returns them with gaps for the labels.
func (c *contourLabels) write(lines [][]geom.Point, text string, ink color.NRGBA) (cut [][]geom.Point) {
	c.level++
	label := surface.Label{Text: text, Size: contourLabelSize, Color: theme.Opaque(ink), Anchor: geom.Pt(0.5, 0.5)}
	size := c.Measure(label)
	half := size.X/2 + 6*c.Unit // With a narrower gap the line would read as a minus sign.
	paths := make([]geom.Path, len(lines))
	for i, line := range lines {
		paths[i] = geom.NewPath(line)
	}
	slices.SortStableFunc(paths, func(a, b geom.Path) int { return cmp.Compare(b.Length(), a.Length()) })
	for i, path := range paths {
		middle, found := 0.0, false
		if i < maxLabelsPerLevel {
			middle, found = c.bestPlace(path, half, size)
		}
		if !found {
			cut = append(cut, path.Points)
			continue
		}
		var box geom.Rect
		label.At = path.At(middle)
		label.Angle, box = c.pose(path, middle, half, size)
		c.Write(label)
		c.written = append(c.written, box)
		cut = append(cut, path.Between(0, middle-half), path.Between(middle+half, path.Length()))
	}
	return cut
}

// pose returns the angle of a label that lies along a path and is not upside down, and the box around it.
func (c *contourLabels) pose(path geom.Path, middle, half float64, size geom.Point) (angle float64, box geom.Rect) {
	if chord := path.At(middle + half).Sub(path.At(middle - half)); !c.InTerminal() {
		const steepest = 0.51 * math.Pi // so that all labels on upright lines read upwards
		angle = steepest - math.Mod(steepest+math.Atan2(chord.Y, chord.X)+2*math.Pi, math.Pi)
	}
	sin, cos := math.Abs(math.Sin(angle)), math.Abs(math.Cos(angle))
	reach := geom.Pt(size.X*cos+size.Y*sin, size.X*sin+size.Y*cos).Scale(0.5)
	return angle, geom.RectBetween(path.At(middle).Sub(reach), path.At(middle).Add(reach))
}

// bestPlace returns how far along a path its label goes. It prefers level, straight stretches near the middle.
func (c *contourLabels) bestPlace(path geom.Path, half float64, size geom.Point) (best float64, found bool) {
	const tries, leastStraightness, shortest = 60, 0.95, 2.5
	if path.Length() < shortest*2*half {
		return 0, false
	}
	least := math.Inf(1)
	for try := range tries {
		share := (float64(try) + 0.5) / tries
		middle := half + share*(path.Length()-2*half)
		straightness := path.At(middle+half).Sub(path.At(middle-half)).Len() / (2 * half)
		angle, box := c.pose(path, middle, half, size)
		cost := 20*(1-straightness) + 0.3*math.Abs(angle) + 0.5*math.Abs(share-0.5)
		usable := straightness >= leastStraightness && c.hasRoom(box)
		c.eachSquare(c.body(box.Center(), angle, size), func(s square) {
			usable = usable && (c.levelAt[s] == 0 || c.levelAt[s] == c.level)
			if c.streamlineAt[s] {
				cost++
			}
		})
		if usable && cost < least {
			least = cost
			best, found = middle, true
		}
	}
	return best, found
}

func (c *contourLabels) hasRoom(box geom.Rect) bool {
	box = box.Expand(3 * c.Unit)
	return c.Frame.Contains(geom.Pt(box.Left, box.Top)) && c.Frame.Contains(geom.Pt(box.Right, box.Bottom)) &&
		!slices.ContainsFunc(c.written, box.Overlaps)
}

// body returns lines that cover a label's digits. In a terminal those replace the dots, so only their middle must be clear.
func (c *contourLabels) body(center geom.Point, angle float64, size geom.Point) (lines [][]geom.Point) {
	along, across := geom.Pt(math.Cos(angle), -math.Sin(angle)).Scale(size.X/2), geom.Pt(math.Sin(angle), math.Cos(angle))
	if c.InTerminal() {
		along = along.Scale(0.4)
	}
	for _, offset := range []float64{-0.3, 0, 0.3} {
		middle := center.Add(across.Scale(offset * size.Y))
		lines = append(lines, []geom.Point{middle.Sub(along), middle.Add(along)})
	}
	return lines
}
