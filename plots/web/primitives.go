package web

import (
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/scene"
)

// maxExactPoints is how many points a frame's primitives may have before their curves are thinned.
const maxExactPoints = 20_000

// packPrimitives sends each distinct style once, and for each primitive its style's index, its points and its rest length.
func (w *World) packPrimitives(p *packer, origin triple) object {
	type key struct {
		kind  scene.Kind
		style scene.Style
	}
	var (
		indices             = map[key]uint32{}
		styles              = []object{}
		texts               = map[int]string{}
		headers             []uint32
		points, restLengths []float32
	)
	spacing := w.pointSpacing()
	manyDetails := w.Scene.ManyDetails()
	for i := range w.Scene.Primitives {
		primitive := &w.Scene.Primitives[i]
		k := key{primitive.Kind, primitive.Style}
		index, known := indices[k]
		if !known {
			index = uint32(len(styles))
			indices[k] = index
			styles = append(styles, packStyle(k.kind, k.style.Shrunk(w.Viewport.Shrink), manyDetails))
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
		if primitive.Text != "" {
			texts[i] = primitive.Text
		}
	}
	return object{
		"styles": styles, "headers": block(p, headers), "points": block(p, points), "restLengths": block(p, restLengths), "texts": texts,
	}
}

// pointSpacing is the least distance between the points of a curve that are sent: none, or in a large scene a few pixels.
func (w *World) pointSpacing() float64 {
	count := 0
	for i := range w.Scene.Primitives {
		count += len(w.Scene.Primitives[i].Points)
	}
	if count <= maxExactPoints {
		return 0
	}
	return w.Viewport.Min.Distance(w.Viewport.Max) / 150
}

// packStyle spells out markers, dashes and decorations, so that the page needs no definitions of its own.
func packStyle(kind scene.Kind, style scene.Style, manyDetails bool) object {
	packed := object{
		"kind": kind, "color": channels(style.Color), "width": style.Width, "size": style.Size,
		"overlay": style.Overlay, "flatOnly": style.Detail && manyDetails,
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
