package bindings

import (
	"cmp"
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// palette is a script's choice of colours, with the value that it gave. The zero value is no choice.
type palette struct {
	plots.Palette
	given glua.LValue
}

const paletteDoc = "The cells' colours: a list of those for 0, 1, 2, …, " +
	"a table by value such as `{ [-1] = \"navy\", [1] = \"gold\" }`, " +
	"a colour map such as `\"viridis\"`, or `\"rgb\"`, which reads each value as 0xRRGGBB."

func paletteNames() []string {
	return append(xslices.Map(plots.Colormaps(), func(c plots.Colormap) string { return string(c) }), "rgb")
}

var paletteType = declare.OneOf(
	declare.Map(declare.Choice(paletteNames()...), func(name string) (palette, error) {
		if name == "rgb" {
			return palette{plots.Palette{RGB: true}, glua.LString(name)}, nil
		}
		return palette{plots.Palette{Colormap: plots.Colormap(name)}, glua.LString(name)}, nil
	}),
	declare.NewType("table", "", readSwatches),
).Described(`a list of colours, a colour map such as "viridis", or "rgb"`).Back(func(p palette) any { return p.given })

// readSwatches takes a list as the colours from 0 up, and any other table as colours by value.
func readSwatches(r *declare.Registry, value glua.LValue) (palette, error) {
	table, ok := value.(*glua.LTable)
	if !ok {
		return palette{}, declare.ErrMismatch
	}
	var swatches []plots.Swatch
	for key, entry := range declare.Pairs(table) {
		number, ok := key.(glua.LNumber)
		if !ok {
			return palette{}, declare.ErrMismatch
		}
		parsed, err := colorType.Convert(r, fmt.Sprintf("palette[%v]", key), entry)
		if err != nil {
			return palette{}, err
		}
		swatches = append(swatches, plots.Swatch{Value: float64(number), Color: parsed})
	}
	if swatches == nil {
		return palette{}, declare.ErrMismatch
	}
	slices.SortFunc(swatches, func(a, b plots.Swatch) int { return cmp.Compare(a.Value, b.Value) })
	list := true
	for i, swatch := range swatches {
		list = list && swatch.Value == float64(i+1)
	}
	for i := 0; list && i < len(swatches); i++ {
		swatches[i].Value--
	}
	return palette{plots.Palette{Swatches: swatches}, value}, nil
}
