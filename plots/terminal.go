package plots

import (
	"cmp"
	"image"
	"image/draw"
	"io"
	"math"
	"strings"

	"github.com/simsh/simsh/plots/internal/encode"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Protocol is a way to show a picture in a terminal.
type Protocol int

// The protocols. Braille is plain text, and works everywhere.
const (
	Braille Protocol = iota
	Kitty
	ITerm2
)

// Terminal describes where a figure is shown. The zero value is 80 by 24, in braille without colour.
type Terminal struct {
	Columns, Rows int
	Protocol      Protocol
	Color         bool
	// CellAspect is a cell's height over its width. It is taken to be 2 if it is 0.
	CellAspect float64
}

// DetectProtocol returns the best protocol of the terminal that the environment
// describes. Under tmux or screen, which do not pass images on, it is Braille.
func DetectProtocol(getenv func(string) string) Protocol {
	term, program := getenv("TERM"), getenv("TERM_PROGRAM")
	switch {
	case getenv("TMUX") != "" || getenv("STY") != "" || getenv("ZELLIJ") != "" || term == "dumb",
		strings.HasPrefix(term, "tmux") || strings.HasPrefix(term, "screen"):
		return Braille
	case term == "xterm-kitty" || term == "xterm-ghostty":
		return Kitty
	case program == "iTerm.app" || program == "WezTerm" || program == "mintty",
		program == "" && getenv("LC_TERMINAL") == "iTerm2":
		return ITerm2
	}
	return Braille
}

// Show draws the figure in a terminal, with its notes, and ends with a new line.
func (f *Figure) Show(w io.Writer, t Terminal) error {
	t.Columns = cmp.Or(max(t.Columns, 0), 80)
	t.Rows = cmp.Or(max(t.Rows, 0), 24)
	show := t.inline
	if t.Protocol == Braille {
		show = t.braille
	}
	text, err := show(f)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// inline returns the escape sequences that show the figure as an image, and then its notes.
func (t Terminal) inline(f *Figure) (string, error) {
	p, err := newPage(f)
	if err != nil {
		return "", err
	}
	// A cell is about 9 pixels wide. The image has twice that detail, for dense screens.
	const cellWidth = 9
	cellAspect := geom.Clamp(cmp.Or(t.CellAspect, 2), 0.5, 4)
	fitting := float64(max(t.Rows-2, 10)) * cellAspect * p.size.X / p.size.Y
	columns := max(1, int(min(float64(t.Columns), fitting, p.size.X/cellWidth)))
	p.zoom = geom.Clamp(2*cellWidth*float64(columns)/p.size.X, 0.5, 2)
	picture := p.raster()

	// A margin gives the image the shape of a whole number of rows, so that the terminal does not stretch it.
	rowHeight := float64(picture.Rect.Dx()) / float64(columns) * cellAspect
	rows := math.Ceil(float64(picture.Rect.Dy()) / rowHeight)
	padded := image.NewRGBA(image.Rect(0, 0, picture.Rect.Dx(), int(math.Round(rows*rowHeight))))
	draw.Draw(padded, padded.Rect, image.NewUniform(theme.Background), image.Point{}, draw.Src)
	draw.Draw(padded, picture.Rect, picture, image.Point{}, draw.Src)

	sequence := encode.Kitty
	if t.Protocol == ITerm2 {
		sequence = encode.ITerm2
	}
	text := sequence(encode.PNG(padded), columns, int(rows))
	for _, note := range p.notes {
		text += "note: " + note + "\n"
	}
	return text, nil
}
