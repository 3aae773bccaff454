package encode

import (
	"image"
	"image/color"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// makePDFRepeatable sets the PDF library's defaults, since gonum hides the document that they apply to.
var makePDFRepeatable = sync.OnceFunc(func() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
})

// PDF returns the file of a drawing, whose size is in pixels before the zoom.
func PDF(size geom.Point, zoom float64, draw func(*surface.Vector)) ([]byte, error) {
	makePDFRepeatable()
	file, _, err := vectorFile(size, zoom, draw, func(width, height vg.Length) vg.CanvasWriterTo {
		return &pdfCanvas{Canvas: vgpdf.New(width, height), widths: map[int]bool{}}
	})
	return file, err
}

// pdfCanvas works around faults in gonum's PDF canvas.
type pdfCanvas struct {
	*vgpdf.Canvas
	widths map[int]bool
}

// SetColor keeps a translucent colour from being darkened by its own opacity.
func (c *pdfCanvas) SetColor(rgba color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(rgba).(color.NRGBA)))
}

// DrawImage turns the image over, as gonum draws it upside down, and gives it full
// colour, as a palette loses its opacity. Clear columns make its width unlike any
// other's, because the file orders images by width and ties fall at random.
func (c *pdfCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	bounds := picture.Bounds()
	width := bounds.Dx()
	for c.widths[width] {
		width++
	}
	c.widths[width] = true
	r.Max.X = r.Min.X + r.Size().X*vg.Length(width)/vg.Length(bounds.Dx())
	turned := image.NewNRGBA(image.Rect(0, 0, width, bounds.Dy()))
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			// Unlike draw.Draw this keeps the colour of clear pixels, which viewers blend into their neighbours.
			turned.Set(x, y, picture.At(bounds.Min.X+x, bounds.Max.Y-1-y))
		}
	}
	c.Canvas.DrawImage(r, turned)
}
