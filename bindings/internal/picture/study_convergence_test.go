package picture

import (
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/plots"
)

func TestASlopeGuideIsDrawnOnlyWhereItCrossesNoLine(t *testing.T) {
	step := func(t study.Trial) float64 { return t.DT }
	line := func(constant float64) []study.Trial {
		return xslices.Map([]float64{1, 0.1, 0.01}, func(dt float64) study.Trial {
			return study.Trial{Run: &study.Run{Settings: study.Settings{DT: dt}}, Error: constant * dt * dt}
		})
	}
	for lower, want := range map[float64]bool{0.001: true, 0.5: false} {
		s := newPanel(plots.Options{XLog: true, YLog: true})
		s.slopeGuide(line(1), 2, step, slices.Concat(samplePoints(line(1), step), samplePoints(line(lower), step)))
		var svg strings.Builder
		format, _ := plots.FormatOf("guide.svg")
		if _, err := s.Encode(&svg, format); err != nil {
			t.Fatal(err)
		}
		if drawn := strings.Contains(svg.String(), "slope 2"); drawn != want {
			t.Errorf("over a line %g times as high, the guide is drawn: %v", lower, drawn)
		}
	}
}
