package web

import (
	"math"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/scene"
)

// The bits of a body's kind, above its shape.
const (
	hollowBit = 4 << iota
	fadesBit
	fixedBit
)

// maxNames keeps a crowd's names out of every frame.
const maxNames = 200

// World is a scene in the setting that a stage has chosen for it.
type World struct {
	Scene    scene.Scene
	Viewport scene.Viewport
	// TrailSpans, in a replay, is the seconds of each body's trail. The page draws it through the frames before.
	TrailSpans []float32
}

type triple = [3]float64

func tripleOf(v scene.Vector) triple { return triple{v.X, v.Y, v.Z} }

// origin is what places are measured from, so that 32 bits still resolve a small scene far from zero.
func (w *World) origin() (origin triple) {
	const far = 100 // rooms
	low, high := w.Viewport.Min, w.Viewport.Max
	for axis, corner := range tripleOf(low) {
		if math.Abs(corner) > far*max(high.X-low.X, high.Y-low.Y, high.Z-low.Z) {
			origin[axis] = corner
		}
	}
	return origin
}

func appendFrom(values []float32, origin triple, v scene.Vector) []float32 {
	return append(values, float32(v.X-origin[0]), float32(v.Y-origin[1]), float32(v.Z-origin[2]))
}

// appendShares adds a vector whose components lie between −2 and 2, in 16 bits each.
func appendShares(values []int16, v scene.Vector) []int16 {
	const one = 16000
	for _, x := range tripleOf(v) {
		values = append(values, int16(math.Round(one*min(max(x, -2), 2))))
	}
	return values
}

func unit(v scene.Vector) scene.Vector {
	length := math.Sqrt(v.X*v.X + v.Y*v.Y + v.Z*v.Z)
	if length == 0 {
		return v
	}
	return scene.Vector{X: v.X / length, Y: v.Y / length, Z: v.Z / length}
}

// column is one property of every body, or empty if no body has it.
func column[T int16 | float32](p *packer, bodies []scene.Body, add func([]T, *scene.Body) []T) object {
	var values []T
	for i := range bodies {
		values = add(values, &bodies[i])
	}
	for _, value := range values {
		if value != 0 {
			return block(p, values)
		}
	}
	return block(p, []T{})
}

func (w *World) pack(p *packer) object {
	sc, viewport, origin := &w.Scene, &w.Viewport, w.origin()
	packed := w.packBodies(p, origin)
	var planes [][2]triple
	for _, plane := range sc.Planes {
		planes = append(planes, [2]triple{tripleOf(plane.Point), tripleOf(plane.Normal)})
	}
	legend := []object{}
	for _, key := range viewport.Legend {
		legend = append(legend, object{"name": key.Name, "color": channels(key.Color)})
	}
	var pins, targets, ends, links, trails []float32
	for _, pin := range sc.Pins {
		pins = appendFrom(pins, origin, pin)
	}
	for _, target := range sc.Targets {
		targets = appendFrom(targets, origin, target)
	}
	for _, link := range sc.Links {
		ends = appendFrom(appendFrom(ends, origin, link.From), origin, link.To)
		if links = append(links, float32(link.Kind), float32(link.Length), 0); link.Anchored {
			links[len(links)-1] = 1
		}
	}
	var pieces []uint32 // a body's index and a number of points
	for i := range sc.Bodies {
		for _, piece := range sc.Bodies[i].Trail {
			pieces = append(pieces, uint32(i), uint32(len(piece)))
			for _, point := range piece {
				trails = appendFrom(trails, origin, point)
			}
		}
	}
	packed["targets"], packed["linkEnds"], packed["links"] = block(p, targets), block(p, ends), block(p, links)
	packed["trails"], packed["trailPieces"], packed["trailSpans"] = block(p, trails), block(p, pieces), block(p, w.TrailSpans)
	packed["origin"], packed["room"], packed["planes"] = origin, [2]triple{tripleOf(viewport.Min), tripleOf(viewport.Max)}, planes
	packed["walls"], packed["wraps"], packed["down"] = block(p, flatten(sc.Min, sc.Max)), sc.Wraps, tripleOf(unit(sc.Down))
	packed["view"], packed["from"], packed["zoom"], packed["upright"] = viewport.View, tripleOf(unit(viewport.Camera.From)), viewport.Camera.Zoom, viewport.UpAxis
	packed["axisNames"], packed["labelled"], packed["arrowTime"] = viewport.AxisNames, viewport.Labelled, viewport.ArrowTime
	packed["pins"], packed["legend"] = block(p, pins), legend
	return packed
}

func flatten(a, b scene.Vector) []float64 { return []float64{a.X, a.Y, a.Z, b.X, b.Y, b.Z} }

func (w *World) packBodies(p *packer, origin triple) object {
	bodies := w.Scene.Bodies
	ids, looks := make([]uint32, len(bodies)), make([]uint8, 0, 4*len(bodies))
	centers, names := make([]float32, 0, 3*len(bodies)), map[int]string{}
	lightest, heaviest := math.Inf(1), 0.0
	for i := range bodies {
		body := &bodies[i]
		kind := uint8(body.Shape) | bitIf(body.Hollow, hollowBit) | bitIf(body.Fades, fadesBit) | bitIf(body.Fixed, fixedBit)
		ids[i], centers = uint32(body.ID), appendFrom(centers, origin, body.Center)
		looks = append(looks, body.Color.R, body.Color.G, body.Color.B, kind)
		if body.Name != "" && len(names) < maxNames {
			names[i] = body.Name
		}
		if coord.CanDraw(body.Mass, true) {
			lightest, heaviest = min(lightest, body.Mass), max(heaviest, body.Mass)
		}
	}
	// Where masses differ widely, a dot's size follows their logarithm.
	var weights []uint8
	for i := 0; heaviest > 10*lightest && i < len(bodies); i++ {
		weights = append(weights, uint8(255*math.Log(min(max(bodies[i].Mass, lightest), heaviest)/lightest)/math.Log(heaviest/lightest)))
	}
	return object{
		"ids": block(p, ids), "centers": block(p, centers), "looks": block(p, looks), "weights": block(p, weights), "names": names,
		"sizes": column(p, bodies, func(values []float32, b *scene.Body) []float32 {
			if b.Shape == scene.Box {
				return append(values, float32(b.Size.X/2), float32(b.Size.Y/2), float32(b.Size.Z/2))
			}
			return append(values, float32(b.Radius), float32(b.Size.Y/2), 0)
		}),
		"velocities": column(p, bodies, func(values []float32, b *scene.Body) []float32 { return appendFrom(values, triple{}, b.Velocity) }),
		"turns": column(p, bodies, func(values []int16, b *scene.Body) []int16 {
			return appendShares(appendShares(values, b.Axes[0]), b.Axes[1])
		}),
		"dents":    column(p, bodies, func(values []int16, b *scene.Body) []int16 { return appendShares(values, b.Dent) }),
		"headings": column(p, bodies, func(values []int16, b *scene.Body) []int16 { return appendShares(values, unit(b.Heading)) }),
	}
}

func bitIf(set bool, bit uint8) uint8 {
	if set {
		return bit
	}
	return 0
}
