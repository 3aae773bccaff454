package encode

import (
	"bytes"
	"encoding/xml"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// pointsPerPixel makes a vector file as large as the PNG is on a screen of 96 pixels to the inch.
const pointsPerPixel = 0.75

// vectorFile draws on the canvas that open returns, and gives the file and the text in it.
func vectorFile(size geom.Point, zoom float64, draw func(*surface.Vector), open opener) (file []byte, texts []string, err error) {
	scale := zoom * pointsPerPixel
	target := open(vg.Length(size.X*scale), vg.Length(size.Y*scale))
	c := &surface.Vector{Target: target, Size: size, Scale: scale}
	c.Fill(geom.LTRB(0, 0, size.X, size.Y).Outline(), theme.Background)
	draw(c)
	var out bytes.Buffer
	_, err = target.WriteTo(&out)
	return out.Bytes(), c.Texts, err
}

// SVG returns the file of a drawing, whose size is in pixels before the zoom.
func SVG(size geom.Point, zoom float64, title string, draw func(*surface.Vector)) ([]byte, error) {
	file, texts, err := vectorFile(size, zoom, draw, func(width, height vg.Length) vg.CanvasWriterTo { return vgsvg.New(width, height) })
	if err != nil {
		return nil, err
	}
	// gonum calls its embedded PNG images JPEG, and does not let them stretch to fill their boxes.
	file = bytes.ReplaceAll(file, []byte("data:image/jpg;"), []byte("data:image/png;"))
	file = bytes.ReplaceAll(file, []byte("<image "), []byte(`<image preserveAspectRatio="none" `))
	// Outlines cannot be searched or read aloud, so the words are given too.
	head, body, _ := bytes.Cut(file, []byte("<g "))
	out := bytes.NewBuffer(bytes.Clone(head))
	for _, element := range [][2]string{{"title", title}, {"desc", strings.Join(texts, "; ")}} {
		if err := xml.NewEncoder(out).EncodeElement(element[1], xml.StartElement{Name: xml.Name{Local: element[0]}}); err != nil {
			return nil, err
		}
	}
	out.WriteString("\n<g ")
	out.Write(body)
	return out.Bytes(), nil
}

type opener func(width, height vg.Length) vg.CanvasWriterTo
