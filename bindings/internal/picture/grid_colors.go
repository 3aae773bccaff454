package picture

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// gridColors gives all the pictures of a grid one range of colours.
type gridColors struct {
	GridOptions
	grid   *grid.Grid
	values valueRange
}

// palette is the script's choice of colours, completed from the values seen so far.
func (g *gridColors) palette() (plots.Palette, error) {
	colors, chosen := g.Palette()
	// States name the values from 0 up, so with negative ones they need a palette.
	if g.Automaton && !chosen && g.Limits == nil && (g.States == nil || g.values.low >= 0) {
		colors.Swatches = g.values.swatches(g.grid.Law().States())
	}
	if g.Limits != nil {
		if colors.RGB || colors.Swatches != nil {
			return colors, declare.Errorf(`limits are for a colour map, such as palette = "viridis"`)
		}
		colors.Limits = *g.Limits
	}
	if len(g.States) > len(colors.Swatches) {
		return colors, declare.Errorf("states has %d names, but the palette lists %d colours; give a palette with a colour for each",
			len(g.States), len(colors.Swatches))
	}
	colors.Swatches = slices.Clone(colors.Swatches)
	for i, name := range g.States {
		colors.Swatches[i].Name = name
	}
	return g.values.scale(colors), nil
}

// valueRange gathers the values that the pictures of one drawing or animation hold. It always includes 0.
type valueRange struct {
	low, high  float64
	fractional bool
	// hasZero says that some cell did hold 0.
	hasZero bool
}

func (r *valueRange) include(value float64) {
	r.low, r.high = min(r.low, value), max(r.high, value)
	r.fractional = r.fractional || value != math.Trunc(value)
	r.hasZero = r.hasZero || value == 0
}

// scale gives a colour map that has no limits those of the range, centred on zero if it is for both signs.
// An open end is taken from the range too, unless all the values lie beyond the other end.
func (r valueRange) scale(p plots.Palette) plots.Palette {
	p.Colormap = cmp.Or(p.Colormap, plots.DefaultColormap(r.low, r.high))
	swing := max(-r.low, r.high)
	low, high := p.Limits.Min, p.Limits.Max
	switch {
	case math.IsNaN(low) && r.low < high:
		p.Limits.Min = r.low
	case math.IsNaN(high) && r.high > low:
		p.Limits.Max = r.high
	case math.IsNaN(low) && !math.IsNaN(high):
		p.Limits.Min = high - max(math.Abs(high), 1)
	case math.IsNaN(high) && !math.IsNaN(low):
		p.Limits.Max = low + max(math.Abs(low), 1)
	case p.Limits != plots.Limits{} && !math.IsNaN(low):
	case p.Colormap == plots.Coolwarm && r.low < 0 && r.high > 0:
		p.Limits = plots.Limits{Min: -swing, Max: swing}
	case swing == 0:
		p.Limits = plots.Limits{Max: 1}
	default:
		p.Limits = plots.Limits{Min: r.low, Max: r.high}
	}
	return p
}

// swatches are the default colours of a grid whose rule has so many states, or 0 if that is not known.
// They are nil if the values need a colour map. 1 has the same colour whatever else the grid holds, so that pictures can be compared.
func (r valueRange) swatches(states int) []plots.Swatch {
	const maxKinds = 8 // Past this many, values are more likely amounts than kinds.
	swatches := []plots.Swatch{{Value: 0, Color: color.White}, {Value: 1, Color: color.NRGBA{R: 0x14, G: 0x28, B: 0x50, A: 0xff}}}
	switch {
	case !r.fractional && r.low == -1 && r.high <= 1: // spins
		swatches[1].Name = "+1"
		swatches = append(swatches, plots.Swatch{Value: -1, Color: plots.SlotColor(5), Name: "−1"})
	case r.fractional || r.low < 0 || r.high > max(maxKinds, float64(states-1)):
		return nil
	case r.high == 1 && !r.hasZero && states <= 2:
		// One colour alone does not say which value it is.
		swatches[1].Name = "1"
	case r.high < float64(states):
		// The dying states of a Generations rule fade out.
		for state := 2; state < states; state++ {
			shade := plots.SlotColor(2)
			shade.A = uint8(0xff * (1 - 0.85*float64(state-2)/float64(states-2)))
			swatches = append(swatches, plots.Swatch{Value: float64(state), Color: shade})
		}
	case r.high > 1:
		swatches[1].Name = "1"
		// The palette's seventh colour is too like that of 1.
		for i, slot := range []int{2, 3, 4, 5, 6, 1, 8}[:int(r.high)-1] {
			swatches = append(swatches, plots.Swatch{Value: float64(i + 2), Color: plots.SlotColor(slot), Name: fmt.Sprint(i + 2)})
		}
	}
	return swatches
}
