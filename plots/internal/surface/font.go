package surface

import (
	"sync"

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

// em is the size at which glyphs are read, before scaling: the font's own grid.
const em fixed.Int26_6 = 2048

// italicSlant is that of the font's own oblique faces, which are little more than the upright ones sheared.
const italicSlant = 0.194

func lazyFont(data []byte) func() *sfnt.Font {
	return sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(data)
		if err != nil {
			panic(err) // The font is part of the program.
		}
		return parsed
	})
}

// face is how some characters are set. Its size is a fraction of the label's.
type face struct {
	size         float64
	bold, italic bool
}

// glyph is a character at its place in a box.
type glyph struct {
	char  rune
	font  *sfnt.Font
	index sfnt.GlyphIndex
	at    geom.Point
	scale geom.Point
	slant float64
}

// place returns where a point of the glyph's outline lies in the box.
func (g glyph) place(p fixed.Point26_6) geom.Point {
	x, y := float64(p.X)/float64(em), float64(p.Y)/float64(em)
	return g.at.Add(geom.Pt((x-g.slant*y)*g.scale.X, y*g.scale.Y))
}

// box is typeset text. Its lengths are fractions of the label's size, from the start of the baseline, with y downwards.
type box struct {
	glyphs []glyph
	// rules are the bars of fractions and roots.
	rules []geom.Rect
	width float64
	// top and bottom bound the ink. They are only found for formulas.
	top, bottom float64
}

// put adds another box with its origin at a point, and leaves the width as it is.
func (b *box) put(other box, at geom.Point) {
	for _, g := range other.glyphs {
		g.at = g.at.Add(at)
		b.glyphs = append(b.glyphs, g)
	}
	for _, r := range other.rules {
		b.rules = append(b.rules, geom.LTRB(r.Left+at.X, r.Top+at.Y, r.Right+at.X, r.Bottom+at.Y))
	}
	b.top = min(b.top, other.top+at.Y)
	b.bottom = max(b.bottom, other.bottom+at.Y)
}

// append adds another box at the end of the baseline.
func (b *box) append(other box) {
	b.put(other, geom.Pt(b.width, 0))
	b.width += other.width
}

func (b *box) addRule(r geom.Rect) {
	b.rules = append(b.rules, r)
	b.top = min(b.top, r.Top)
}

// characters sets text from left to right.
// A failed look-up gives zero, which is the box glyph, no kerning or no advance.
func (t *Typesetter) characters(text string, f face) box {
	g := glyph{font: regularFont(), scale: geom.Pt(f.size, f.size)}
	if f.bold {
		g.font = boldFont()
	}
	if f.italic {
		g.slant = italicSlant
	}
	b := box{glyphs: make([]glyph, 0, len(text))}
	for _, char := range text {
		previous := g.index
		g.char = char
		g.index, _ = g.font.GlyphIndex(&t.buffer, char)
		kerning, _ := g.font.Kern(&t.buffer, previous, g.index, em, font.HintingNone)
		advance, _ := g.font.GlyphAdvance(&t.buffer, g.index, em, font.HintingNone)
		// A slanted letter leans about the middle of an x, so that it stays between its neighbours.
		g.at.X = b.width + f.size*(float64(kerning)/float64(em)-g.slant/4)
		b.glyphs = append(b.glyphs, g)
		b.width += f.size * float64(kerning+advance) / float64(em)
	}
	return b
}

// ink returns the bounds of a glyph's outline.
func (t *Typesetter) ink(g glyph) geom.Rect {
	bounds, _, _ := g.font.GlyphBounds(&t.buffer, g.index, em, font.HintingNone)
	return geom.RectBetween(g.place(bounds.Min), g.place(bounds.Max))
}
