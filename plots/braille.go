package plots

import (
	"image/color"

	"github.com/rivo/uniseg"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// The bounds of a braille figure, in cells.
const (
	minColumns, maxColumns = 30, 110
	// minPanelColumns is the width below which panels are stacked rather than set side by side.
	minPanelColumns  = 38
	minRows, maxRows = 6, 22
	swatchCells      = 5
)

// textPage lays a figure out in terminal cells, as page does in pixels.
type textPage struct{ *surface.Terminal }

// braille returns the figure as lines of text.
func (t Terminal) braille(f *Figure) (string, error) {
	root, notes, err := prepare(f)
	if err != nil {
		return "", err
	}
	s := textPage{&surface.Terminal{Columns: min(max(t.Columns-1, minColumns), maxColumns), Colored: t.Color}}
	// The heading, legend, ticks, labels and the next prompt take about this many rows.
	const otherRows = 9
	bottom := s.drawNode(root, column{width: s.Columns}, 0, min(t.Rows-otherRows, maxRows))
	for _, note := range notes {
		bottom = s.paragraph("note: "+note, column{width: s.Columns}, bottom, 0)
	}
	return s.String(), nil
}

// column is a range of cells across the terminal.
type column struct {
	left, width int
	// gutter is the least room for the y axis's texts, so that stacked frames line up.
	gutter int
}

// paragraph writes wrapped text, aligned from 0 (left) to 1 (right), and returns the next free row.
func (s textPage) paragraph(text string, c column, row int, align float64) int {
	for _, line := range surface.TextLines(surface.Wrap(s, surface.Label{Text: text}, float64(c.width*surface.DotsAcross), 4).Text) {
		s.Put(c.left+int(align*float64(c.width-uniseg.StringWidth(line))), row, line, color.NRGBA{})
		row++
	}
	return row
}

// drawNode draws a figure whose frames share a number of rows, and returns the next free row.
func (s textPage) drawNode(b *node, c column, top, rows int) int {
	top = s.paragraph(b.subtitle, c, s.paragraph(b.title, c, top, 0), 0)
	if b.subplot != nil {
		return s.drawSubplot(b.subplot, c, top, max(rows, minRows))
	}
	across, total := b.grid.columns, 0.0
	if c.width/across < minPanelColumns {
		across = 1
	}
	for _, height := range b.grid.heights {
		total += height
	}
	share := func(i int) int { return int(float64(rows) * (b.grid.heights[i/b.grid.columns] / total)) }
	for i, child := range b.children {
		if child.subplot != nil {
			_, gutter := s.fit(child.subplot, c, 0, max(share(i), minRows))
			c.gutter = max(c.gutter, gutter)
		}
	}
	bottom := top
	for i, child := range b.children {
		if i%across == 0 {
			top = bottom
		}
		part := column{c.left + i%across*(c.width+2)/across, (c.width+2)/across - 2, c.gutter}
		if i >= across && i%across == 0 && !b.grid.shareX {
			top++
		}
		bottom = max(bottom, s.drawNode(child, part, top, share(i)))
	}
	return bottom
}

// colorBarCells is the room for a colour bar and its texts.
const colorBarCells = 12

// fit lays a subplot's frame beside a gutter that is wide enough for its y ticks.
func (s textPage) fit(v *subplot, c column, top, rows int) (yTicks []coord.Tick, gutter int) {
	v.area.Unit = 0.3
	v.area.Tolerance = 0.5
	right := c.left + c.width
	if v.heatmap != nil {
		right -= colorBarCells
	}
	gutter = c.gutter
	for range 2 {
		left := min(c.left+gutter+1, right-4)
		// The frame runs through the centres of its outermost dots.
		v.fit(cellRect(left, top, right, top+rows).Expand(-0.5))
		yTicks = rowTicks(&v.area.Y)
		gutter = max(gutter, int(largestText(s, yTicks).X)/surface.DotsAcross+1)
	}
	return yTicks, gutter
}

func rowTicks(a *coord.Axis) []coord.Tick {
	return coord.Labelled(a.Ticks(min(2.5*surface.DotsDown, a.Length()/3), func(string) float64 { return surface.DotsDown }))
}

func (s textPage) drawSubplot(v *subplot, c column, top, rows int) int {
	var plain color.NRGBA
	s.fit(v, c, top, rows)
	v.findCoveredLines()
	top = s.legend(v, c, top)
	if v.Perspective != nil {
		rows += 3 // those that axes would take
		v.fit(cellRect(c.left, top, c.left+c.width, top+rows).Expand(-0.5))
		v.drawLayers(s.Terminal)
		return top + rows
	}
	top = s.paragraph(v.YLabel, c, top, 0)
	yTicks, _ := s.fit(v, c, top, rows)
	frame := v.area.Frame
	left, first := surface.CellOf(geom.Pt(frame.Left, frame.Top))
	right, last := surface.CellOf(geom.Pt(frame.Right, frame.Bottom))
	v.drawLayers(s.Terminal)

	for row := first; row <= last; row++ {
		s.Put(left-1, row, "│", plain)
	}
	for _, t := range yTicks {
		_, row := surface.CellOf(geom.Pt(0, t.Position))
		s.Put(left-2-uniseg.StringWidth(t.Text), row, t.Text+" ┤", plain)
	}
	if v.heatmap != nil {
		x := float64((right + 2) * surface.DotsAcross)
		v.heatmap.paintBar(s.Terminal, geom.LTRB(x, frame.Top, x+surface.DotsAcross, frame.Bottom))
		for _, t := range rowTicks(v.heatmap.barAxis(frame)) {
			_, row := surface.CellOf(geom.Pt(0, t.Position))
			s.Put(right+5, row, t.Text, plain)
		}
		s.Put(right+2, last+1, s.truncate(v.heatmap.label, float64(surface.DotsAcross*(c.left+c.width-right-2))), plain)
	}

	s.Put(left-1, last+1, "└", plain)
	for x := left; x <= right; x++ {
		s.Put(x, last+1, "─", plain)
	}
	labelLength := func(text string) float64 { return float64(surface.DotsAcross * (uniseg.StringWidth(text) + 2)) }
	xTicks := coord.Labelled(v.area.X.Ticks(11*surface.DotsAcross, labelLength))
	for i, t := range xTicks {
		if v.Names != nil {
			xTicks[i].Text = s.truncate(t.Text, max(frame.Width()/float64(len(xTicks)+1)-2*surface.DotsAcross, 4*surface.DotsAcross))
		}
	}
	for _, t := range spreadOut(xTicks, labelLength) {
		x, _ := surface.CellOf(geom.Pt(t.Position, 0))
		s.Put(x, last+1, "┬", plain)
		if length := uniseg.StringWidth(t.Text); !v.hidesX {
			s.Put(max(c.left, min(x-length/2, c.left+c.width-length)), last+2, t.Text, plain)
		}
	}
	if v.hidesX {
		return last + 2
	}
	return s.paragraph(v.XLabel, column{left: left, width: max(right-left+1, minColumns/2)}, last+3, 0.5)
}

// legend writes the keys in rows, and returns the next free row.
func (s textPage) legend(v *subplot, c column, row int) int {
	if len(v.keys) == 0 {
		return row
	}
	x := c.left
	for _, key := range v.keys {
		text := s.truncate(v.styles[key].Label, float64((c.width-swatchCells-1)*surface.DotsAcross))
		if x > c.left && x+swatchCells+1+uniseg.StringWidth(text) > c.left+c.width {
			x = c.left
			row++
		}
		v.drawSwatch(s.Terminal, key, cellRect(x, row, x+swatchCells, row+1).Expand(-0.4))
		s.Put(x+swatchCells+1, row, text, color.NRGBA{})
		x += swatchCells + 1 + uniseg.StringWidth(text) + 3
	}
	return row + 1
}

// truncate cuts text to one line of a width in dots.
func (s textPage) truncate(text string, width float64) string {
	return surface.Wrap(s, surface.Label{Text: text}, width, 1).Text
}

// cellRect converts a rectangle from cells to dots.
func cellRect(left, top, right, bottom int) geom.Rect {
	const across, down = surface.DotsAcross, surface.DotsDown
	return geom.LTRB(float64(left*across), float64(top*down), float64(right*across), float64(bottom*down))
}
