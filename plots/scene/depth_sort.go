package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/geom"
)

// solid reports whether the item is an opaque body with faces.
func (p *item) solid() bool {
	return p.body != nil && p.body.sharp() && p.body.Shape != Compound && !p.body.Hollow
}

// sortAroundSolids corrects the order by centres, which would let a table hide a ball on its far half, or a brick the one above it.
// Each item is drawn after those that it covers. Where some cover each other in a cycle, no order is right.
func (r *renderer) sortAroundSolids() {
	if !slices.ContainsFunc(r.items, func(q item) bool { return q.solid() }) {
		return
	}
	covered := make([][]int, len(r.items))
	r.eachOverlap(func(far, near int) {
		if r.covers(&r.items[far], &r.items[near]) {
			far, near = near, far
		}
		covered[near] = append(covered[near], far)
	})
	sorted, taken := make([]item, 0, len(r.items)), make([]bool, len(r.items))
	var take func(int)
	take = func(i int) {
		if taken[i] {
			return
		}
		taken[i] = true
		slices.Sort(covered[i])
		for _, under := range covered[i] {
			take(under)
		}
		sorted = append(sorted, r.items[i])
	}
	for i := range r.items {
		take(i)
	}
	r.items = sorted
}

// eachOverlap sweeps across the picture for the pairs of items that overlap, other than two lines. The lower index comes first.
func (r *renderer) eachOverlap(visit func(i, j int)) {
	shapes, order := make([]silhouette, len(r.items)), make([]int, len(r.items))
	for i, q := range r.items {
		order[i] = i
		shapes[i] = r.silhouetteOf(q)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(shapes[i].Left, shapes[j].Left) })
	meet := func(i int, open []int) []int {
		open = slices.DeleteFunc(open, func(j int) bool { return shapes[j].Right < shapes[i].Left })
		for _, j := range open {
			if shapes[i].meets(&shapes[j]) {
				visit(min(i, j), max(i, j))
			}
		}
		return open
	}
	var bodies, lines []int
	for _, i := range order {
		bodies = meet(i, bodies)
		if r.items[i].body == nil {
			lines = append(lines, i)
		} else {
			bodies = append(bodies, i)
			lines = meet(i, lines)
		}
	}
}

// covers reports whether an item is in front of one whose centre is nearer.
func (r *renderer) covers(far, near *item) bool {
	switch {
	case far.solid():
		return !r.inFrontOfSolid(near, far.body)
	case near.solid():
		return r.inFrontOfSolid(far, near.body)
	}
	return false
}

// inFrontOfSolid reports whether an item is on the viewer's side of the plane that best parts it from a solid.
func (r *renderer) inFrontOfSolid(q *item, block *Body) bool {
	if q.body == nil {
		return slices.ContainsFunc(r.visibleFaces(block, block.Center), func(f face) bool { return f.distance(q.at) > -flatness*r.diagonal })
	}
	offset, widest, parting := q.at.sub(block.Center), math.Inf(-1), Plane{}
	try := func(normal Vector) {
		normal = normal.Unit()
		if normal.dot(offset) < 0 {
			normal = normal.scale(-1)
		}
		reach := block.support(normal)
		if gap := normal.dot(offset) - reach - q.body.support(normal.scale(-1)); normal != (Vector{}) && gap > widest {
			widest = gap
			parting = Plane{block.Center.add(normal.scale(reach + gap/2)), normal}
		}
	}
	outside := offset // from the box's nearest point
	for i := range 3 {
		axis, half := block.alongAxis(i, 1).Unit(), block.Size.at(i)/2
		outside = outside.sub(axis.scale(geom.Clamp(offset.dot(axis), -half, half)))
		try(axis)
		try(q.body.alongAxis(i, 1))
		for j := range 3 {
			try(axis.cross(q.body.alongAxis(j, 1)))
		}
	}
	try(outside)
	for _, body := range [2]*Body{block, q.body} {
		switch body.Shape {
		case Cylinder:
			axis := body.alongAxis(1, 1).Unit()
			try(offset.sub(axis.scale(offset.dot(axis))))
		case Hull:
			for _, f := range body.Geometry.Faces {
				try(body.turned(f.Normal))
			}
		}
	}
	return r.faces(parting)
}
