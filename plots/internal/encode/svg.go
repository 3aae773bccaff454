package encode

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// SVG returns the file of a drawing, whose size is in pixels before the zoom.
func SVG(size geom.Point, zoom float64, title string, draw func(*surface.Vector)) ([]byte, error) {
	scale := zoom * pointsPerPixel
	canvas := vgsvg.New(vg.Length(size.X*scale), vg.Length(size.Y*scale))
	lines := drawVector(canvas, size, scale, draw)
	var drawn bytes.Buffer
	if _, err := canvas.WriteTo(&drawn); err != nil {
		return nil, err
	}
	// gonum calls its embedded PNG images JPEG, and does not let them stretch to fill their boxes.
	file := bytes.ReplaceAll(drawn.Bytes(), []byte("data:image/jpg;"), []byte("data:image/png;"))
	file = bytes.ReplaceAll(file, []byte("<image "), []byte(`<image preserveAspectRatio="none" `))
	head, body, _ := bytes.Cut(file, []byte("<g "))
	body, _, _ = bytes.Cut(body, []byte("</svg>"))

	// A screen reader takes an image's description, and not the text in it.
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	out := fmt.Appendf(nil, "%s<title>%s</title><desc>%s</desc>\n<g %s", head, escapeXML(title), escapeXML(strings.Join(texts, "; ")), body)
	return append(appendInvisibleText(out, lines, scale), "</svg>\n"...), nil
}

// appendInvisibleText lays text over its outlines, to be selected and searched. It is stretched to fit them in any viewer's font.
func appendInvisibleText(out []byte, lines []surface.WrittenLine, scale float64) []byte {
	out = fmt.Appendf(out, `<g transform="scale(%g)" fill-opacity="0" font-family="DejaVu Sans, Verdana, sans-serif" xml:space="preserve">`, scale)
	for _, line := range lines {
		out = fmt.Appendf(out, "\n"+`<text transform="translate(%.2f %.2f) rotate(%.0f)" font-size="%g" `,
			line.Start.X, line.Start.Y, -line.Angle*180/math.Pi, line.Size)
		out = fmt.Appendf(out, `textLength="%.2f" lengthAdjust="spacingAndGlyphs">%s</text>`, line.Width, escapeXML(line.Text))
	}
	return append(out, "\n</g>\n"...)
}

func escapeXML(text string) []byte {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(text)) // Writing to memory cannot fail.
	return escaped.Bytes()
}
