package surface

import (
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/plots/internal/tex"
)

func TestVisualOrder(t *testing.T) {
	// Capitals stand for Hebrew letters, so that an editor shows these lines in the order in which they are stored.
	hebrew := strings.NewReplacer("A", "א", "B", "ב", "C", "ג", "D", "ד")
	for logical, want := range map[string]string{
		"ABC": "CBA", "AB (m/s)": "(m/s) BA", "AB t (s)": "t (s) BA", "AB (CD)": "(DC) BA", "AB 12.5% CD": "DC 12.5% BA",
		"x AB 12 CD y": "x DC 12 BA y", "x AB 12 y": "x 12 BA y", "x (AB)": "x (BA)", "AB $x^2+1$ CD": "DC x² + 1 BA",
	} {
		lines, _ := tex.Parse(hebrew.Replace(logical))
		if got := visualOrder(lines[0]).String(); got != hebrew.Replace(want) {
			t.Errorf("%s: got %+q, want %s", logical, got, want)
		}
	}
}

func TestScriptsAndFractionsLieWhereTeXPutsThem(t *testing.T) {
	var setter Typesetter
	ink := func(label string) map[rune]glyph {
		glyphs := map[rune]glyph{}
		for _, g := range setter.typeset(Label{Text: label})[0].glyphs {
			glyphs[g.char] = g
		}
		return glyphs
	}
	g := ink(`$x_g^{a^b}$`)
	if !(g['b'].at.Y < g['a'].at.Y && g['a'].at.Y < 0 && setter.ink(g['a']).Bottom < setter.ink(g['g']).Top && g['g'].at.Y > 0) {
		t.Errorf("the scripts lie at %+v", g)
	}
	g = ink(`$\frac{p}{b}$`)
	if setter.ink(g['p']).Bottom > -mathAxis || setter.ink(g['b']).Top < -mathAxis {
		t.Errorf("the parts of the fraction lie at %+v", g)
	}
	if tall, flat := setter.Measure(Label{Text: `$\frac{p}{b}$`, Size: 1}), setter.Measure(Label{Text: "p", Size: 1}); tall.Y <= flat.Y {
		t.Errorf("a fraction is %g high, and a letter %g", tall.Y, flat.Y)
	}
}

func TestWrapKeepsFormulasAndPricesWhole(t *testing.T) {
	l := Wrap(&Terminal{}, Label{Text: "for $5 and $6, $\nu = a + b$ holds"}, 11*DotsAcross, 9)
	if got, want := TextLines(l.Text), []string{"for $5 and", "$6,", "ν = a + b", "holds"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
