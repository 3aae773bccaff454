package plots

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/simsh/simsh/plots/internal/theme"
)

// ParseColor reads a CSS colour name, "#rgb" or "#rrggbb".
func ParseColor(text string) (color.NRGBA, error) {
	name := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if c, ok := colornames.Map[name]; ok {
		return color.NRGBA(c), nil
	}
	if digits, ok := strings.CutPrefix(name, "#"); ok {
		if len(digits) == 3 {
			digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
		}
		if value, err := strconv.ParseUint(digits, 16, 32); err == nil && len(digits) == 6 {
			return theme.RGB(uint32(value)), nil
		}
	}
	return color.NRGBA{}, fmt.Errorf(`unknown colour %q; use a name such as "red" or "steelblue", or "#rrggbb"`, text)
}

// ColorNames lists the names that ParseColor knows.
func ColorNames() []string { return slices.Clone(colornames.Names) }

// SlotColor returns the colour of a place in the palette, counted from 1.
// The palette stays distinct with the common kinds of colour blindness: it is
// Okabe and Ito's without the yellow, which is faint on white, and then Paul Tol's.
func SlotColor(slot int) color.NRGBA {
	palette := [...]uint32{
		0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255, 0x999933, 0x777777, 0x117733,
	}
	return theme.RGB(palette[(max(slot, 1)-1)%len(palette)])
}
