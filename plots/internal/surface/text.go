package surface

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/font/sfnt"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/tex"
)

// The least room above and below a baseline, as fractions of the text's size. They centre digits in the line.
const (
	ascent  = 0.99
	descent = 0.26
)

// Notes gathers what is wrong with the labels of one drawing.
type Notes struct {
	problems []string
	// missing are the characters that the font lacks, which show as boxes.
	missing []rune
}

func (n *Notes) note(problems ...string) {
	for _, problem := range problems {
		if problem != "" && !slices.Contains(n.problems, problem) {
			n.problems = append(n.problems, problem)
		}
	}
}

// AppendNotes appends those notes that are not there already.
func (n *Notes) AppendNotes(notes []string) []string {
	all := Notes{problems: notes}
	all.note(n.problems...)
	if len(n.missing) > 0 {
		all.note(fmt.Sprintf("the font lacks %q, drawn as boxes", string(n.missing)))
	}
	return all.problems
}

// Typesetter measures and outlines text for one drawing.
type Typesetter struct {
	Notes
	buffer sfnt.Buffer
}

// textLine is a typeset line of a label. Its top and bottom include the space between lines.
type textLine struct {
	box
	logical, visual tex.Line
}

func (t *Typesetter) typeset(l Label) []textLine {
	lines, problems := tex.Parse(l.Text)
	t.note(problems...)
	f := face{size: 1, bold: l.Bold}
	set := make([]textLine, len(lines))
	for i, line := range lines {
		t.note(shapingProblem(line))
		s := textLine{logical: line, visual: visualOrder(line)}
		for _, span := range s.visual {
			if span.Formula != nil {
				s.append(t.formula(span.Formula, f))
			} else {
				s.append(t.characters(span.Text, f))
			}
		}
		s.top = min(s.top-ruleWidth, -ascent)
		s.bottom = max(s.bottom, descent)
		set[i] = s
	}
	return set
}

func extent(lines []textLine) (size geom.Point) {
	for _, line := range lines {
		size = geom.Pt(max(size.X, line.width), size.Y+line.bottom-line.top)
	}
	return size
}

// Measure returns the width and height of the text in pixels.
func (t *Typesetter) Measure(l Label) geom.Point { return extent(t.typeset(l)).Scale(l.Size) }

// WrittenLine is a line of text as it lies on a surface, for a file to make it selectable.
type WrittenLine struct {
	// Text is in the order of reading, and Visual from left to right. Both are plain Unicode.
	Text, Visual string
	// Start is the left end of the baseline, about which the line is turned by Angle.
	Start              geom.Point
	Width, Size, Angle float64
}

// outline visits the segments of the text's glyphs and rules, placed on the surface.
func (t *Typesetter) outline(l Label, visit func(op sfnt.SegmentOp, points [3]geom.Point)) (written []WrittenLine) {
	sin, cos := math.Sincos(l.Angle)
	lines := t.typeset(l)
	y := -l.Anchor.Y * extent(lines).Y * l.Size
	for _, line := range lines {
		y -= line.top * l.Size
		if l.Angle == 0 {
			// A baseline between two pixels would blur.
			y = math.Round(l.At.Y+y) - l.At.Y
		}
		place := func(p geom.Point) geom.Point {
			q := p.Scale(l.Size).Add(geom.Pt(-l.Anchor.X*line.width*l.Size, y))
			return l.At.Add(geom.Pt(q.X*cos+q.Y*sin, q.Y*cos-q.X*sin))
		}
		t.outlineBox(line.box, place, visit)
		if line.width > 0 {
			written = append(written, WrittenLine{
				Text: line.logical.String(), Visual: line.visual.String(),
				Start: place(geom.Point{}), Width: line.width * l.Size, Size: l.Size, Angle: l.Angle,
			})
		}
		y += line.bottom * l.Size
	}
	return written
}

func (t *Typesetter) outlineBox(b box, place func(geom.Point) geom.Point, visit func(op sfnt.SegmentOp, points [3]geom.Point)) {
	for _, g := range b.glyphs {
		if g.index == 0 && !slices.Contains(t.missing, g.char) {
			t.missing = append(t.missing, g.char)
		}
		segments, _ := g.font.LoadGlyph(&t.buffer, g.index, em, nil)
		for _, segment := range segments {
			var points [3]geom.Point
			for i, p := range segment.Args {
				points[i] = place(g.place(p))
			}
			visit(segment.Op, points)
		}
	}
	// A rule runs clockwise, as glyphs do, so that it leaves no hole where it overlaps one.
	for _, rule := range b.rules {
		op := sfnt.SegmentOpMoveTo
		for _, corner := range rule.Outline() {
			visit(op, [3]geom.Point{place(corner)})
			op = sfnt.SegmentOpLineTo
		}
	}
}

// TextLines splits a label into lines of plain text.
func TextLines(label string) []string {
	if label == "" {
		return nil
	}
	return strings.Split(tex.Plain(label), "\n")
}
