package scene

import (
	"math"
	"testing"
)

func TestTracedLinesKeepTheStreamFunction(t *testing.T) {
	stream := func(p [2]float64) float64 { return math.Sin(p[0]) * math.Sin(p[1]) }
	flow := func(x, y float64) (dx, dy float64) { return math.Sin(x) * math.Cos(y), -math.Cos(x) * math.Sin(y) }
	lines, err := FieldTracer(16)(flow, 6, 3)
	if err != nil || len(lines) < 6 {
		t.Fatalf("%d lines, and the error %v", len(lines), err)
	}
	for _, line := range lines {
		dx, dy := flow(line[0][0], line[0][1])
		if dx*(line[1][0]-line[0][0])+dy*(line[1][1]-line[0][1]) < 0 {
			t.Errorf("the line from %v runs against the flow", line[0])
		}
		for _, p := range line {
			if drift := stream(p) - stream(line[0]); math.Abs(drift) > 2e-3 {
				t.Fatalf("the stream function changes by %g along the line from %v", drift, line[0])
			}
		}
	}
}
