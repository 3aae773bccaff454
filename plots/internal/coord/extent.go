package coord

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/internal/english"
)

// Extent gathers what the layers of one pair of axes need.
type Extent struct {
	X, Y Range
	// Names are the categories along x, if any.
	Names []string
	// Omitted counts the present layer's points that cannot be drawn.
	Omitted [ValueClasses]int
	// LayerNotes are what else the present layer has to say.
	LayerNotes []string
	omissions  [ValueClasses]omission
	Notes      []string
	// Perspective is set by a layer whose 3D view replaces the axes.
	Perspective Perspective
	// Scrolls says that the axes move in an animation, so the frame must not depend on the width of their numbers.
	Scrolls bool
}

// IncludePoint widens both ranges to hold a point, or counts it as omitted. A blank is a gap that needs no note.
func (e *Extent) IncludePoint(x, y float64) {
	if blank.Is(x) || blank.Is(y) {
		return
	}
	problem := max(Classify(x, e.X.Log), Classify(y, e.Y.Log))
	e.Omitted[problem]++
	if problem == Drawable {
		e.X.Include(x)
		e.Y.Include(y)
	}
}

// IncludeSeries takes in points, but not those that limits on x hide together with their neighbours.
func (e *Extent) IncludeSeries(x, y []float64) {
	for i := range x {
		if !e.X.Excludes(x[max(i-1, 0)], x[i]) || !e.X.Excludes(x[i], x[min(i+1, len(x)-1)]) {
			e.IncludePoint(x[i], y[i])
		}
	}
}

// omission counts the points of one ValueClass that were left out.
type omission struct {
	points int
	series []string
}

// FinishLayer records what the latest layer could not draw, under its label.
func (e *Extent) FinishLayer(name string) {
	for problem, n := range e.Omitted {
		if lost := &e.omissions[problem]; n > 0 {
			lost.points += n
			if name != "" && !slices.Contains(lost.series, name) {
				lost.series = append(lost.series, name)
			}
		}
	}
	for _, remark := range e.LayerNotes {
		if name != "" {
			remark = name + ": " + remark
		}
		e.Notes = append(e.Notes, remark)
	}
	e.Omitted = [ValueClasses]int{}
	e.LayerNotes = nil
}

// Finish adds one note for each reason that points were left out.
func (e *Extent) Finish() {
	for problem := ValueClasses - 1; problem > Drawable; problem-- {
		if lost := e.omissions[problem]; lost.points > 0 {
			note := fmt.Sprintf("%s left out (%s)", english.Count(lost.points, "point"), problem)
			if len(lost.series) > 0 {
				note += ": " + strings.Join(lost.series, ", ")
			}
			e.Notes = append(e.Notes, note)
		}
	}
}

// Range returns the axis that a vertical or a horizontal line crosses.
func (e *Extent) Range(vertical bool) *Range {
	if vertical {
		return &e.X
	}
	return &e.Y
}
