package plots

import (
	"image/color"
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
	factorGap     = 6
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
	available                            geom.Rect
	xTicks, yTicks, rightTicks, barTicks []coord.Tick
	// The factors are the powers of ten that the ticks' texts leave out, or are empty.
	xFactor, yFactor, rightFactor, barFactor string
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
	p.xTicks, p.xFactor = p.area.X.FactoredTicks(spacing.X, width)
	p.yTicks, p.yFactor = p.area.Y.FactoredTicks(spacing.Y, height)
	if p.hidesLeft() {
		p.yTicks, p.yFactor = nil, ""
	}
	if p.right != nil {
		p.rightTicks, p.rightFactor = p.right.axis.FactoredTicks(spacing.Y, height)
	}
	if p.colorBar != nil {
		p.barTicks, p.barFactor = p.colorBar.axis(p.area.Frame).FactoredTicks(spacing.Y, height)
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

// xLabelDrop is how far the x label moves down if there is no room for the factor beside it.
func (p *axesLayout) xLabelDrop() float64 {
	factor, label := p.Measure(tickLabel(p.xFactor)), p.Measure(p.axisLabel(p.XLabel, p.available.Width()))
	if label.X+2*(factor.X+factorGap) > p.area.Frame.Width() {
		return factor.Y
	}
	return 0
}

// factorsHeight is the room that the factors of the y axes and the colour bar take above the frame.
func (p *axesLayout) factorsHeight() float64 {
	factors := p.yFactor + p.rightFactor + p.barFactor
	if factors == "" {
		return 0
	}
	return factorGap + p.Measure(tickLabel(factors)).Y
}

// labelRoom is the room that an axis's name takes beyond its ticks.
func (p *axesLayout) labelRoom(text string, length float64) float64 {
	if text == "" {
		return 0
	}
	return axisLabelGap + p.Measure(p.axisLabel(text, length)).Y
}

// rightTickDepth is how far the right axis's ticks and their texts reach from the frame.
func (p *axesLayout) rightTickDepth() float64 { return tickGap + largestText(p, p.rightTicks).X }

// rightDepth is the room that the right axis takes, with its name. A colour bar stands beyond it.
func (p *axesLayout) rightDepth() float64 {
	if p.right == nil {
		return 0
	}
	return max(p.rightTickDepth()+p.labelRoom(p.Y2Label, p.available.Height()), p.Measure(tickLabel(p.rightFactor)).X)
}

// drawFactors writes each factor at the far end of its axis.
func (p *axesLayout) drawFactors(s surface.Surface) {
	frame, depths := p.area.Frame, p.tickDepths()
	write := func(factor string, at, anchor geom.Point) {
		l := tickLabel(factor)
		l.At, l.Anchor = at, anchor
		s.Write(l)
	}
	if !p.hidesX {
		write(p.xFactor, geom.Pt(frame.Right, frame.Bottom+depths.Bottom+factorGap/2), geom.Pt(1, 0))
	}
	write(p.yFactor, geom.Pt(frame.Left-depths.Left, frame.Top-factorGap), geom.Pt(0, 1))
	write(p.rightFactor, geom.Pt(frame.Right, frame.Top-factorGap), geom.Pt(0, 1))
	write(p.barFactor, geom.Pt(frame.Right+p.rightDepth()+colorBarGap, frame.Top-factorGap), geom.Pt(0, 1))
}

// tickDepths returns how far the ticks and their texts reach from the frame.
func (p *axesLayout) tickDepths() geom.Rect {
	depths := geom.Rect{Left: tickGap + largestText(p, p.yTicks).X, Bottom: tickGap - 2 + largestText(p, p.xTicks).Y}
	if p.Scrolls {
		width := p.Measure(tickLabel("−000.0")).X
		depths.Left, depths.Right = max(depths.Left, tickGap+width), width/2
	}
	if p.slanted {
		depths.Bottom = tickGap + (largestText(p, p.xTicks).X+theme.TickSize)*math.Sqrt2/2
	}
	depths.Right = max(depths.Right, p.rightDepth())
	if p.colorBar != nil {
		depths.Right = p.rightDepth() + colorBarGap + colorBarWidth + tickGap + largestText(p, p.barTicks).X
	}
	return depths
}

// margins returns the room needed around the frame.
func (p *axesLayout) margins() geom.Rect {
	frame, m := p.area.Frame, p.tickDepths()
	m.Left = max(m.Left, p.labelDepth) + p.labelRoom(p.YLabel, p.available.Height())
	m.Bottom += max(p.xLabelDrop()+p.labelRoom(p.XLabel, p.available.Width()), p.Measure(tickLabel(p.xFactor)).Y)
	if p.colorBar != nil {
		m.Right += p.labelRoom(p.colorBar.label, frame.Height())
		m.Right = max(m.Right, p.rightDepth()+colorBarGap+p.Measure(tickLabel(p.barFactor)).X)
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
	m.Top = p.factorsHeight()
	if p.legend.above {
		m.Top += p.sizeLegend().Y + legendInset/2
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
		levels := p.yTicks
		if p.hidesLeft() {
			levels = p.rightTicks
		}
		for _, t := range levels {
			if t.Text != "" {
				lines = append(lines, []geom.Point{geom.Pt(frame.Left, t.Position), geom.Pt(frame.Right, t.Position)})
			}
		}
		s.Stroke(lines, surface.Pen{Color: theme.Grid, Width: 1, Snap: true})
	}
	p.drawLayers(s)

	depths := p.tickDepths()
	rules := [][]geom.Point{frame.Outline()}
	rules = append(rules, p.drawTicks(s, p.xTicks, geom.Pt(0, frame.Bottom), geom.Pt(0, 1), theme.Text)...)
	rules = append(rules, p.drawTicks(s, p.yTicks, geom.Pt(frame.Left, 0), geom.Pt(-1, 0), p.axisColor(false))...)
	if !p.hidesX {
		l := p.axisLabel(p.XLabel, p.available.Width())
		l.At, l.Anchor = geom.Pt(frame.Center().X, frame.Bottom+depths.Bottom+axisLabelGap+p.xLabelDrop()), geom.Pt(0.5, 0)
		s.Write(l)
	}
	p.writeUpright(s, p.axisLabel(p.YLabel, p.available.Height()), -max(depths.Left, p.labelDepth), p.axisColor(false))
	if p.right != nil {
		rules = append(rules, p.drawTicks(s, p.rightTicks, geom.Pt(frame.Right, 0), geom.Pt(1, 0), p.axisColor(true))...)
		p.writeUpright(s, p.axisLabel(p.Y2Label, p.available.Height()), p.rightTickDepth(), p.axisColor(true))
	}
	if p.colorBar != nil {
		left := frame.Right + p.rightDepth() + colorBarGap
		bar := geom.LTRB(left, frame.Top, left+colorBarWidth, frame.Bottom)
		p.colorBar.paint(s, bar)
		rules = append(append(rules, bar.Outline()), p.drawTicks(s, p.barTicks, geom.Pt(bar.Right, 0), geom.Pt(1, 0), theme.Text)...)
		p.writeUpright(s, p.axisLabel(p.colorBar.label, frame.Height()), depths.Right, theme.Text)
	}
	p.drawFactors(s)
	s.Stroke(rules, surface.Pen{Color: theme.Frame, Width: 1, Snap: true})
	p.drawLegend(s)
}

// writeUpright writes an axis's name beyond a depth: to the right of the frame, or if that is negative to its left.
func (p *axesLayout) writeUpright(s surface.Surface, l surface.Label, depth float64, ink color.NRGBA) {
	frame := p.area.Frame
	l.At, l.Anchor = geom.Pt(frame.Right+depth+axisLabelGap, frame.Center().Y), geom.Pt(0.5, 0)
	if depth < 0 {
		l.At.X, l.Anchor.Y = frame.Left+depth-axisLabelGap, 1
	}
	l.Angle = math.Pi / 2
	l.Color = ink
	s.Write(l)
}

// drawTicks writes the texts along the side through origin that faces outward, and returns the marks.
func (p *axesLayout) drawTicks(s surface.Surface, ticks []coord.Tick, origin, outward geom.Point, ink color.NRGBA) (marks [][]geom.Point) {
	level := outward.Y != 0
	for _, t := range ticks {
		foot := origin.Add(geom.Pt(outward.Y, math.Abs(outward.X)).Scale(t.Position))
		length := float64(tickLength)
		if t.Text == "" {
			length /= 2
		}
		marks = append(marks, []geom.Point{foot, foot.Add(outward.Scale(length))})
		l := tickLabel(t.Text)
		l.Color = ink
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
