package bindings

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

var (
	colorType = declare.OneOf(
		declare.Map(declare.String.Suggesting(plots.ColorNames), func(name string) (color.Color, error) {
			parsed, err := plots.ParseColor(name)
			if err != nil && !strings.HasPrefix(name, "#") {
				if near := declare.Hint(name, plots.ColorNames()); strings.Contains(near, "did you mean") {
					return nil, declare.Errorf("unknown colour %q%s", name, near)
				}
			}
			if err != nil {
				return nil, prefixed(err)
			}
			return parsed, nil
		}),
		declare.Map(declare.ListOf(declare.Fraction).Where("", func(parts []float64) bool { return len(parts) == 3 }),
			func(parts []float64) (color.Color, error) {
				level := func(i int) uint8 { return uint8(math.Round(parts[i] * 0xff)) }
				return color.NRGBA{R: level(0), G: level(1), B: level(2), A: 0xff}, nil
			}),
	).Described(`a name such as "red", "#rrggbb", or { r, g, b } from 0 to 1`)

	// The short forms are those that MATLAB and matplotlib have taught.
	dashType = choiceType(plots.Dashes(), map[glua.LValue]plots.Dash{
		glua.LTrue: plots.Dashed, glua.LFalse: plots.Solid, glua.LString("-"): plots.Solid,
		glua.LString("--"): plots.Dashed, glua.LString(":"): plots.Dotted, glua.LString("-."): plots.DashDot,
	})
	markerType = choiceType(plots.Markers(), map[glua.LValue]plots.Marker{
		glua.LTrue: plots.AutoMarker, glua.LFalse: plots.NoMarker, glua.LString("o"): plots.Circle, glua.LString("."): plots.Circle,
		glua.LString("s"): plots.Square, glua.LString("^"): plots.Triangle, glua.LString("v"): plots.TriangleDown,
		glua.LString("d"): plots.Diamond, glua.LString("+"): plots.Plus, glua.LString("x"): plots.Cross, glua.LString("*"): plots.Star,
	})

	styleLabel = declare.Option("label", textType, "Its name in the legend.")
	styleColor = declare.Option("color", colorType, "Its colour.")
	styleAlpha = declare.Option("alpha", declare.Fraction.Where("a number above 0, up to 1", func(x float64) bool { return x > 0 }),
		"Its opacity.")
	styleSlot   = declare.Option("slot", declare.Count, "Its number in the palette, so that a series looks the same in several figures.")
	styleWidth  = declare.Option("width", declare.Positive, "The line's width.").Unit("pixels")
	styleDash   = declare.Option("dash", dashType, "The line's pattern.")
	styleMarker = declare.Option("marker", markerType, "The shape at each point.")
	styleSize   = declare.Option("size", declare.Positive, "The size of markers or text.").Unit("pixels")
	styleAlign  = declare.Option("align", choiceType(plots.Aligns(), nil), "The part of the text that lies at the point.")
	// styleReference is for what a result is judged against.
	styleReference = declare.Option("reference", declare.Boolean, "Draws it thin and dark over the data, as suits an exact answer.")
	styleAxis      = declare.Option("axis", declare.Choice("left", "right"),
		"The y axis that it is drawn against. The right one has the figure's `y2label`, `y2lim` and `y2log`.").DefaultText(`"left"`)
	// eitherSize stands for both meanings of size where a style and a figure's options share a table.
	eitherSize = declare.Option("size", declare.OneOf(declare.Loose(declare.Positive), declare.Loose(pixelsType)),
		"The size of markers or text, or the figure's width and height.").Unit("pixels")
)

// styleEntries are the options of every series, and then those of one kind.
func styleEntries(more ...declare.Entry) []declare.Entry {
	return append([]declare.Entry{styleLabel, styleColor, styleAlpha, styleSlot, styleAxis}, more...)
}

func styleOf(given *declare.Given) plots.Style {
	style := plots.Style{
		Label: styleLabel.Of(given), Color: styleColor.Of(given), Alpha: styleAlpha.Of(given), Slot: styleSlot.Of(given),
		Width: styleWidth.Of(given), Dash: styleDash.Of(given), Marker: styleMarker.Of(given), Size: styleSize.Of(given),
		Align: styleAlign.Of(given), Reference: styleReference.Of(given), Right: styleAxis.Of(given) == "right",
	}
	if size, ok := eitherSize.Of(given).(float64); ok {
		style.Size = size
	}
	return style
}

// startingOptions are a layer's own and a figure's, for a call that starts a figure.
func startingOptions(class *declare.Class[*plots.Figure], entries []declare.Entry) declare.Type[*declare.Given] {
	all := make([]declare.Entry, 0, len(entries)+1)
	for _, entry := range entries {
		if entry == declare.Entry(styleSize) {
			entry = eitherSize
		}
		all = append(all, entry)
	}
	return declare.Options(append(all, class)...)
}

// startFigure makes the figure that a table of startingOptions describes.
func startFigure(given *declare.Given) (*plots.Figure, error) {
	f, err := newFigure(given)
	if size, ok := eitherSize.Of(given).([2]int); ok && err == nil {
		err = resizeFigure(f, size)
	}
	return f, err
}

// colorTextType is a colour as text: its name as the script gave it, or else #rrggbb.
var colorTextType = declare.NewType("string|number[]", "a colour: a name, \"#rrggbb\" or { r, g, b } from 0 to 1",
	func(r *declare.Registry, value glua.LValue) (string, error) {
		parsed, err := colorType.Convert(r, "color", value)
		if name, named := value.(glua.LString); named || err != nil {
			return string(name), err
		}
		rgb := color.NRGBAModel.Convert(parsed).(color.NRGBA)
		return fmt.Sprintf("#%02x%02x%02x", rgb.R, rgb.G, rgb.B), nil
	})
