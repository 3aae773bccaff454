package plots

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/plots/internal/theme"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// laidOut returns the page of a figure, and its panels in order.
func laidOut(t *testing.T, f *Figure) (*page, []*axesLayout) {
	t.Helper()
	p, err := newPage(f)
	must(t, err)
	var panels []*axesLayout
	for _, v := range p.root.subplots() {
		panels = append(panels, p.layouts[v])
	}
	return p, panels
}

// colorAt returns the colour of the picture at a point of the data.
func colorAt(t *testing.T, f *Figure, x, y float64) color.NRGBA {
	t.Helper()
	p, panels := laidOut(t, f)
	at, _ := panels[0].area.At(x, y)
	return color.NRGBA(p.raster().RGBAAt(int(at.X*p.zoom), int(at.Y*p.zoom)))
}

func TestInkLandsOnTheData(t *testing.T) {
	f := New(Options{YLog: true, NoGrid: true, Width: 1200, Height: 900})
	must(t, f.Line([]float64{0, 2, 3, 4, 5}, []float64{1, 100, 0, 100, 100}, Style{}), f.Scatter([]float64{1}, []float64{50}, Style{}))
	for _, c := range []struct {
		x, y float64
		want color.NRGBA
	}{{1, 10, SlotColor(1)}, {3, 100, theme.Background}, {4.5, 100, SlotColor(1)}, {1, 50, SlotColor(2)}} {
		if got := colorAt(t, f, c.x, c.y); got != c.want {
			t.Errorf("at %g, %g: got %v, want %v", c.x, c.y, got, c.want)
		}
	}
}

func TestLineToAFarPointKeepsItsSlope(t *testing.T) {
	f := New(Options{XLim: Limits{Min: 0, Max: 1}, YLim: Limits{Min: 0, Max: 1}})
	must(t, f.Line([]float64{1e60, 0}, []float64{0.5e60, 0}, Style{Width: 4}))
	if got := colorAt(t, f, 0.9, 0.45); got != SlotColor(1) {
		t.Errorf("got %v on the line", got)
	}
}

func TestThinningKeepsASpike(t *testing.T) {
	x, y := spaced(0, 1, 200001, false), make([]float64, 200001)
	y[100000] = 1
	f := New(Options{})
	must(t, f.Line(x, y, Style{}))
	if got := colorAt(t, f, 0.5, 0.95); got != SlotColor(1) {
		t.Errorf("got %v on the spike", got)
	}
}

func TestHeatmapHasItsFirstRowLowest(t *testing.T) {
	f := New(Options{})
	must(t, f.Heatmap([][]float64{{0, 0}, {math.NaN(), 1}}, HeatmapOptions{X: []float64{10, 20}, Colormap: Gray}))
	if low, high := colorAt(t, f, 20, 1), colorAt(t, f, 20, 2); low.R > 5 || high.R < 250 {
		t.Errorf("got %v below and %v above", low, high)
	}
	if got := colorAt(t, f, 10, 2); got != theme.Background {
		t.Errorf("NaN is drawn as %v", got)
	}
}

func TestHistogramCounts(t *testing.T) {
	for _, c := range []struct {
		values         []float64
		binning        Binning
		edges, heights []float64
	}{
		{[]float64{0, 1, 2, 4}, Binning{Bins: 2}, []float64{0, 2, 4}, []float64{2, 2}},
		{[]float64{1, 2, 2, 3}, Binning{}, []float64{0.5, 1.5, 2.5, 3.5}, []float64{1, 2, 1}},
		{[]float64{0, 1, 2, 9, math.NaN()}, Binning{Edges: []float64{0, 1, 3}, Density: true}, []float64{0, 1, 3}, []float64{0.25, 0.25}},
		{[]float64{1, 10, 100, 1000}, Binning{Bins: 3, Log: true}, []float64{1, 10, 100, 1000}, []float64{1, 1, 2}},
		{[]float64{1, 2, 4, 8, 16, 32}, Binning{Bins: 5, Log: true}, []float64{1, 2, 4, 8, 16, 32}, []float64{1, 1, 1, 1, 2}},
		{[]float64{0, 0.1, 0.2, 0.3, 0.4}, Binning{Bins: 4}, []float64{0, 0.1, 0.2, 0.3, 0.4}, []float64{1, 1, 1, 2}},
	} {
		if h := newHistogram(c.values, c.binning); !slices.Equal(h.edges, c.edges) || !slices.Equal(h.heights, c.heights) {
			t.Errorf("%v: got %v in %v, want %v in %v", c.values, h.heights, h.edges, c.heights, c.edges)
		}
	}
}

func TestCurveSampling(t *testing.T) {
	for _, c := range []struct {
		name      string
		fn        func(float64) float64
		pieces    int
		top, most float64 // bounds on the upper end of the y axis
	}{
		{"tan", math.Tan, 5, 3, 50},
		{"1/x", func(x float64) float64 { return 1 / x }, 2, 1, 20},
		{"floor", func(x float64) float64 { return math.Floor(x + 0.5) }, 11, 5, 6},
		{"a narrow resonance", func(x float64) float64 { return 1 / ((x-1)*(x-1) + 1e-6) }, 1, 1e6, 1.1e6},
		{"a cube root", math.Cbrt, 1, 1.7, 2},
		{"a constant", func(float64) float64 { return 0.1 }, 1, 0.1, 0.11},
	} {
		f := New(Options{})
		must(t, f.Curve(c.fn, -5, 5, Style{}))
		p, panels := laidOut(t, f)
		lines, _ := f.items[0].layer.(*curve).trace(&panels[0].area)
		if top := panels[0].area.Y.High; len(lines) != c.pieces || top < c.top || top > c.most || len(p.notes) > 0 {
			t.Errorf("%s has %d pieces, reaches %g and notes %q", c.name, len(lines), top, p.notes)
		}
	}
}

func TestCurveTooRoughToDrawSaysSo(t *testing.T) {
	f := New(Options{})
	must(t, f.Curve(func(x float64) float64 { return math.Sin(1e6 * x) }, 0, 1, Style{}))
	if p, _ := laidOut(t, f); len(p.notes) != 1 || !strings.Contains(p.notes[0], "too fast") {
		t.Errorf("got the notes %q", p.notes)
	}
}

func TestNamedBarsShareTheirPlaces(t *testing.T) {
	f := New(Options{})
	must(t, f.NamedBars([]string{"a", "b"}, []float64{1, 2}, Style{}), f.NamedBars([]string{"c", "a"}, []float64{3, 4}, Style{}))
	if x := f.items[1].layer.(*bars).x; !slices.Equal(x, []float64{3, 1}) {
		t.Errorf("the second bars stand at %v", x)
	}
	if err := f.NamedBars([]string{"d", "d"}, []float64{1, 2}, Style{}); err == nil || len(f.categories) != 3 {
		t.Errorf("a repeated name gave %v and left %q", err, f.categories)
	}
}

func TestLegendKeepsOffTheData(t *testing.T) {
	for name, fn := range map[string]func(float64) float64{
		"rising": math.Exp, "falling": math.Acos, "everywhere": func(x float64) float64 { return math.Sin(60 * x) },
	} {
		f := New(Options{})
		must(t, f.Curve(fn, 0, 1, Style{Label: name}))
		_, panels := laidOut(t, f)
		p := panels[0]
		if p.legend.above != (name == "everywhere") {
			t.Errorf("%s: above is %v", name, p.legend.above)
		}
		for _, x := range spaced(0, 1, 500, false) {
			if at, _ := p.area.At(x, fn(x)); !p.legend.above && p.legendBox(p.sizeLegend(), p.legend.where).Contains(at) {
				t.Fatalf("%s: the legend covers x = %g", name, x)
			}
		}
	}
}

func TestLooks(t *testing.T) {
	f := New(Options{})
	for _, style := range []Style{{Reference: true}, {Slot: 1}, {Label: "a"}, {Label: "a"}, {Color: color.White}} {
		must(t, f.Line(nil, nil, style))
	}
	styles := resolveStyles(f.items)
	for i, want := range []color.NRGBA{theme.Text, SlotColor(1), SlotColor(2), SlotColor(2), theme.Background} {
		if styles[i].rgba != want {
			t.Errorf("line %d is %v, want %v", i, styles[i].rgba, want)
		}
	}
	if styles[1].Dash == styles[2].Dash || styles[2].Dash != styles[3].Dash {
		t.Errorf("the dashes are %s, %s and %s", styles[1].Dash, styles[2].Dash, styles[3].Dash)
	}
}

func TestASlotRecolorsNoEarlierSeries(t *testing.T) {
	f := New(Options{})
	must(t, f.Scatter(nil, nil, Style{}), f.Line(nil, nil, Style{}), f.Line(nil, nil, Style{Slot: 1}), f.Line(nil, nil, Style{}))
	styles := resolveStyles(f.items)
	for i, slot := range []int{1, 2, 1, 3} {
		if styles[i].rgba != SlotColor(slot) {
			t.Errorf("series %d is %v, want %v", i, styles[i].rgba, SlotColor(slot))
		}
	}
}

func TestNoisyLinesAreSolidUnlessAsked(t *testing.T) {
	f := New(Options{})
	x := spaced(0, 1, 2500, false)
	must(t, f.Line(x, x, Style{}), f.Line(x, noise(len(x), 1), Style{}), f.Line(x, noise(len(x), 2), Style{Slot: 3}),
		f.Line(x, noise(len(x), 3), Style{Dash: Dotted}), f.Curve(func(x float64) float64 { return math.Sin(40 * x) }, 0, 1, Style{Slot: 2}))
	_, panels := laidOut(t, f)
	for i, want := range []Dash{Solid, Solid, Solid, Dotted, Dashed} {
		if got := panels[0].styles[i].Dash; got != want {
			t.Errorf("line %d is %s, want %s", i, got, want)
		}
	}
}

func TestLegendShowsWhiteMarks(t *testing.T) {
	white := Style{Label: "snow", Color: color.White}
	for name, add := range map[string]func(*Figure) error{
		"line":    func(f *Figure) error { return f.Line(nil, nil, white) },
		"scatter": func(f *Figure) error { return f.Scatter(nil, nil, white) },
		"bars":    func(f *Figure) error { return f.Bars(nil, nil, white) },
		"key":     func(f *Figure) error { f.AddLegendKey("snow", color.White); return nil },
	} {
		f := New(Options{Legend: LegendTopLeft})
		must(t, add(f))
		p, panels := laidOut(t, f)
		b, picture := panels[0].legendBox(panels[0].sizeLegend(), panels[0].legend.where), p.raster()
		x, middle := int(b.Left+legendPadding+swatchWidth/2), int(b.Center().Y)
		darkest := uint8(0xff)
		for y := middle - legendRow/2; y < middle; y++ {
			darkest = min(darkest, theme.Lightness(picture.At(x, y)))
		}
		if mark := theme.Lightness(picture.At(x, middle)); mark < 0xf0 || darkest > 0xc0 {
			t.Errorf("%s: the mark's lightness is %d, and that around it %d", name, mark, darkest)
		}
	}
}

func TestFirstSeriesIsSolidAfterAReference(t *testing.T) {
	f := New(Options{})
	must(t, f.Line(nil, nil, Style{Reference: true}), f.Line(nil, nil, Style{Label: "a"}))
	if dash := resolveStyles(f.items)[1].Dash; dash != Solid {
		t.Errorf("it is %s", dash)
	}
}

func TestCoveredLinesAreFound(t *testing.T) {
	f := New(Options{})
	must(t, f.Curve(math.Sin, 0, 6, Style{}), f.Curve(math.Cos, 0, 6, Style{}), f.Curve(math.Sin, 0, 6, Style{}))
	_, panels := laidOut(t, f)
	if l := panels[0].styles; l[0].covers != 1 || l[1].covers != 0 || l[2].covers != 0 {
		t.Errorf("covered by %d, %d and %d", l[0].covers, l[1].covers, l[2].covers)
	}
}

func TestEqualAspect(t *testing.T) {
	for _, options := range []Options{{}, {XLim: Limits{Min: 0, Max: 9}},
		{XLim: Limits{Min: 0, Max: 1}, YLim: Limits{Min: 0, Max: 7}}, {Width: 300, Height: 900}} {
		options.Equal = true
		f := New(options)
		must(t, f.Line([]float64{0, 3}, []float64{0, 1}, Style{}))
		_, panels := laidOut(t, f)
		if ratio := panels[0].area.X.PerPixel() / panels[0].area.Y.PerPixel(); math.Abs(ratio-1) > 1e-9 {
			t.Errorf("%+v: the ratio is %g", options, ratio)
		}
	}
}

func TestEqualAxesShrinkToTheData(t *testing.T) {
	for _, c := range []struct {
		height float64
		limits Limits
	}{{55, Limits{}}, {55, Limits{Min: 0, Max: 60}}, {5, Limits{}}} {
		f := New(Options{Equal: true, YLim: c.limits})
		must(t, f.Line([]float64{0, 120, 240}, []float64{0, c.height, 0}, Style{}))
		p, panels := laidOut(t, f)
		if a := panels[0].area; a.Y.Low < -3 || a.Y.High > 60 || p.size.Y-a.Frame.Height() > 140 || a.Frame.Height() < 100 {
			t.Errorf("%+v: y runs from %g to %g over %g of %g pixels", c, a.Y.Low, a.Y.High, a.Frame.Height(), p.size.Y)
		}
		if width, height := f.Size(); p.raster().Rect != image.Rect(0, 0, width, height) {
			t.Errorf("%+v: the size is said to be %d by %d, and is %v", c, width, height, p.size)
		}
	}
}

func TestPanelsLineUp(t *testing.T) {
	upper, lower := New(Options{YLabel: "height"}), New(Options{})
	must(t, upper.Line([]float64{0, 1}, []float64{0, 1}, Style{Label: "a"}),
		lower.Line([]float64{1, 9}, []float64{1e-9, 2e-9}, Style{Label: "a"}))
	f, err := Panels([]*Figure{upper, lower}, PanelOptions{ShareX: true, Heights: []float64{2, 1}})
	must(t, err)
	_, panels := laidOut(t, f)
	a, b := panels[0].area, panels[1].area
	if a.X.Position(0) != b.X.Position(0) || a.X.Position(9) != b.X.Position(9) || a.X.High < 9 {
		t.Errorf("the x axes are %+v and %+v", a.X, b.X)
	}
	if ratio := a.Frame.Height() / b.Frame.Height(); math.Abs(ratio-2) > 1e-9 || len(panels[1].keys) != 0 {
		t.Errorf("the heights' ratio is %g, and the second legend has %d keys", ratio, len(panels[1].keys))
	}
}

func TestParseColor(t *testing.T) {
	for text, want := range map[string]uint32{"Steel Blue": 0x4682b4, "#f80": 0xff8800, "#0072B2": 0x0072b2} {
		if got, err := ParseColor(text); err != nil || got != theme.RGB(want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "#12", "#12345g", "ff0000"} {
		if _, err := ParseColor(text); err == nil || !strings.Contains(err.Error(), "#rrggbb") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
