package world

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// forEachNearPair visits each pair of some bodies whose bounding boxes touch, as they stand between steps.
func (w *World) forEachNearPair(bodies []*Body, visit func(older, younger *Body)) {
	if len(bodies) < 2 {
		return
	}
	boxes, sides := make([]broadphase.Box, len(bodies)), make([]float64, len(bodies))
	for i, b := range bodies {
		reach := func(axis vec.Vec3) float64 { return max(b.Support(axis), b.Support(axis.Neg())) }
		extent := vec.XYZ(reach(vec.XY(1, 0)), reach(vec.XY(0, 1)), reach(vec.XYZ(0, 0, 1)))
		extent = extent.AddScaled(listedGap*b.traits.thickness+roundOff*norm1(b.pos), vec.XYZ(1, 1, 1))
		boxes[i] = broadphase.Box{Low: b.pos.Sub(extent), High: b.pos.Add(extent)}
		sides[i] = boxes[i].Side()
	}
	slices.Sort(sides)
	var grid broadphase.Grid
	grid.Reset(len(boxes), 2*sides[len(sides)/2])
	for id, box := range boxes {
		grid.Load(int32(id), box)
	}
	grid.Pack()
	var found []int32
	var shifts []vec.Vec3
	for id, b := range bodies {
		found = found[:0]
		shifts = w.bounds.Images(boxes[id], grid.Extent(), shifts[:0])
		for _, shift := range shifts {
			found = grid.Query(new(boxes[id].Shifted(shift)), found)
		}
		slices.Sort(found)
		for _, other := range slices.Compact(found) {
			if int(other) < id {
				visit(bodies[other], b)
			}
		}
	}
}
