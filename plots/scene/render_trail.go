package scene

import (
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

// addTrail cuts a trail into stretches, if they differ in age or in depth.
func (r *renderer) addTrail(body *Body) {
	const fadeSteps, depthSteps = 10, 64
	total := 0
	for _, line := range body.Trail {
		total += len(line)
	}
	if total == 0 {
		return
	}
	stretch := total
	if body.Fades {
		stretch = total/fadeSteps + 1
	} else if r.perspective {
		stretch = max(total/depthSteps, 8)
	}
	rgba := r.layout.colorOf(body)
	width := r.layout.trailWidth()
	if theme.Lightness(rgba) > 0xd0 {
		rgba = lighten(rgba, -0.3) // or it would be lost on the paper
	}
	passed := 0
	for i, line := range body.Trail {
		if r.perspective && i == len(body.Trail)-1 {
			line = body.trimInside(line)
		}
		for start := 0; start < len(line)-1; start += stretch {
			part, paleness := line[start:min(start+stretch+1, len(line))], 0.3
			if body.Fades {
				paleness = 0.9 - 0.7*float64(passed+start+len(part))/float64(total)
			}
			r.addPath(part, func() {
				lines := r.trace(part)
				for i := range lines {
					lines[i] = geom.Decimate(lines[i], r.area.Tolerance)
				}
				r.stroke(lines, r.pen(lighten(rgba, paleness), width))
			})
		}
		passed += len(line)
	}
}

// trimInside cuts off the end of a line that lies within the body, and would show through it.
func (b *Body) trimInside(line []Vector) []Vector {
	kept := len(line)
	for kept > 0 && b.contains(line[kept-1]) {
		kept--
	}
	if kept == 0 || kept == len(line) {
		return line[:kept]
	}
	const halvings = 10
	out, in := line[kept-1], line[kept]
	for range halvings {
		if middle := out.lerp(in, 0.5); b.contains(middle) {
			in = middle
		} else {
			out = middle
		}
	}
	return append(line[:kept:kept], out)
}
