package grid

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// Paint sets the cells under a round brush that is drawn along a line. It skips those beyond an edge,
// even if the edges wrap, and those that cannot take the value.
func (g *Grid) Paint(from, to vec.Vec3, radius int, value float64) {
	if g.Shape().Height == 1 {
		from.Y, to.Y = 1, 1
	}
	discs := math.Ceil(math.Hypot(to.X-from.X, to.Y-from.Y) / float64(max(radius, 1)))
	for i := 0.0; i <= discs; i++ {
		center := from.AddScaled(i/max(discs, 1), to.Sub(from))
		g.paintDisc(int(math.Round(center.X)), int(math.Round(center.Y)), radius, value)
	}
}

func (g *Grid) paintDisc(centerX, centerY, radius int, value float64) {
	shape := g.Shape()
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			x, y := centerX+dx, centerY+dy
			outside := shape.Width > 0 && (x < 1 || x > shape.Width) || shape.Height > 0 && (y < 1 || y > shape.Height)
			if dx*dx+dy*dy <= radius*radius && !outside {
				_ = g.Set(x, y, value)
			}
		}
	}
}
