package surface

import (
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/tex"
)

// Lengths in a formula, as fractions of the size of the part that they belong to.
const (
	// mathAxis is the height of a minus sign, and so of a fraction's bar.
	mathAxis  = 0.313
	xHeight   = 0.547
	capHeight = 0.73
	ruleWidth = 0.065
	clearance = 0.12
)

// Scripts and fractions are larger than TeX's, to be read on a slide.
const (
	scriptScale   = 0.72
	fractionScale = 0.85
	smallestSize  = 0.55
)

func (f face) scaled(factor float64) face {
	f.size = max(f.size*factor, smallestSize)
	return f
}

// formula sets a list of nodes on one baseline.
func (t *Typesetter) formula(nodes []tex.Node, f face) (b box) {
	for _, node := range nodes {
		switch node.Kind {
		case tex.Symbol:
			if node.Text == "′" || node.Text == "″" {
				b.width += clearance * f.size // It would touch an italic f.
			}
			b.append(t.symbol(node.Text, face{f.size, f.bold || node.Bold, node.Italic}))
		case tex.Space:
			b.width += node.Width * f.size
		case tex.Group:
			b.append(t.formula(node.Body, f))
		case tex.Scripts:
			b.append(t.scripts(node, f))
		case tex.Fraction:
			b.append(t.fraction(node, f))
		case tex.Root:
			b.append(t.root(node, f))
		case tex.Accent:
			b.append(t.accent(node, f))
		case tex.Fenced:
			b.append(t.fenced(node, f))
		}
	}
	return b
}

// symbol is characters with the bounds of their ink.
func (t *Typesetter) symbol(text string, f face) box {
	b := t.characters(text, f)
	for _, g := range b.glyphs {
		ink := t.ink(g)
		b.top = min(b.top, ink.Top)
		b.bottom = max(b.bottom, ink.Bottom)
		b.width = max(b.width, ink.Right) // An italic f leans over its end.
	}
	return b
}

func (t *Typesetter) scripts(node tex.Node, f face) box {
	const raise, drop, tallBase = 0.42, 0.2, 1.15
	b := t.formula(node.Body, f)
	above, below := t.formula(node.Above, f.scaled(scriptScale)), t.formula(node.Below, f.scaled(scriptScale))
	up, down := raise*f.size, drop*f.size
	if b.bottom-b.top > tallBase*f.size {
		up = max(up, -b.top-raise*f.size)
		down = max(down, b.bottom)
	}
	up = max(up, above.bottom+xHeight/2*f.size)
	if node.Above != nil && node.Below != nil {
		down = max(down, above.bottom-up+clearance*f.size-below.top)
	}
	lean := 0.0
	if node.Above != nil {
		lean = italicSlant / 3 * f.size
	}
	b.put(above, geom.Pt(b.width+lean, -up))
	b.put(below, geom.Pt(b.width, down))
	b.width += max(above.width+lean, below.width) + ruleWidth/2*f.size
	return b
}

func (t *Typesetter) fraction(node tex.Node, f face) box {
	part := f.scaled(fractionScale)
	above, below := t.formula(node.Above, part), t.formula(node.Below, part)
	gap := clearance * f.size
	b := box{width: max(above.width, below.width) + 3*gap}
	bar := geom.LTRB(gap, -(mathAxis+ruleWidth/2)*f.size, b.width-gap, -(mathAxis-ruleWidth/2)*f.size)
	b.addRule(bar)
	b.put(above, geom.Pt((b.width-above.width)/2, bar.Top-gap-max(above.bottom, gap/2)))
	b.put(below, geom.Pt((b.width-below.width)/2, bar.Bottom+gap+max(-below.top, capHeight*part.size)))
	return b
}

// stretched is one character whose ink reaches from top to bottom.
func (t *Typesetter) stretched(char string, f face, top, bottom float64) box {
	b := t.characters(char, f)
	for i := range b.glyphs {
		g := &b.glyphs[i]
		g.scale.Y *= (bottom - top) / t.ink(*g).Height()
		g.at.Y = top - t.ink(*g).Top
		b.top, b.bottom = top, bottom
	}
	return b
}

func (t *Typesetter) root(node tex.Node, f face) (b box) {
	body := t.formula(node.Body, f)
	top := min(body.top, -capHeight*f.size) - (clearance+ruleWidth)*f.size
	// The regular sign is as heavy as a rule.
	sign := t.stretched("√", face{size: f.size}, top, body.bottom+ruleWidth*f.size)
	b.width = ruleWidth * f.size
	if node.Above != nil {
		index := t.formula(node.Above, f.scaled(0))
		b.put(index, geom.Pt(b.width, top+0.42*(sign.bottom-top)))
		b.width += max(0, index.width-sign.width/2)
	}
	b.append(sign)
	start := b.width - clearance*f.size
	b.append(body)
	b.width += clearance * f.size
	b.addRule(geom.LTRB(start, top, b.width-ruleWidth*f.size, top+ruleWidth*f.size))
	return b
}

// accentMarks are the characters that draw the accents, by their combining characters, and their sizes. A bar is a rule.
var accentMarks = map[string]struct {
	text string
	size float64
}{
	"\u0307": {"˙", 1.15}, "\u0308": {"¨", 1.15}, "\u20db": {"…", 0.7}, "\u0302": {"ˆ", 1}, "\u0303": {"˜", 1}, "\u20d7": {"→", 0.7},
}

func (t *Typesetter) accent(node tex.Node, f face) box {
	b := t.formula(node.Body, f)
	bottom := min(b.top, -xHeight*f.size) - 0.8*clearance*f.size
	lean := 0.0
	if len(b.glyphs) > 0 {
		lean = b.glyphs[0].slant * (-bottom - xHeight/2*f.size)
	}
	accent, isCharacter := accentMarks[node.Text]
	if !isCharacter {
		thickness := ruleWidth * f.size
		b.addRule(geom.LTRB(lean+thickness, bottom-thickness, lean+b.width-thickness, bottom))
		return b
	}
	mark := t.symbol(accent.text, face{size: accent.size * f.size, bold: f.bold})
	ink := t.ink(mark.glyphs[0])
	b.put(mark, geom.Pt(b.width/2+lean-ink.Center().X, bottom-ink.Bottom))
	return b
}

func (t *Typesetter) fenced(node tex.Node, f face) (b box) {
	body := t.formula(node.Body, f)
	middle := -mathAxis * f.size
	half := max(middle-body.top, body.bottom-middle, xHeight*f.size*0.75) + ruleWidth*f.size
	b.append(t.stretched(node.Text, f, middle-half, middle+half))
	b.append(body)
	b.append(t.stretched(node.Closing, f, middle-half, middle+half))
	return b
}
