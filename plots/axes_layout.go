package plots

import (
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Distances around a frame, in pixels.
const (
	tickLength    = 5
	tickGap       = 8
	axisLabelGap  = 7
	colorBarGap   = 14
	colorBarWidth = 16
	xTickSpacing  = 85
	yTickSpacing  = 62
)

// axesLayout is a subplot on a page, with its frame, ticks, labels, colour bar and legend.
type axesLayout struct {
	*subplot
	*surface.Typesetter
	// available is the box that the frame was given. An equal aspect may use less.
	available                geom.Rect
	xTicks, yTicks, barTicks []coord.Tick
	// slanted category names are too long to stand side by side.
	slanted bool
	// labelDepth is how far the widest tick texts of the column reach, so that its y labels line up.
	labelDepth float64
	legend     legend
}

func tickLabel(text string) surface.Label {
	return surface.Label{Text: text, Size: theme.TickSize, Color: theme.Text}
}

func (p *axesLayout) fit(available geom.Rect) {
	p.available = available
	p.subplot.fit(available)
	if p.Perspective != nil {
		return
	}
	width := func(text string) float64 { return p.Measure(tickLabel(text)).X + theme.TickSize }
	height := func(string) float64 { return 1.6 * theme.TickSize }
	spacing := geom.Pt(xTickSpacing, min(yTickSpacing, max(34, p.area.Y.Length()/5)))
	if p.Equal {
		spacing = geom.Pt(yTickSpacing, yTickSpacing) // The grid is then of squares.
	}
	p.xTicks = p.area.X.Ticks(spacing.X, width)
	p.yTicks = p.area.Y.Ticks(spacing.Y, height)
	if p.heatmap != nil {
		p.barTicks = p.heatmap.barAxis(p.area.Frame).Ticks(spacing.Y, height)
	}
	p.slanted = p.Names != nil && coord.Overlap(p.xTicks, width)
	if p.slanted {
		const longestName = 150
		for i, t := range p.xTicks {
			p.xTicks[i].Text = surface.Wrap(p, tickLabel(t.Text), longestName, 1).Text
		}
		p.xTicks = spreadOut(p.xTicks, func(string) float64 { return 1.5 * theme.TickSize })
	}
}

// spreadOut keeps every nth tick, for the least n that leaves their texts room.
func spreadOut(ticks []coord.Tick, labelLength func(string) float64) []coord.Tick {
	kept := ticks
	for stride := 2; coord.Overlap(kept, labelLength); stride++ {
		kept = nil
		for group := range slices.Chunk(ticks, stride) {
			kept = append(kept, group[0])
		}
	}
	return kept
}

// largestText returns the width of the widest tick text and the height of the tallest.
func largestText(m surface.Measurer, ticks []coord.Tick) geom.Point {
	var most geom.Point
	for _, t := range ticks {
		extent := m.Measure(tickLabel(t.Text))
		most = geom.Pt(max(most.X, extent.X), max(most.Y, extent.Y))
	}
	return most
}

func (p *axesLayout) axisLabel(text string, length float64) surface.Label {
	return surface.Wrap(p, surface.Label{Text: text, Size: axisLabelSize, Color: theme.Text}, length+4*axisLabelSize, 3)
}

// tickDepths returns how far the ticks and their texts reach from the frame.
func (p *axesLayout) tickDepths() geom.Rect {
	depths := geom.Rect{Left: tickGap + largestText(p, p.yTicks).X, Bottom: tickGap - 2 + largestText(p, p.xTicks).Y}
	if p.slanted {
		depths.Bottom = tickGap + (largestText(p, p.xTicks).X+theme.TickSize)*math.Sqrt2/2
	}
	if p.heatmap != nil {
		depths.Right = colorBarGap + colorBarWidth + tickGap + largestText(p, p.barTicks).X
	}
	return depths
}

// margins returns the room needed around the frame.
func (p *axesLayout) margins() geom.Rect {
	frame, m := p.area.Frame, p.tickDepths()
	depth := func(text string, length float64) float64 {
		if text == "" {
			return 0
		}
		return axisLabelGap + p.Measure(p.axisLabel(text, length)).Y
	}
	m.Left = max(m.Left, p.labelDepth) + depth(p.YLabel, frame.Height())
	m.Bottom += depth(p.XLabel, frame.Width())
	if p.heatmap != nil {
		m.Right += depth(p.heatmap.label, frame.Height())
	}
	if p.hidesX {
		m.Bottom = 0
	}
	for _, t := range p.xTicks {
		width := p.Measure(tickLabel(t.Text)).X
		if p.slanted {
			m.Left = max(m.Left, frame.Left-t.Position+width*math.Sqrt2/2)
		} else {
			m.Right = max(m.Right, t.Position+width/2-frame.Right-pageMargin/2)
		}
	}
	if p.Perspective != nil {
		m = geom.Rect{}
	}
	if p.legend.above {
		m.Top = p.sizeLegend().Y + legendInset/2
	}
	return m
}

func (p *axesLayout) draw(s surface.Surface) {
	if p.Perspective != nil {
		p.drawLayers(s)
		p.drawLegend(s)
		return
	}
	frame := p.area.Frame
	if !p.NoGrid && p.heatmap == nil {
		var lines [][]geom.Point
		for _, t := range p.xTicks {
			if t.Text != "" && p.Names == nil {
				lines = append(lines, []geom.Point{geom.Pt(t.Position, frame.Top), geom.Pt(t.Position, frame.Bottom)})
			}
		}
		for _, t := range p.yTicks {
			if t.Text != "" {
				lines = append(lines, []geom.Point{geom.Pt(frame.Left, t.Position), geom.Pt(frame.Right, t.Position)})
			}
		}
		s.Stroke(lines, surface.Pen{Color: theme.Grid, Width: 1, Snap: true})
	}
	p.drawLayers(s)

	depths, middle := p.tickDepths(), frame.Center()
	writeLabel := func(text string, at, anchor geom.Point, angle, length float64) {
		l := p.axisLabel(text, length)
		l.At, l.Anchor, l.Angle = at, anchor, angle
		s.Write(l)
	}
	rules := [][]geom.Point{frame.Outline()}
	rules = append(rules, p.drawTicks(s, p.xTicks, geom.Pt(0, frame.Bottom), geom.Pt(0, 1))...)
	rules = append(rules, p.drawTicks(s, p.yTicks, geom.Pt(frame.Left, 0), geom.Pt(-1, 0))...)
	if !p.hidesX {
		writeLabel(p.XLabel, geom.Pt(middle.X, frame.Bottom+depths.Bottom+axisLabelGap), geom.Pt(0.5, 0), 0, frame.Width())
	}
	yLabelX := frame.Left - max(depths.Left, p.labelDepth) - axisLabelGap
	writeLabel(p.YLabel, geom.Pt(yLabelX, middle.Y), geom.Pt(0.5, 1), math.Pi/2, frame.Height())
	if p.heatmap != nil {
		bar := geom.LTRB(frame.Right+colorBarGap, frame.Top, frame.Right+colorBarGap+colorBarWidth, frame.Bottom)
		p.heatmap.paintBar(s, bar)
		rules = append(append(rules, bar.Outline()), p.drawTicks(s, p.barTicks, geom.Pt(bar.Right, 0), geom.Pt(1, 0))...)
		writeLabel(p.heatmap.label, geom.Pt(frame.Right+depths.Right+axisLabelGap, middle.Y), geom.Pt(0.5, 0), math.Pi/2, frame.Height())
	}
	s.Stroke(rules, surface.Pen{Color: theme.Frame, Width: 1, Snap: true})
	p.drawLegend(s)
}

// drawTicks writes the texts along the side through origin that faces outward, and returns the marks.
func (p *axesLayout) drawTicks(s surface.Surface, ticks []coord.Tick, origin, outward geom.Point) (marks [][]geom.Point) {
	level := outward.Y != 0
	for _, t := range ticks {
		foot := origin.Add(geom.Pt(outward.Y, math.Abs(outward.X)).Scale(t.Position))
		length := float64(tickLength)
		if t.Text == "" {
			length /= 2
		}
		marks = append(marks, []geom.Point{foot, foot.Add(outward.Scale(length))})
		l := tickLabel(t.Text)
		l.At = foot.Add(outward.Scale(tickGap))
		l.Anchor = geom.Pt(1, 1).Sub(outward).Scale(0.5)
		switch {
		case level && p.hidesX:
			continue
		case level && p.slanted:
			l.At.Y += 2
			l.Anchor = geom.Pt(1, 0.5)
			l.Angle = math.Pi / 4
		case level:
			l.At.Y -= 2
		}
		s.Write(l)
	}
	return marks
}
