package web

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/scene"
)

// One byte holds a body's flags and, above them, the number of its shape.
const (
	hollowBit = 1 << iota
	fadesBit
	fixedBit

	flagBits  = iota
	maxShapes = 1 << (8 - flagBits)
)

// This does not compile once the shapes outgrow their bits.
const _ = uint(maxShapes - scene.ShapeCount)

// maxNames keeps a crowd's names out of every frame.
const maxNames = 200

// World is a scene with the viewport that a layout has chosen for it.
type World struct {
	Scene    scene.Scene
	Viewport scene.Viewport
	// TrailSpans, in a replay, is the seconds of each body's trail. The page draws it through the frames before.
	TrailSpans []float32
	// SentGeometries, in a replay, is the highest ID of those that earlier frames hold.
	SentGeometries int
	// Shadings, in a replay, are those of the scene's images, in order. The page gives every frame the last one's.
	Shadings []*plots.Shading
}

type triple = [3]float64

func tripleOf(v scene.Vector) triple { return triple{v.X, v.Y, v.Z} }

// origin is what places are measured from, so that 32 bits still resolve a small scene far from zero.
func (w *World) origin() (origin triple) {
	const far = 100 // times the size of the scene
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

// appendFixedPoint adds a vector whose components lie between −2 and 2, as 16-bit fixed-point numbers.
func appendFixedPoint(values []int16, v scene.Vector) []int16 {
	const fixedPointOne = 16000 // as in page/wire.js
	for _, x := range tripleOf(v) {
		values = append(values, int16(math.Round(fixedPointOne*min(max(x, -2), 2))))
	}
	return values
}

// column is one property of every body, or empty if no body has it.
func column[T int16 | uint32 | float32](p *packer, bodies []scene.Body, add func([]T, *scene.Body) []T) object {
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

func (w *World) pack(p *packer) (object, error) {
	sc, viewport := new(w.Scene), &w.Viewport
	sc.Primitives = append(slices.Clip(sc.Primitives), sc.PlaneConveyors(viewport.Min, viewport.Max)...)
	origin := w.origin()
	packed, err := w.packBodies(p, origin)
	if err != nil {
		return nil, err
	}
	var planes [][2]triple
	for _, plane := range sc.Planes {
		planes = append(planes, [2]triple{tripleOf(plane.Point), tripleOf(plane.Normal)})
	}
	legend := []object{}
	for _, key := range viewport.Legend {
		legend = append(legend, object{"name": plots.PlainLabel(key.Name), "color": channels(key.Color)})
	}
	var axisNames []string
	for _, name := range viewport.AxisNames {
		axisNames = append(axisNames, plots.PlainLabel(name))
	}
	var trails []float32
	var pieces []uint32 // a body's index and a number of points
	for i := range sc.Bodies {
		for _, piece := range sc.Bodies[i].Trail {
			pieces = append(pieces, uint32(i), uint32(len(piece)))
			for _, point := range piece {
				trails = appendFrom(trails, origin, point)
			}
		}
	}
	maps.Copy(packed, object{
		"origin": origin, "primitives": packPrimitives(p, sc, viewport, origin),
		"trails": block(p, trails), "trailPieces": block(p, pieces), "trailSpans": block(p, w.TrailSpans),
		"planes": planes, "walls": block(p, flatten(sc.Min, sc.Max)), "wraps": sc.Wraps, "flat": sc.Flat,
		"bounds": [2]triple{tripleOf(viewport.Min), tripleOf(viewport.Max)}, "view": viewport.View, "upAxis": viewport.UpAxis,
		"from": tripleOf(viewport.Camera.From.Unit()), "zoom": viewport.Camera.Zoom,
		"axisNames": axisNames, "labelled": viewport.Labelled, "legend": legend,
		"arrowTime": viewport.ArrowTime, "velocityStyle": packStyle(scene.Arrow, viewport.VelocityStyle, false),
		"geometries": packGeometries(p, sc.Bodies, w.SentGeometries), "forces": packForces(p, sc.Forces, viewport.Forces, origin),
		"dotRadius": viewport.DotRadius, "trailWidth": viewport.TrailWidth, "shadings": packShadings(p, w.Shadings),
	})
	if viewport.Follow {
		packed["focus"] = tripleOf(sc.Focus)
	}
	return packed, nil
}

func flatten(a, b scene.Vector) []float64 { return []float64{a.X, a.Y, a.Z, b.X, b.Y, b.Z} }

func (w *World) packBodies(p *packer, origin triple) (object, error) {
	bodies := w.Scene.Bodies
	ids := make([]uint32, len(bodies))
	appearance := make([]uint8, 0, 4*len(bodies))
	centers := make([]float32, 0, 3*len(bodies))
	names := map[int]string{}
	lightest, heaviest := math.Inf(1), 0.0
	for i := range bodies {
		body := &bodies[i]
		if body.Shape < 0 || body.Shape >= scene.ShapeCount {
			return nil, fmt.Errorf("body %d has the unknown shape %d", body.ID, int(body.Shape))
		}
		flags := bitIf(body.Hollow, hollowBit) | bitIf(body.Fades, fadesBit) | bitIf(body.Fixed, fixedBit)
		ids[i] = uint32(body.ID)
		centers = appendFrom(centers, origin, body.Center)
		appearance = append(appearance, body.Color.R, body.Color.G, body.Color.B, uint8(body.Shape)<<flagBits|flags)
		if body.Name != "" && len(names) < maxNames {
			names[i] = plots.PlainLabel(body.Name)
		}
		if coord.CanDraw(body.Mass, true) {
			lightest, heaviest = min(lightest, body.Mass), max(heaviest, body.Mass)
		}
	}
	// Where masses differ widely, a dot's size follows their logarithm.
	var weights []uint8
	for i := 0; heaviest > 10*lightest && i < len(bodies); i++ {
		mass := min(max(bodies[i].Mass, lightest), heaviest)
		weights = append(weights, uint8(255*math.Log(mass/lightest)/math.Log(heaviest/lightest)))
	}
	var shapeNames []string
	for shape := range scene.ShapeCount {
		shapeNames = append(shapeNames, shape.String())
	}
	return object{
		"ids": block(p, ids), "centers": block(p, centers), "appearance": block(p, appearance), "weights": block(p, weights), "names": names,
		"shapeNames": shapeNames,
		"sizes":      column(p, bodies, func(values []float32, b *scene.Body) []float32 { return appendFrom(values, triple{}, b.Dimensions()) }),
		"velocities": column(p, bodies, func(values []float32, b *scene.Body) []float32 { return appendFrom(values, triple{}, b.Velocity) }),
		"axes": column(p, bodies, func(values []int16, b *scene.Body) []int16 {
			return appendFixedPoint(appendFixedPoint(values, b.Axes[0]), b.Axes[1])
		}),
		"geometryIDs": column(p, bodies, func(values []uint32, b *scene.Body) []uint32 { return append(values, geometryID(b)) }),
		"dents":       column(p, bodies, func(values []int16, b *scene.Body) []int16 { return appendFixedPoint(values, b.Dent) }),
		"headings":    column(p, bodies, func(values []int16, b *scene.Body) []int16 { return appendFixedPoint(values, b.Heading.Unit()) }),
	}, nil
}

func bitIf(set bool, bit uint8) uint8 {
	if set {
		return bit
	}
	return 0
}
