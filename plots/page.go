package plots

import (
	"cmp"
	"math"
	"strings"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/tex"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Sizes of text, in pixels.
const (
	titleSize      = 19
	panelTitleSize = 15
	subtitleSize   = 13.5
	axisLabelSize  = 15.5
	legendSize     = 13.5
	noteSize       = 11
)

// Distances, in pixels.
const (
	pageMargin = 16
	columnGap  = 22
	rowGap     = 14
	minFrame   = 12
)

// page lays a figure out as a picture.
type page struct {
	surface.Typesetter
	root *node
	// size is in the pixels that styles use, each of which is zoom pixels of the picture.
	size    geom.Point
	zoom    float64
	notes   []string
	layouts map[*subplot]*axesLayout
	// captions are the headings and notes, where they go.
	captions []surface.Label
}

func newPage(f *Figure) (*page, error) {
	root, notes, err := prepare(f)
	if err != nil {
		return nil, err
	}
	usual := f.usualSize()
	pixels := f.sizeOr(usual)
	across, down := pixels.X/usual.X, pixels.Y/usual.Y
	// A larger figure is the same one magnified. A smaller one shrinks its text less than its axes.
	zoom := max(min(across, down), min(1, math.Sqrt(max(across, down)), 2.5*min(across, down)))
	p := &page{root: root, size: pixels.Scale(1 / zoom), zoom: zoom, notes: notes, layouts: map[*subplot]*axesLayout{}}
	for _, sub := range root.subplots() {
		sub.area.Unit = 1
		sub.area.Tolerance = 0.25 / max(zoom, 1)
		p.layouts[sub] = &axesLayout{subplot: sub, Typesetter: &p.Typesetter}
	}
	p.layOut()
	return p, nil
}

// Size returns the figure's width and height in pixels, whether given or chosen.
func (f *Figure) Size() (width, height int) {
	size := f.sizeOr(f.usualSize())
	return int(size.X), int(size.Y)
}

func (f *Figure) sizeOr(usual geom.Point) geom.Point {
	return geom.Pt(cmp.Or(float64(f.Width), usual.X), cmp.Or(float64(f.Height), usual.Y))
}

// usualSize is the size at which the figure's text is not magnified.
func (f *Figure) usualSize() geom.Point {
	size := defaultSize(f.shape())
	if f.fitsData() {
		return f.equalSize(size)
	}
	return size
}

// shape counts the panels across and down, with those of grids within the grid.
func (f *Figure) shape() (columns, rows int) {
	if f.grid == nil {
		return 1, 1
	}
	for _, panel := range f.grid.panels {
		c, r := panel.shape()
		columns, rows = max(columns, c), max(rows, r)
	}
	return columns * f.grid.columns, rows * len(f.grid.heights)
}

func defaultSize(columns, rows int) geom.Point {
	size := geom.Pt(800, 600)
	if columns > 1 {
		size = geom.Pt(40+520*float64(columns), 100+380*float64(rows))
	} else if rows > 1 {
		size.Y = 240 + 230*float64(rows)
	}
	return geom.Pt(min(size.X, MaxSize), min(size.Y, MaxSize))
}

// layOut repeats itself because margins depend on ticks, ticks on the frame, and the frame on margins.
func (p *page) layOut() {
	inside := geom.LTRB(0, 0, p.size.X, p.size.Y).Expand(-pageMargin)
	inside.Right -= 6
	footnote := surface.Label{Text: tex.Escape(strings.Join(p.notes, "; ")), Size: noteSize, Color: theme.Muted, Anchor: geom.Pt(0, 1)}
	footnote = surface.Wrap(p, footnote, inside.Width(), 3)
	footnote.At = geom.Pt(inside.Left, inside.Bottom+pageMargin/2)
	inside.Bottom -= p.Measure(footnote).Y
	settle := func() {
		for range 3 {
			p.captions = []surface.Label{footnote}
			if p.root.subplot != nil {
				p.arrange(nil, []*node{p.root}, &grid{columns: 1, heights: []float64{1}}, inside)
			} else {
				p.arrange(p.root, p.root.children, p.root.grid, inside)
			}
		}
	}
	for _, sub := range p.root.subplots() { // in order, since measuring their texts adds notes
		p.layouts[sub].fit(inside)
	}
	settle()
	moved := false
	for _, panel := range p.layouts {
		panel.placeLegend()
		moved = moved || panel.legend.above
	}
	if moved {
		settle()
	}
	for _, panel := range p.layouts {
		panel.undashNoisyLines()
		panel.findCoveredLines()
	}
}

// heading returns a node's title and subtitle, stacked downwards from a point, and their height.
func (p *page) heading(n *node, at geom.Point, width float64) (labels []surface.Label, height float64) {
	if n == nil || n.title == "" && n.subtitle == "" {
		return nil, 0
	}
	title := surface.Label{Text: n.title, Size: panelTitleSize, Bold: true, Color: theme.Text}
	if n == p.root {
		title.Size = titleSize
	}
	for _, l := range []surface.Label{title, {Text: n.subtitle, Size: subtitleSize, Color: theme.Muted}} {
		if l.Text != "" {
			l = surface.Wrap(p, l, width, 3)
			l.At = geom.Pt(at.X, at.Y+height)
			labels = append(labels, l)
			height = height + p.Measure(l).Y + 3
		}
	}
	return labels, height + title.Size/5
}

// arrange shares a box among a grid's nodes, under their owner's heading, so that
// the frames of a column line up, and so do those of a row.
func (p *page) arrange(owner *node, nodes []*node, g *grid, outer geom.Rect) {
	columns, rows := make([]geom.Rect, g.columns), make([]geom.Rect, len(g.heights))
	depths := make([]float64, g.columns)
	for i, n := range nodes {
		if n.subplot != nil {
			depths[i%g.columns] = max(depths[i%g.columns], p.layouts[n.subplot].tickDepths().Left)
		}
	}
	for i, n := range nodes {
		if n.subplot == nil {
			continue
		}
		panel := p.layouts[n.subplot]
		panel.labelDepth = depths[i%g.columns]
		margins := panel.margins()
		_, height := p.heading(n, geom.Point{}, panel.available.Width()+margins.Right)
		column, row := &columns[i%g.columns], &rows[i/g.columns]
		column.Left, column.Right = max(column.Left, margins.Left), max(column.Right, margins.Right)
		row.Top, row.Bottom = max(row.Top, margins.Top+height), max(row.Bottom, margins.Bottom)
	}
	left := outer.Left + columns[0].Left
	labels, height := p.heading(owner, geom.Pt(left, outer.Top), outer.Right-left)
	p.captions = append(p.captions, labels...)

	spare := geom.Pt(outer.Width()+columnGap, outer.Height()-height+rowGap)
	weight := 0.0
	for _, column := range columns {
		spare.X -= column.Left + column.Right + columnGap
	}
	for i, row := range rows {
		spare.Y -= row.Top + row.Bottom + rowGap
		weight += g.heights[i]
	}
	cell := geom.Rect{Bottom: outer.Top + height - rowGap}
	for i, n := range nodes {
		column, row := columns[i%g.columns], rows[i/g.columns]
		if i%g.columns == 0 {
			cell.Top = cell.Bottom + rowGap
			cell.Right = outer.Left - columnGap
			cell.Bottom = cell.Top + row.Top + max(minFrame, spare.Y*(g.heights[i/g.columns]/weight)) + row.Bottom
		}
		cell.Left = cell.Right + columnGap
		cell.Right = cell.Left + column.Left + max(minFrame, spare.X/float64(g.columns)) + column.Right
		if n.subplot == nil {
			p.arrange(n, n.children, n.grid, cell)
			continue
		}
		panel := p.layouts[n.subplot]
		panel.fit(geom.LTRB(cell.Left+column.Left, cell.Top+row.Top, cell.Right-column.Right, cell.Bottom-row.Bottom))
		p.captions = append(p.captions, p.headingOver(n, panel)...)
	}
}

// headingOver sets a heading just above its frame, and flush with it if there is room.
func (p *page) headingOver(n *node, panel *axesLayout) []surface.Label {
	margins, frame := panel.margins(), panel.area.Frame
	labels, height := p.heading(n, geom.Point{}, panel.available.Width()+margins.Right)
	left := frame.Left
	for _, l := range labels {
		left = min(left, panel.available.Right+margins.Right-p.Measure(l).X)
	}
	for i := range labels {
		labels[i].At = labels[i].At.Add(geom.Pt(left, frame.Top-margins.Top-height))
	}
	return labels
}

// draw paints the page on a surface that sets its text with t.
func (p *page) draw(s surface.Surface, t *surface.Typesetter) {
	for _, sub := range p.root.subplots() {
		p.layouts[sub].draw(s)
	}
	for _, l := range p.captions {
		s.Write(l)
	}
	p.notes = t.AppendNotes(p.AppendNotes(p.notes))
}
