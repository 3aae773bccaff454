package plots

import (
	"image/color"

	"github.com/rivo/uniseg"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/tex"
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
	for _, note := range s.AppendNotes(notes) {
		bottom = s.paragraph("note: "+tex.Escape(note), column{width: s.Columns}, bottom, 0)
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
	v.atTop = true
	right := c.left + c.width
	if v.colorBar != nil {
		right -= colorBarCells
	}
	gutter = c.gutter
	rightGutter := 0
	for range 2 {
		left := min(c.left+gutter+1, right-rightGutter-4)
		// The frame runs through the centres of its outermost dots.
		v.fit(cellRect(left, top, right-rightGutter, top+rows).Expand(-0.5))
		if !v.hidesLeft() {
			yTicks = rowTicks(&v.area.Y)
		}
		rightGutter = s.rightGutter(v)
		gutter = max(gutter, int(largestText(s, yTicks).X)/surface.DotsAcross+1)
	}
	return yTicks, gutter
}

// rightGutter is the room for the right axis and its texts.
func (s textPage) rightGutter(v *subplot) int {
	if v.right == nil {
		return 0
	}
	return int(largestText(s, rowTicks(&v.right.axis)).X)/surface.DotsAcross + 2
}

// drawRightAxis draws it in a column of cells, from the first row to the last, and joins it to the x axis.
func (s textPage) drawRightAxis(v *subplot, column, first, last int) {
	var plain color.NRGBA
	for row := first; row <= last; row++ {
		s.Put(column, row, "│", plain)
	}
	s.Put(column, last+1, "┘", plain)
	for _, t := range rowTicks(&v.right.axis) {
		_, row := surface.CellOf(geom.Pt(0, t.Position))
		s.Put(column, row, "├", plain)
		s.Put(column+2, row, t.Text, v.axisColor(true))
	}
}

func rowTicks(a *coord.Axis) []coord.Tick {
	return coord.Labelled(a.Ticks(min(2.5*surface.DotsDown, a.Length()/3), func(string) float64 { return surface.DotsDown }))
}

func (s textPage) drawSubplot(v *subplot, c column, top, rows int) int {
	var plain color.NRGBA
	s.fit(v, c, top, rows)
	v.undashNoisyLines()
	v.findCoveredLines()
	top = s.legend(v, c, top)
	if v.Perspective != nil {
		rows += 3 // those that axes would take
		v.fit(cellRect(c.left, top, c.left+c.width, top+rows).Expand(-0.5))
		v.drawLayers(s.Terminal)
		return top + rows
	}
	if v.right != nil && v.Y2Label != "" {
		half := column{left: c.left, width: c.width/2 - 1}
		below := s.paragraph(v.YLabel, half, top, 0)
		half.left += c.width - half.width
		top = max(below, s.paragraph(v.Y2Label, half, top, 1))
	} else {
		top = s.paragraph(v.YLabel, c, top, 0)
	}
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
	if v.right != nil {
		s.drawRightAxis(v, right+1, first, last)
	}
	if v.colorBar != nil {
		bar := right + s.rightGutter(v) + 2
		x := float64(bar * surface.DotsAcross)
		v.colorBar.paint(s.Terminal, geom.LTRB(x, frame.Top, x+surface.DotsAcross, frame.Bottom))
		for _, t := range rowTicks(v.colorBar.axis(frame)) {
			_, row := surface.CellOf(geom.Pt(0, t.Position))
			s.Put(bar+3, row, t.Text, plain)
		}
		s.Put(bar, last+1, s.truncate(v.colorBar.label, float64(surface.DotsAcross*(c.left+c.width-bar))), plain)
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
		text := s.truncate(v.keyText(key), float64((c.width-swatchCells-1)*surface.DotsAcross))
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

// truncate cuts a label to one line of plain text, of a width in dots.
func (s textPage) truncate(text string, width float64) string {
	return PlainLabel(surface.Wrap(s, surface.Label{Text: text}, width, 1).Text)
}

// cellRect converts a rectangle from cells to dots.
func cellRect(left, top, right, bottom int) geom.Rect {
	const across, down = surface.DotsAcross, surface.DotsDown
	return geom.LTRB(float64(left*across), float64(top*down), float64(right*across), float64(bottom*down))
}
