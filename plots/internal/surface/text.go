package surface

import (
	"math"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/simsh/simsh/plots/internal/geom"
)

// Text is drawn as outlines of DejaVu Sans, which has Greek, superscripts and
// mathematical signs. So every format looks the same, whatever fonts a viewer has.
var (
	regularFont = lazyFont(dejavusans.TTF)
	boldFont    = lazyFont(dejavusansbold.TTF)
)

// Lengths as fractions of the text's size.
const (
	lineHeight = 1.25
	// baseline is measured from the top of a line, and centres digits in it.
	baseline = 0.99
)

// em is the size at which glyphs are read, before scaling: the font's own grid.
const em fixed.Int26_6 = 2048

func lazyFont(data []byte) func() *sfnt.Font {
	return sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(data)
		if err != nil {
			panic(err) // The font is part of the program.
		}
		return parsed
	})
}

// Typesetter measures and outlines text for one drawing.
type Typesetter struct {
	buffer sfnt.Buffer
	// Missing are the characters that the font lacks, which show as boxes.
	Missing []rune
}

func (l Label) font() *sfnt.Font {
	if l.Bold {
		return boldFont()
	}
	return regularFont()
}

// eachGlyph visits the glyphs of one line with their offsets, and returns its width.
// A failed look-up gives zero, which is the box glyph, no kerning or no advance.
func (t *Typesetter) eachGlyph(l Label, line string, visit func(r rune, glyph sfnt.GlyphIndex, x float64)) float64 {
	face, scale := l.font(), l.Size/float64(em)
	var x fixed.Int26_6
	var previous sfnt.GlyphIndex
	for _, r := range line {
		glyph, _ := face.GlyphIndex(&t.buffer, r)
		kerning, _ := face.Kern(&t.buffer, previous, glyph, em, font.HintingNone)
		advance, _ := face.GlyphAdvance(&t.buffer, glyph, em, font.HintingNone)
		if visit != nil {
			visit(r, glyph, float64(x+kerning)*scale)
		}
		x += kerning + advance
		previous = glyph
	}
	return float64(x) * scale
}

// Measure returns the width and height of the text in pixels.
func (t *Typesetter) Measure(l Label) geom.Point {
	var extent geom.Point
	for _, line := range TextLines(l.Text) {
		extent = geom.Pt(max(extent.X, t.eachGlyph(l, line, nil)), extent.Y+lineHeight*l.Size)
	}
	return extent
}

// outline visits the segments of the text's glyphs, placed on the surface.
func (t *Typesetter) outline(l Label, visit func(op sfnt.SegmentOp, points [3]geom.Point)) {
	sin, cos := math.Sincos(l.Angle)
	y := baseline*l.Size - l.Anchor.Y*t.Measure(l).Y
	for _, line := range TextLines(l.Text) {
		start := -l.Anchor.X * t.eachGlyph(l, line, nil)
		if l.Angle == 0 {
			// A baseline between two pixels would blur.
			y = math.Round(l.At.Y+y) - l.At.Y
		}
		t.eachGlyph(l, line, func(r rune, glyph sfnt.GlyphIndex, x float64) {
			if glyph == 0 && !strings.ContainsRune(string(t.Missing), r) {
				t.Missing = append(t.Missing, r)
			}
			segments, _ := l.font().LoadGlyph(&t.buffer, glyph, em, nil)
			for _, segment := range segments {
				var points [3]geom.Point
				for i, p := range segment.Args {
					q := geom.Pt(float64(p.X), float64(p.Y)).Scale(l.Size / float64(em)).Add(geom.Pt(start+x, y))
					points[i] = l.At.Add(geom.Pt(q.X*cos+q.Y*sin, q.Y*cos-q.X*sin))
				}
				visit(segment.Op, points)
			}
		})
		y += lineHeight * l.Size
	}
}

// TextLines splits text into lines without control characters, which would break XML or steer a terminal.
func TextLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text), "\n")
}

// Measurer is anything that knows how large text is.
type Measurer interface{ Measure(Label) geom.Point }

// Wrap breaks a label at spaces to fit a width, and cuts what still does not fit or exceeds maxLines.
func Wrap(m Measurer, l Label, width float64, maxLines int) Label {
	fits := func(text string) bool {
		l.Text = text
		return m.Measure(l).X <= width
	}
	var lines []string
	for _, paragraph := range TextLines(l.Text) {
		words := strings.Split(paragraph, " ")
		line := words[0]
		for _, word := range words[1:] {
			if fits(line + " " + word) {
				line += " " + word
			} else {
				lines = append(lines, line)
				line = word
			}
		}
		lines = append(lines, line)
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], lines[maxLines-1]+" "+lines[maxLines]+"…")
	}
	for i, line := range lines {
		if !fits(line) {
			runes, n := []rune(line), 0
			for n < len(runes) && fits(string(runes[:n+1])+"…") {
				n++
			}
			lines[i] = string(runes[:n]) + "…"
		}
	}
	l.Text = strings.Join(lines, "\n")
	return l
}
