package plots

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Distances in a legend, in pixels.
const (
	legendInset   = 10
	legendPadding = 8
	legendRow     = 20
	swatchWidth   = 34
	swatchHeight  = 12
	swatchGap     = 8
	keyGap        = 20
)

// maxKeys is how many series a legend names. It counts the rest.
const maxKeys = 24

// legend is where a panel's keys go: in rows above the frame, or in a box inside it.
type legend struct {
	above bool
	// where places the box within the frame.
	where geom.Point
}

// legendCell is one key's text, and where its swatch starts relative to the legend's corner.
type legendCell struct {
	surface.Label
	offset geom.Point
}

// legendCells lays the keys in one column, or above the frame in as many as fit.
func (p *axesLayout) legendCells() (cells []legendCell, size geom.Point) {
	textWidth := p.available.Width() - swatchWidth - swatchGap - 2*(legendInset+legendPadding)
	for n, key := range p.keys[:min(len(p.keys), maxKeys+1)] {
		text := p.keyText(key)
		if n == maxKeys {
			text = fmt.Sprintf("and %d more", len(p.keys)-maxKeys)
		}
		cells = append(cells, legendCell{Label: surface.Wrap(p, surface.Label{Text: text, Size: legendSize, Color: theme.Text}, textWidth, 1)})
	}
	rowHeight := float64(legendRow)
	for _, cell := range cells {
		rowHeight = max(rowHeight, math.Ceil(p.Measure(cell.Label).Y)+1)
	}
	columns := 1
	if p.legend.above {
		columns = len(cells)
	}
	for ; ; columns-- {
		size = geom.Pt(-keyGap, rowHeight*math.Ceil(float64(len(cells))/float64(columns)))
		for column := range columns {
			left := size.X + keyGap
			for i := column; i < len(cells); i += columns {
				cells[i].offset = geom.Pt(left, rowHeight*(float64(i/columns)+0.5))
				size.X = max(size.X, left+swatchWidth+swatchGap+p.Measure(cells[i].Label).X)
			}
		}
		if columns == 1 || size.X <= p.available.Width() {
			return cells, size
		}
	}
}

func (p *axesLayout) sizeLegend() geom.Point {
	_, size := p.legendCells()
	return size
}

// legendBox is the border of a legend inside the frame.
func (p *axesLayout) legendBox(size, where geom.Point) geom.Rect {
	return p.area.Frame.Expand(-legendInset).Align(size.Add(geom.Pt(2*legendPadding, legendPadding)), where)
}

// placeLegend looks for a corner or a side that is clear of the data, and failing that goes above the frame.
func (p *axesLayout) placeLegend() {
	if len(p.keys) == 0 {
		return
	}
	corners := map[Legend]geom.Point{
		LegendTopLeft: geom.Pt(0, 0), LegendTopRight: geom.Pt(1, 0), LegendBottomLeft: geom.Pt(0, 1), LegendBottomRight: geom.Pt(1, 1),
	}
	if where, chosen := corners[p.Legend]; chosen {
		p.legend.where = where
		return
	}
	size := p.sizeLegend()
	if b := p.legendBox(size, geom.Point{}); p.Legend != LegendAbove && p.area.Frame.Contains(geom.Pt(b.Right, b.Bottom)) {
		taken := newOccupancy(p.area.Frame, p.Typesetter)
		p.drawLayers(taken)
		candidates := []geom.Point{
			geom.Pt(1, 0), geom.Pt(0, 0), geom.Pt(1, 1), geom.Pt(0, 1), // corners
			geom.Pt(1, 0.5), geom.Pt(0, 0.5), geom.Pt(0.5, 0), geom.Pt(0.5, 1), // sides
		}
		for _, clearance := range []float64{20, 4} {
			for _, where := range candidates {
				if taken.isClear(p.legendBox(size, where).Expand(clearance)) {
					p.legend.where = where
					return
				}
			}
		}
	}
	p.legend.above = true
}

// drawKey draws a swatch, on grey if it is pale.
func (p *axesLayout) drawKey(s surface.Surface, key int, b geom.Rect) {
	if _, outlined := p.items[key].layer.(legendKey); !outlined && p.styles[key].isPale() {
		s.Fill(b.Expand(2).Outline(), theme.Frame)
	}
	p.drawSwatch(s, key, b)
}

func (p *axesLayout) drawLegend(s surface.Surface) {
	if len(p.keys) == 0 {
		return
	}
	cells, size := p.legendCells()
	corner := geom.Pt(min(p.area.Frame.Left, p.available.Right-size.X), p.area.Frame.Top-p.factorsHeight()-size.Y-legendInset/2)
	if !p.legend.above {
		b := p.legendBox(size, p.legend.where)
		s.Fill(b.Outline(), theme.Fade(theme.Background, 0.92))
		s.Stroke([][]geom.Point{b.Outline()}, surface.Pen{Color: theme.Border, Width: 1, Snap: true})
		corner = geom.Pt(b.Left+legendPadding, b.Top+legendPadding/2)
	}
	for n, cell := range cells {
		at := corner.Add(cell.offset)
		if n < maxKeys {
			p.drawKey(s, p.keys[n], geom.LTRB(at.X, at.Y-swatchHeight/2, at.X+swatchWidth, at.Y+swatchHeight/2))
		}
		cell.At = geom.Pt(at.X+swatchWidth+swatchGap, at.Y)
		cell.Anchor = geom.Pt(0, 0.5)
		s.Write(cell.Label)
	}
}
