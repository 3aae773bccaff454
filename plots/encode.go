package plots

import (
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/plots/internal/encode"
	"github.com/simsh/simsh/plots/internal/surface"
)

// Format is a kind of picture file.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
	PDF Format = "pdf"
)

// FormatOf returns the format that a file name's ending asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != PNG && format != SVG && format != PDF {
		return "", fmt.Errorf("a figure's file name must end in .png, .svg or .pdf; got %q", path)
	}
	return format, nil
}

// Encode writes the figure, and returns notes on what was left out of it.
// If the figure cannot be drawn, nothing is written.
func (f *Figure) Encode(w io.Writer, format Format) (notes []string, err error) {
	p, err := newPage(f)
	if err != nil {
		return nil, err
	}
	var file []byte
	switch format {
	case PNG:
		file = encode.PNG(p.raster())
	case SVG:
		file, err = encode.SVG(p.size, p.zoom, PlainLabel(p.root.title), p.drawVector)
	case PDF:
		file, err = encode.PDF(p.size, p.zoom, p.drawVector)
	default:
		err = fmt.Errorf("the format must be png, svg or pdf; got %q", format)
	}
	if err == nil {
		_, err = w.Write(file)
	}
	return p.notes, err
}

// Image draws the figure at its size, and returns notes on what was left out of it.
func (f *Figure) Image() (picture image.Image, notes []string, err error) {
	p, err := newPage(f)
	if err != nil {
		return nil, nil, err
	}
	picture = p.raster()
	return picture, p.notes, nil
}

func (p *page) raster() *image.RGBA {
	r := surface.NewRaster(p.size, p.zoom)
	p.draw(r, &r.Typesetter)
	return r.Picture
}

func (p *page) drawVector(c *surface.Vector) { p.draw(c, &c.Typesetter) }
