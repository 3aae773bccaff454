package plots

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/xml"
	"image"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func encoded(t testing.TB, f *Figure, format Format) ([]byte, []string) {
	t.Helper()
	var file bytes.Buffer
	notes, err := f.Encode(&file, format)
	must(t, err)
	return file.Bytes(), notes
}

func shown(t *testing.T, f *Figure, terminal Terminal) string {
	t.Helper()
	var out strings.Builder
	must(t, f.Show(&out, terminal))
	return out.String()
}

func noise(n int, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	values := make([]float64, n)
	for i := range values {
		values[i] = random.Float64()
	}
	return values
}

func TestSameFigureSameBytes(t *testing.T) {
	var figures []*Figure
	for seed := range uint64(4) {
		f := New(Options{Title: "θ"})
		must(t, f.Heatmap([][]float64{noise(3, seed)}, HeatmapOptions{}), f.Line(noise(5, 1), noise(5, 2), Style{Label: "a", Alpha: 0.5}))
		figures = append(figures, f)
	}
	f, err := Panels(figures, PanelOptions{Width: 400, Height: 300})
	must(t, err)
	for _, format := range []Format{PNG, SVG, PDF} {
		first, _ := encoded(t, f, format)
		if again, _ := encoded(t, f, format); !bytes.Equal(first, again) {
			t.Errorf("two %s files differ", format)
		}
		if format == PDF && !bytes.Contains(first, []byte("/CreationDate (D:1970")) {
			t.Error("the PDF holds the present time")
		}
	}
}

func TestPNGDecodesToTheImage(t *testing.T) {
	f := New(Options{Title: "Waves", Width: 333, Height: 211})
	must(t, f.Curve(math.Sin, 0, 9, Style{}))
	file, _ := encoded(t, f, PNG)
	got, decodeErr := png.Decode(bytes.NewReader(file))
	want, _, err := f.Image()
	must(t, decodeErr, err)
	if got.Bounds() != image.Rect(0, 0, 333, 211) || !bytes.Equal(got.(*image.RGBA).Pix, want.(*image.RGBA).Pix) {
		t.Errorf("the file of %v differs from the image of %v", got.Bounds(), want.Bounds())
	}
}

func TestTextStaysText(t *testing.T) {
	f := New(Options{Title: "<b>&\x1b[2J\xff", XLabel: "10⁻³ ∇ θ 漢"})
	file, notes := encoded(t, f, SVG)
	var svg struct {
		Title       string `xml:"title"`
		Description string `xml:"desc"`
	}
	must(t, xml.Unmarshal(file, &svg))
	if !strings.HasPrefix(svg.Title, "<b>&") || !strings.Contains(svg.Description, "10⁻³ ∇ θ") {
		t.Errorf("got %+v", svg)
	}
	if want := []string{`the font lacks "漢", drawn as boxes`}; !slices.Equal(notes, want) {
		t.Errorf("got the notes %q", notes)
	}
	if text := shown(t, f, Terminal{}); strings.Contains(text, "\x1b") {
		t.Errorf("an escape reached the terminal: %q", text)
	}
}

// svgTexts returns the text elements of a figure.
func svgTexts(t *testing.T, f *Figure) []string {
	t.Helper()
	file, _ := encoded(t, f, SVG)
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	must(t, xml.Unmarshal(file, &svg))
	return svg.Texts
}

func TestTextCanBeSelected(t *testing.T) {
	f := New(Options{Title: `$\omega_0^2$ </text> (a) \ é`, YLabel: `$\theta$ (°)`, XLabel: "😀 漢"})
	want := []string{`ω₀² </text> (a) \ é`, "θ (°)", "0.4"}
	for _, text := range want {
		if texts := svgTexts(t, f); !slices.Contains(texts, text) {
			t.Errorf("the SVG lacks %q in %q", text, texts)
		}
	}
	file, _ := encoded(t, f, PDF)
	reader := exec.Command("pdftotext", "-", "-")
	if reader.Err != nil {
		t.Skip("pdftotext is not installed")
	}
	reader.Stdin = bytes.NewReader(file)
	texts, err := reader.CombinedOutput()
	must(t, err)
	for _, text := range want {
		if !bytes.Contains(texts, []byte(text)) {
			t.Errorf("the PDF lacks %q in %q", text, texts)
		}
	}
}

func TestAxesShowTheirFactorOnce(t *testing.T) {
	f := New(Options{})
	must(t, f.Heatmap([][]float64{{0, 4e20}, {0, 0}}, HeatmapOptions{X: []float64{0, 1e6}, Y: []float64{0, 1e-9}}))
	factors := slices.DeleteFunc(svgTexts(t, f), func(text string) bool { return !strings.Contains(text, "×") })
	if !slices.Equal(factors, []string{"×10⁶", "×10⁻⁹", "×10²⁰"}) {
		t.Errorf("got %q", factors)
	}
	f = New(Options{XLog: true, XLim: Limits{Min: 1e-9, Max: 1e-8}})
	if texts := svgTexts(t, f); !slices.Contains(texts, "2×10⁻⁹") || !slices.Contains(texts, "10⁻⁸") {
		t.Errorf("a log axis has %q", texts)
	}
}

func TestLabelsThatCannotBeRightSaySo(t *testing.T) {
	for label, want := range map[string]string{
		`$\foo$`: `\foo is not a command`, strings.Repeat("long ", 99) + "\theta": `\theta is not typeset`,
		"\u0632\u0645\u0646": "cannot join", "\u05d6\u05b0": "Hebrew points", "$\u05d6\u05de$": "backwards", "\u202eab": "overrides",
	} {
		f := New(Options{})
		must(t, f.Line(nil, nil, Style{Label: label}))
		_, notes := encoded(t, f, SVG)
		if len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("%+q: got the notes %q", label, notes)
		}
	}
	text := shown(t, New(Options{Title: `$\foo$`, YLabel: "$omega^2$", XLabel: "\u05d6\u05de"}), Terminal{})
	for _, want := range []string{"ω²\n", `note: $\foo$ is drawn as typed`, "note: some terminals show right-to-left"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestNotesCountWhatIsLeftOut(t *testing.T) {
	f := New(Options{YLog: true})
	x := []float64{1, 2, 3, 4}
	must(t, f.Line(x, []float64{0, 1, math.NaN(), 1e308}, Style{Label: "a"}), f.Scatter(x, []float64{-1, 0, 1, 2}, Style{Label: "b"}))
	want := []string{
		"1 point left out (NaN or infinite): a", "1 point left out (beyond ±1e300): a",
		"3 points left out (zero or negative on a log axis): a, b",
	}
	if _, notes := encoded(t, f, PNG); !slices.Equal(notes, want) {
		t.Errorf("got %q", notes)
	}
}

func TestLargeDataMakeSmallFiles(t *testing.T) {
	const n = 100000
	cloud, trace := New(Options{}), New(Options{})
	must(t, cloud.Scatter(noise(n, 1), noise(n, 2), Style{}), trace.Line(spaced(0, 1, n, false), noise(n, 3), Style{}))
	for _, f := range []*Figure{cloud, trace} {
		if file, _ := encoded(t, f, SVG); len(file) > 1e6 {
			t.Errorf("the SVG has %d bytes", len(file))
		}
	}
}

// awkwardFigure has layers of every kind, of values that strain an axis.
func awkwardFigure(random *rand.Rand) *Figure {
	pool := []float64{
		0, 1, -1, 0.5, 3, 1 + 1e-15, 1 + 1e-13, 1e17, 1e-17, 1e-299, 5e-324, 1e300, -1e300, 1e308, -1e308,
		math.NaN(), math.Inf(1), math.Inf(-1),
	}
	random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	pool = pool[:1+random.IntN(6)]
	value := func() float64 { return pool[random.IntN(len(pool))] }
	chance := func() bool { return random.IntN(3) == 0 }
	n := random.IntN(16)
	series := func() []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = value()
		}
		return values
	}
	limits := func() Limits { return Limits{Min: value(), Max: value()} }
	f := New(Options{XLog: chance(), YLog: chance(), Equal: chance(), Title: "a title", YLabel: "y"})
	for _, lim := range []*Limits{&f.XLim, &f.YLim} {
		*lim = limits()
		if !chance() || f.Validate() != nil {
			*lim = Limits{}
		}
	}
	style := Style{Label: "series", Right: chance()}
	layers := []func() error{
		func() error { return f.Line(series(), series(), style) },
		func() error { return f.Line(series(), series(), Style{Dash: Dotted, Marker: Ring}) },
		func() error { return f.Scatter(series(), series(), style) },
		func() error { return f.ErrorBarsXY(series(), series(), series(), series(), style) },
		func() error {
			options := ContourOptions{X: []float64{value(), value()}, Log: chance(), Colormap: []Colormap{"", Heat}[random.IntN(2)]}
			return f.Contour(context.Background(), [][]float64{series(), series(), series()}, options, Style{})
		},
		func() error { return f.Band(series(), series(), series(), style) },
		func() error { return f.HBand(value(), value(), style) },
		func() error { return f.VLine(value(), style) },
		func() error { return f.Text(value(), value(), "text", style) },
		func() error { return f.Bars(series(), series(), style) },
		func() error {
			return f.NamedBars([]string{"one", "", "a rather long name"}, []float64{value(), value(), 1}, style)
		},
		func() error {
			return f.Hist(series(), Binning{Bins: random.IntN(3), Log: chance(), Density: chance()}, style)
		},
		func() error { return f.Arrows(series(), series(), series(), series(), 0, style) },
		func() error {
			k := value()
			return f.Curve(func(x float64) float64 { return k / x }, value(), value(), style)
		},
		func() error { return f.Heatmap([][]float64{series(), series()}, HeatmapOptions{Log: chance()}) },
		func() error { return f.HeatmapOf(math.Max, limits(), limits(), 3, HeatmapOptions{}) },
		func() error {
			return f.DirectionField(func(_, _ float64) (float64, float64) { return value(), value() }, limits(), limits(), 3, style)
		},
	}
	for range 1 + random.IntN(3) {
		_ = layers[random.IntN(len(layers))]() // A refusal is as good as a picture.
	}
	if f.Validate() != nil {
		f.XLim = Limits{} // Log bins have made it a log axis.
	}
	return f
}

func TestAwkwardDataDraw(t *testing.T) {
	broken := regexp.MustCompile(`[ML,"]-?(NaN|\+?Inf)`)
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 1))
		f := awkwardFigure(random)
		if seed%4 == 0 {
			var err error
			f, err = Panels([]*Figure{f, awkwardFigure(random)}, PanelOptions{ShareX: true, Columns: random.IntN(3)})
			must(t, err)
		}
		f.Width, f.Height = MinSize+random.IntN(200), MinSize+random.IntN(200)
		encoded(t, f, PNG)
		if file, _ := encoded(t, f, SVG); broken.Match(file) {
			t.Errorf("seed %d: the SVG holds %s", seed, broken.Find(file))
		}
		if text := shown(t, f, Terminal{Columns: random.IntN(100), Rows: random.IntN(40)}); !strings.Contains(text, "└") {
			t.Errorf("seed %d: no axes in\n%s", seed, text)
		}
	}
}

func TestBraille(t *testing.T) {
	f := New(Options{Title: "Ramp", XLabel: "t", YLabel: "y", XLim: Limits{Min: 0, Max: 2}, YLim: Limits{Min: 0, Max: 4}})
	must(t, f.Line([]float64{0, 0.98}, []float64{4, 4}, Style{Label: "top"}), f.Scatter([]float64{2}, []float64{0}, Style{}))
	want := `Ramp
⠤⠤⠤⠤⠤ top
y
4 ┤⠉⠉⠉⠉⠉⠉⠉⠉⠉⠉⠉⠉⠉⠁
3 ┤
  │
2 ┤
1 ┤
0 ┤                          ●
  └┬────────────┬────────────┬
   0            1            2
                t
`
	if got := shown(t, f, Terminal{Columns: 31, Rows: 10}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := shown(t, f, Terminal{Color: true}); !strings.Contains(got, "\x1b[0;38;5;25m⠤") {
		t.Errorf("no blue line in %q", got)
	}
}

func TestInlineImagesKeepTheirShapeAndNotes(t *testing.T) {
	f := New(Options{Title: "漢", Height: 333})
	must(t, f.Line([]float64{0, 1}, []float64{0, math.NaN()}, Style{Label: "$\theta$"}))
	const cellAspect = 2.3
	for protocol, pattern := range map[Protocol]string{
		Kitty:  `\x1b_G(?:a=T,f=100,q=2,c=(\d+),r=(\d+),)?m=[01];([^\x1b]+)\x1b\\`,
		ITerm2: `\x1b\]1337;File=inline=1;size=\d+;width=(\d+);height=(\d+);[^:]+:([^\a]+)\a`,
	} {
		text := shown(t, f, Terminal{Protocol: protocol, CellAspect: cellAspect})
		matches := regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
		var data string
		for _, match := range matches {
			data += match[3]
		}
		picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
		must(t, err)
		columns, _ := strconv.ParseFloat(matches[0][1], 64)
		rows, _ := strconv.ParseFloat(matches[0][2], 64)
		if size := picture.Bounds().Size(); math.Abs(float64(size.X)*rows*cellAspect/columns-float64(size.Y)) > 0.5 {
			t.Errorf("protocol %d: an image of %v fills %g by %g cells", protocol, size, columns, rows)
		}
		if want := "\nnote: 1 point left out (NaN or infinite): θ\nnote: the font lacks \"漢\", drawn as boxes\n"; !strings.HasSuffix(text, want) {
			t.Errorf("protocol %d ends with %q", protocol, text[len(text)-len(want):])
		}
	}
}

func TestDetectProtocol(t *testing.T) {
	for environment, want := range map[[3]string]Protocol{
		{"xterm-kitty"}: Kitty, {"xterm-256color", "iTerm.app"}: ITerm2, {"xterm-256color", "Apple_Terminal"}: Braille,
		{"xterm-kitty", "", "1"}: Braille, {"screen", "iTerm.app"}: Braille,
	} {
		values := map[string]string{"TERM": environment[0], "TERM_PROGRAM": environment[1], "TMUX": environment[2]}
		if got := DetectProtocol(func(name string) string { return values[name] }); got != want {
			t.Errorf("%v: got %d, want %d", values, got, want)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	simple, trace, cloud := New(Options{Title: "Waves", XLabel: "t", YLabel: "y"}), New(Options{}), New(Options{})
	must(b, simple.Curve(math.Sin, 0, 9, Style{Label: "sine"}),
		trace.Line(spaced(0, 1, 1e6, false), noise(1e6, 1), Style{Label: "noise"}),
		cloud.Scatter(noise(1e5, 1), noise(1e5, 2), Style{}))
	for i, f := range []*Figure{simple, trace, cloud} {
		for _, format := range []Format{PNG, SVG, PDF} {
			b.Run([]string{"simple", "million", "scatter"}[i]+"/"+string(format), func(b *testing.B) {
				for b.Loop() {
					_, err := f.Encode(io.Discard, format)
					must(b, err)
				}
			})
		}
	}
}
