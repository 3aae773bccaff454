package tex

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"golang.org/x/image/font/sfnt"
	"pgregory.net/rapid"
)

// quoted is what Lua 5.1 makes of a text between quotes.
func quoted(label string) string {
	return regexp.MustCompile(`\\.`).ReplaceAllStringFunc(label, func(escape string) string {
		if i := strings.Index(luaEscapes, escape[1:]); i >= 0 {
			return luaControls[i : i+1]
		}
		return escape[1:]
	})
}

func TestFormulasReadTheSameBetweenQuotes(t *testing.T) {
	for label, want := range map[string]string{
		`$\omega^2$`: "ω²", `$\theta$ (rad)`: "θ (rad)", `$\alpha\beta\nu\rho\tau\varphi$`: "αβνρτφ", `$\nabla\cdot\vec E$`: "∇ ⋅ E⃗",
		`$\frac{1}{2}m\omega^2x^2$`: "(1/2)mω²x²", `$\frac{a+b}{2m}$`: "(a + b)/(2m)", `$\frac{d\theta}{dt}$`: "dθ/dt",
		`$T=2\pi\sqrt{\frac{l}{g}}$`: "T = 2π√(l/g)", `$\sqrt[3]{x}$`: "³√x", `$\sqrt{2}x$`: "√(2)x", `$\dot\phi$`: "ϕ̇", `$\hat{x}$`: "x̂",
		`$e^{-x^2/2}$`: "e^(−x²/2)", `$e^{i\pi}$`: "e^(iπ)", `$x_{i_1}^{n+1}$`: "x_(i₁)ⁿ⁺¹", `$v_yt$`: "v_y t",
		`$i\hbar\partial_t\psi$`: "iℏ∂ₜψ", `$\hbar\omega$`: "ℏω", `$\langle x^2\rangle$`: "⟨x²⟩", `$30^\circ$`: "30°", `$^{\circ}$C`: "°C",
		`$mg\sin\theta$`: "mg sin θ", `$v_x\cos(\omega t)$`: "vₓ cos(ωt)", `$3\times10^{-8}$`: "3 × 10⁻⁸", `$\pm$5`: "±5",
		`$x_i\pm 1$`: "xᵢ ± 1", `$t\to\infty$`: "t → ∞", `$a\le b$`: "a ≤ b", `$ \omega $`: "ω", `$$x^2$$`: "x²", `$F_{\mu\nu}$`: "F_(μν)",
		`$5\,\mathrm{m\,s^{-1}}$`: "5 m s⁻¹", `$5\ \mathrm{\mu m}$`: "5 μm", `$\mathrm{k\Omega}$`: "kΩ", `$\int f\,dx$`: "∫ f dx",
		`$v_\mathrm{x,max}$`: "v_(x,max)", `$v_{\rm max}$`: "vₘₐₓ", `$F_\text{in air}$`: "F_(in air)", `$f(x,y)$`: "f(x, y)",
		`$\left(\frac{a}{b}\right)^2$`: "(a/b)²", `$\left\langle v\right\rangle$`: "⟨v⟩", `$\mathcal{L}$`: "ℒ", `$M_\odot$`: "M_⊙",
		// These words hold the names of commands.
		`$E_{kin}$`: "Eₖᵢₙ", `$F_{int}$`: "Fᵢₙₜ", `$T_{in}$`: "Tᵢₙ", `$v_{circ}$`: "v_(circ)", `$x_{left}$`: "x_(left)",
		`$x_{amp}$`: "xₐₘₚ", `$\mathrm{pm}$`: "pm", `$x^{sim}$`: "x^(sim)", `$F_{quad}$`: "F_(quad)", `$mgh$`: "mgh",
	} {
		lines, problems := Parse(label)
		if got := Plain(label); got != want || problems != nil {
			t.Errorf("%s is %q, want %q; problems: %q", label, got, want, problems)
		}
		again, problems := Parse(quoted(label))
		if got := Plain(quoted(label)); got != want || problems != nil || len(again) != len(lines) {
			t.Errorf("between quotes %s is %q, want %q; problems: %q", label, got, want, problems)
		}
	}
}

func TestEveryCommandSurvivesQuotes(t *testing.T) {
	for name, c := range commands {
		label := `$1\` + name + `{R}{R}$`
		if c.class == structure && !strings.HasSuffix(name, "frac") {
			label = `$\left(\sqrt{R}\right)$`
		}
		want, problems := Parse(label)
		got, _ := Parse(quoted(label))
		if problems != nil || !reflect.DeepEqual(got[0][0].Formula, want[0][0].Formula) {
			t.Errorf("%s is %q, and between quotes %q; problems: %q", label, want[0], got[0], problems)
		}
	}
}

func TestFontsHaveEverySymbol(t *testing.T) {
	for _, file := range [][]byte{dejavusans.TTF, dejavusansbold.TTF} {
		face, err := sfnt.Parse(file)
		if err != nil {
			t.Fatal(err)
		}
		for name, c := range commands {
			if index, _ := face.GlyphIndex(nil, []rune(c.text)[0]); index == 0 && c.class != accent {
				t.Errorf(`a font lacks \%s`, name)
			}
		}
	}
}

func TestTextIsNotAFormula(t *testing.T) {
	for _, label := range []string{
		"$5 and $6", "$5-$6", "$5 in $6", "cost_a ($) and cost_b ($)", "$/kg or $/m", "US$ and A$", "$", "$$$", "$5\nor 6$", "x_0^2", `C:\data`,
	} {
		if _, problems := Parse(label); Plain(label) != label || problems != nil {
			t.Errorf("%q became %q; problems: %q", label, Plain(label), problems)
		}
	}
	if got := Plain(`$5 for $x^2$, \$a\$`); got != "$5 for x², $a$" {
		t.Errorf("got %q", got)
	}
}

func TestProblemsSayWhy(t *testing.T) {
	for label, want := range map[string]string{
		`$\foo$`:                            `$\foo$ is drawn as typed: \foo is not a command`,
		quoted(`$\foo$`):                    `$\foo$ is drawn as typed: \foo is not a command`,
		quoted(`$\mathfrak{g}$`):            `"mathfrak" is not a command`,
		quoted(`$m\,g$`):                    "lose their backslashes",
		`$\omegat$`:                         `did you mean \omega t?`,
		`$x^{2$`:                            "} is missing",
		`$x}$`:                              "a } has no {",
		`$x^$`:                              "^ needs something after it",
		`$x^a^b$`:                           "twice",
		`$\frac{a}$`:                        `\frac{a}{b}`,
		`$\left(x$`:                         `\right is missing`,
		`$\mathcal{Q}$`:                     "no script Q",
		`$\\omega$`:                         "write each backslash once",
		quoted(`\theta (rad)`):              `as in $\theta$`,
		quoted(`$\omega^2`):                 "no closing $",
		"$" + strings.Repeat("{", 99) + "$": "nested",
	} {
		if _, problems := Parse(label); len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%q: got %q, want %q", label, problems, want)
		}
	}
}

func TestAnyLabelGivesPrintableText(t *testing.T) {
	pieces := strings.Split("$|$|$|\\|{|}|^|_| |\n|\t|\x1b|\xff|u|frac|sqrt|[|left|right|(|text|rm|mathrm|x|2|,|é|dot", "|")
	rapid.Check(t, func(t *rapid.T) {
		label := "$" + strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "") + "$"
		lines, problems := Parse(label)
		for _, line := range lines {
			problems = append(problems, line.String())
		}
		if text := strings.Join(problems, ""); strings.ContainsFunc(text, unicode.IsControl) {
			t.Fatalf("got %q", text)
		}
	})
}
