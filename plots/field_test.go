package plots

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/theme"
)

func contoursOf(t *testing.T, fn func(x, y float64) float64, options ContourOptions) (*Figure, []contourLevel) {
	t.Helper()
	f, square := New(Options{}), Limits{Min: -2, Max: 2}
	must(t, f.ContourOf(t.Context(), fn, square, square, 200, options, Style{}))
	return f, f.items[0].layer.(*contours).levels
}

func TestContoursLieOnRoundLevels(t *testing.T) {
	for name, c := range map[string]struct {
		fn      func(x, y float64) float64
		options ContourOptions
		want    string
	}{
		"a ramp": {func(x, _ float64) float64 { return x }, ContourOptions{}, "−1.5 −1 −0.5 0 0.5 1 1.5"},
		"a pole": {func(x, y float64) float64 { return 1 / math.Hypot(x, y) }, ContourOptions{}, "0.5 1 1.5 2 2.5 3 3.5 4"},
		"a narrow peak": {
			func(x, y float64) float64 { return math.Exp(-20 * (x*x + y*y)) }, ContourOptions{Count: 4}, "0.2 0.4 0.6 0.8",
		},
		"decades": {func(x, _ float64) float64 { return math.Pow(10, 2*x-2) }, ContourOptions{Log: true}, "10⁻⁵ 10⁻⁴ 0.001 0.01 0.1 1 10"},
		"a range": {math.Hypot, ContourOptions{Limits: Limits{Min: 1, Max: 2}, Count: 4}, "1 1.2 1.4 1.6 1.8 2"},
		"given":   {math.Hypot, ContourOptions{Levels: []float64{1.0001, 1. / 3, 1, 9, 1}}, "0.333 1 1.0001"},
	} {
		_, levels := contoursOf(t, c.fn, c.options)
		var texts []string
		for _, level := range levels {
			texts = append(texts, level.text)
			for _, line := range level.lines {
				for i := range line.x {
					const reach = 0.002 // a tenth of a cell
					x, y := line.x[i], line.y[i]
					around := []float64{c.fn(x-reach, y), c.fn(x+reach, y), c.fn(x, y-reach), c.fn(x, y+reach)}
					if level.value < slices.Min(around) || level.value > slices.Max(around) {
						t.Fatalf("%s: the contour of %g passes where the value is %g", name, level.value, c.fn(x, y))
					}
				}
			}
		}
		if got := strings.Join(texts, " "); got != c.want {
			t.Errorf("%s: the levels are %s, want %s", name, got, c.want)
		}
	}
}

func TestContoursAreLabelledOrExplained(t *testing.T) {
	f, _ := contoursOf(t, math.Hypot, ContourOptions{Levels: []float64{1.25}})
	var text strings.Builder
	must(t, f.Show(&text, Terminal{}))
	svg, _ := encoded(t, f, SVG)
	if !strings.Contains(text.String(), "1.25") || !strings.Contains(string(svg), ">1.25<") {
		t.Errorf("the level is not written:\n%s", &text)
	}
	f, _ = contoursOf(t, func(_, _ float64) float64 { return 3 }, ContourOptions{})
	if p, _ := laidOut(t, f); !slices.Equal(p.notes, []string{"no contours (every value is 3)"}) {
		t.Errorf("flat data has the notes %q", p.notes)
	}
}

func TestContoursStandOutFromAHeatmap(t *testing.T) {
	f, rows := New(Options{}), [][]float64{{0, 1, 2, 3}, {0, 1, 2, 3}}
	must(t, f.Contour(t.Context(), rows, ContourOptions{Levels: []float64{0.2, 2.8}, NoLabels: true}, Style{Width: 5}),
		f.Heatmap(rows, HeatmapOptions{}))
	if onDark, onLight := colorAt(t, f, 1.2, 1.5), colorAt(t, f, 3.8, 1.5); onDark != theme.Background || onLight != theme.Text {
		t.Errorf("the lines are %v on a dark cell and %v on a light one", onDark, onLight)
	}
}

func TestContourHeedsAnInterrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if New(Options{}).Contour(ctx, [][]float64{{0, 1}, {1, 2}}, ContourOptions{}, Style{}) == nil {
		t.Error("no error")
	}
}

func TestComponentsAreInterpolatedOnUnevenAndFallingNodes(t *testing.T) {
	grid := nodes{x: []float64{0, 1, 4}, y: []float64{5, 2, 1}}
	plane := func(x, y float64) float64 { return 2*x - 3*y + x*y }
	rows := tabulate(plane, grid.x, grid.y)
	for _, p := range [][2]float64{{0, 5}, {4, 1}, {0.5, 1.5}, {3, 4}, {1, 2}} {
		if got, want := grid.interpolate(rows, p[0], p[1]), plane(p[0], p[1]); math.Abs(got-want) > 1e-12 {
			t.Errorf("at %v: got %g, want %g", p, got, want)
		}
	}
}

func TestRightAxisHasItsOwnScale(t *testing.T) {
	f := New(Options{YLim: Limits{Min: 0, Max: 1}, Y2Lim: Limits{Min: 1, Max: 1e4}, Y2Log: true})
	must(t, f.Line([]float64{0, 1}, []float64{0.25, 0.25}, Style{Width: 4}),
		f.Line([]float64{0, 1}, []float64{1e3, 1e3}, Style{Width: 4, Dash: Solid, Right: true}))
	if left, right := colorAt(t, f, 0.5, 0.25), colorAt(t, f, 0.5, 0.75); left != SlotColor(1) || right != SlotColor(2) {
		t.Errorf("the lines are %v and %v", left, right)
	}
	_, panels := laidOut(t, f)
	if ticks := coord.Labelled(panels[0].rightTicks); len(ticks) != 5 || ticks[4].Text != "10⁴" {
		t.Errorf("the right axis has the ticks %v", ticks)
	}
}

func TestErrorsInXWidenTheAxis(t *testing.T) {
	f := New(Options{NoGrid: true})
	must(t, f.ErrorBarsXY([]float64{0}, []float64{0}, []float64{2}, nil, Style{Width: 4}))
	if along, above := colorAt(t, f, -1.9, 0), colorAt(t, f, 0, 0.5); along != SlotColor(1) || above != theme.Background {
		t.Errorf("got %v along the bar and %v above it", along, above)
	}
}
