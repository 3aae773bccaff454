package web

import (
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/scene"
)

// maxExactPoints is how many points a frame's primitives may have before their curves are thinned.
const maxExactPoints = 20_000

// packPrimitives sends each distinct style once, and for each primitive its style's index, its points and its rest length.
func packPrimitives(p *packer, sc *scene.Scene, viewport *scene.Viewport, origin triple) object {
	type key struct {
		kind  scene.Kind
		style scene.Style
	}
	var (
		indices             = map[key]uint32{}
		styles              = []object{}
		texts               = map[int]string{}
		images              = map[int]object{}
		headers             []uint32
		points, restLengths []float32
		strengths           []float64
	)
	spacing := pointSpacing(sc, viewport)
	manyDetails := sc.ManyDetails()
	for i := range sc.Primitives {
		primitive := &sc.Primitives[i]
		k := key{primitive.Kind, primitive.Style}
		index, known := indices[k]
		if !known {
			index = uint32(len(styles))
			indices[k] = index
			styles = append(styles, packStyle(k.kind, k.style.Shrunk(viewport.Shrink), manyDetails))
		}
		start := len(points)
		var previous scene.Vector
		for n, v := range primitive.Points {
			inner := primitive.Kind == scene.Line && n > 0 && n < len(primitive.Points)-1
			if inner && v.Distance(previous) < spacing {
				continue
			}
			points = appendFrom(points, origin, v)
			previous = v
		}
		headers = append(headers, index, uint32(len(points)-start)/3)
		restLengths = append(restLengths, float32(primitive.RestLength))
		if sc.FullStrengths != nil {
			strengths = append(strengths, primitive.Strength)
		}
		if primitive.Image != nil {
			images[i] = packImage(p, primitive.Image)
		}
		if primitive.Text != "" {
			texts[i] = plots.PlainLabel(primitive.Text)
		}
	}
	return object{
		"styles": styles, "headers": block(p, headers), "points": block(p, points), "restLengths": block(p, restLengths), "texts": texts,
		"images": images, "origin": origin, "strengths": block(p, strengths), "fullStrengths": block(p, sc.FullStrengths),
	}
}

// packDrawing sends the primitives that lie on cells or a path. They are measured from their first point, to keep their precision.
func packDrawing(p *packer, drawing *scene.Scene) object {
	var origin triple
	if first := drawing.Primitives[0]; len(first.Points) > 0 {
		origin = tripleOf(first.Points[0])
	}
	return packPrimitives(p, drawing, &scene.Viewport{Shrink: 1}, origin)
}

// pointSpacing is the least distance between the points of a curve that are sent: none, or in a large scene a few pixels.
func pointSpacing(sc *scene.Scene, viewport *scene.Viewport) float64 {
	count := 0
	for i := range sc.Primitives {
		count += len(sc.Primitives[i].Points)
	}
	if count <= maxExactPoints {
		return 0
	}
	return viewport.Min.Distance(viewport.Max) / 150
}

// packStyle spells out markers, dashes and decorations, so that the page needs no definitions of its own.
func packStyle(kind scene.Kind, style scene.Style, manyDetails bool) object {
	packed := object{
		"kind": kind, "color": channels(style.Color), "width": style.Width, "size": style.Size,
		"field": style.Field, "overlay": style.Overlay, "flatOnly": style.Detail && manyDetails,
		"dashes": surface.Pen{Width: style.Width, Dash: style.Dash}.DashPattern(), "pattern": style.Decoration.Pattern(),
	}
	if kind == scene.Marker {
		var outline [][2]float32
		for _, corner := range style.Marker.Outline(style.Size) {
			outline = append(outline, [2]float32{float32(corner.X), float32(corner.Y)})
		}
		packed["outline"] = outline
	}
	return packed
}
