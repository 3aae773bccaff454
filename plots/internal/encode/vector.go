package encode

import (
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// pointsPerPixel makes a vector file as large as the PNG is on a screen of 96 pixels to the inch.
const pointsPerPixel = 0.75

// drawVector draws on a canvas that has scale points for each pixel, and returns the text that it drew as outlines.
func drawVector(target surface.Canvas, size geom.Point, scale float64, draw func(*surface.Vector)) []surface.WrittenLine {
	c := &surface.Vector{Target: target, Size: size, Scale: scale}
	c.Fill(geom.LTRB(0, 0, size.X, size.Y).Outline(), theme.Background)
	draw(c)
	return c.Written
}
