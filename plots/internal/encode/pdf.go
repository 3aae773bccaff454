package encode

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"time"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// PDF returns the file of a drawing, whose size is in pixels before the zoom.
func PDF(size geom.Point, zoom float64, draw func(*surface.Vector)) ([]byte, error) {
	scale := zoom * pointsPerPixel
	page := size.Scale(scale)
	document := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: page.X, Ht: page.Y}})
	// The same figure gives the same bytes.
	document.SetCreationDate(time.Unix(0, 0).UTC())
	document.SetModificationDate(time.Unix(0, 0).UTC())
	document.SetCatalogSort(true)
	document.AddPage()
	c := &pdfCanvas{document: document, height: page.Y, widths: map[int]bool{}}
	c.writeInvisible(drawVector(c, size, scale, draw), scale)
	var file bytes.Buffer
	err := document.Output(&file)
	return file.Bytes(), err
}

// pdfCanvas draws on a page. gonum's own canvas hides its document, and garbles any text that is not ASCII.
type pdfCanvas struct {
	document *fpdf.Fpdf
	height   float64
	// widths are those of the images so far.
	widths map[int]bool
}

func (c *pdfCanvas) at(p vg.Point) (x, y float64) { return p.X.Points(), c.height - p.Y.Points() }

func (c *pdfCanvas) SetColor(given color.Color) {
	rgba := color.NRGBAModel.Convert(given).(color.NRGBA)
	c.document.SetFillColor(int(rgba.R), int(rgba.G), int(rgba.B))
	c.document.SetDrawColor(int(rgba.R), int(rgba.G), int(rgba.B))
	c.document.SetAlpha(float64(rgba.A)/0xff, "Normal")
}

func (c *pdfCanvas) SetLineWidth(width vg.Length) { c.document.SetLineWidth(width.Points()) }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	lengths := make([]float64, len(pattern))
	for i, length := range pattern {
		lengths[i] = length.Points()
	}
	c.document.SetDashPattern(lengths, offset.Points())
}

func (c *pdfCanvas) Stroke(path vg.Path) { c.drawPath(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)   { c.drawPath(path, "F") }

func (c *pdfCanvas) drawPath(path vg.Path, style string) {
	for _, part := range path {
		x, y := c.at(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			c.document.MoveTo(x, y)
		case vg.LineComp:
			c.document.LineTo(x, y)
		case vg.CurveComp:
			x0, y0 := c.at(part.Control[0])
			x1, y1 := c.at(part.Control[1])
			c.document.CurveBezierCubicTo(x0, y0, x1, y1, x, y)
		case vg.CloseComp:
			c.document.ClosePath()
		}
	}
	c.document.DrawPath(style)
}

// DrawImage gives the image full colour, as a palette loses its opacity. Clear columns make its
// width unlike any other's, because the file orders images by width and ties fall at random.
func (c *pdfCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	bounds := picture.Bounds()
	width := bounds.Dx()
	for c.widths[width] {
		width++
	}
	c.widths[width] = true
	padded := image.NewNRGBA(image.Rect(0, 0, width, bounds.Dy()))
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			// Unlike draw.Draw this keeps the colour of clear pixels, which viewers blend into their neighbours.
			padded.Set(x, y, picture.At(bounds.Min.X+x, bounds.Min.Y+y))
		}
	}
	var file bytes.Buffer
	c.document.SetError(png.Encode(&file, padded))
	name, options := fmt.Sprint(width), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.document.RegisterImageOptionsReader(name, options, &file)
	left, top := c.at(vg.Point{X: r.Min.X, Y: r.Max.Y})
	c.document.SetAlpha(1, "Normal")
	c.document.ImageOptions(name, left, top, r.Size().X.Points()*float64(width)/float64(bounds.Dx()), r.Size().Y.Points(),
		false, options, 0, "")
}

// writeInvisible lays text over its outlines, to be selected and searched.
func (c *pdfCanvas) writeInvisible(lines []surface.WrittenLine, scale float64) {
	const family, invisible = "DejaVuSans", 3
	d := c.document
	d.AddUTF8FontFromBytes(family, "", bytes.Clone(dejavusans.TTF)) // fpdf writes into the bytes that it is given.
	d.SetTextRenderingMode(invisible)
	for _, line := range lines {
		text := strings.Map(func(r rune) rune {
			if r > math.MaxUint16 { // fpdf has no surrogate pairs.
				return unicode.ReplacementChar
			}
			return r
		}, line.Visual)
		d.SetFont(family, "", line.Size*scale)
		natural := d.GetStringWidth(text)
		if natural == 0 {
			continue
		}
		start := line.Start.Scale(scale)
		d.TransformBegin()
		d.TransformRotate(line.Angle*180/math.Pi, start.X, start.Y)
		d.TransformScaleX(100*line.Width*scale/natural, start.X, start.Y)
		d.Text(start.X, start.Y, text)
		d.TransformEnd()
	}
}
