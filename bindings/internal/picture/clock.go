package picture

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func (r *Renderer) clock(tick float64) (string, error) {
	switch {
	case r.options.Clock != nil:
		return r.options.Clock(r.model.Time())
	case r.model.IsDiscrete():
		return fmt.Sprintf("frame %d", r.model.Frames()), nil
	}
	return clockText(r.model.Time(), tick, r.seconds), nil
}

// clockText gives the time to the decimal place of a tick, so that a running clock keeps its width; with no tick, to six digits.
func clockText(t, tick float64, seconds bool) string {
	unit := struct {
		name string
		size float64
	}{"", 1}
	if seconds {
		// Hours and days would be a guess, since a script may count in days or years itself.
		scale := 100 * tick
		if tick == 0 {
			scale = t
		}
		unit.name = " s"
		for _, name := range []string{" ms", " µs", " ns", " ps", " fs"} {
			if scale > 0 && scale < 0.1*unit.size {
				unit.name = name
				unit.size /= 1000
			}
		}
	}
	t, tick = t/unit.size, tick/unit.size
	text := strconv.FormatFloat(t, 'g', 6, 64)
	if places := math.Ceil(-math.Log10(tick) - 1e-9); math.Abs(places) < 5 {
		if shifted := tick * math.Pow(10, places); (shifted < 3 || places == 0) && math.Abs(shifted-math.Round(shifted)) > 1e-6 {
			places++
		}
		text = strconv.FormatFloat(t, 'f', int(max(places, 0)), 64)
	} else if tick != 0 {
		text = strconv.FormatFloat(t, 'e', 3, 64)
	}
	return "t = " + strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(text) + unit.name
}
