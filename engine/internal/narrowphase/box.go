package narrowphase

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// candidate is a direction from b to a, with the gap between the boxes along it.
type candidate struct {
	normal       vec.Vec3
	gap          float64
	axisA, axisB int // the face's axis and −1, or the two edges' axes
}

// separatingAxes is the best of the six face normals and of the nine cross products of edges.
// It returns early with any gap above margin.
func separatingAxes(a, b *Solid, margin float64) (face, edge candidate) {
	// In a's coordinates b's axes are the columns of R. Each direction's reaches are then a few products with |R|.
	offset := a.Pos.Sub(b.Pos)
	inA, inB := components(a.Axes.Unapply(offset)), components(b.Axes.Unapply(offset))
	halfA, halfB := components(a.Half), components(b.Half)
	r := [3][3]float64{components(b.Axes.Unapply(a.Axes.X)), components(b.Axes.Unapply(a.Axes.Y)), components(b.Axes.Unapply(a.Axes.Z))}
	var size [3][3]float64
	for i := range r {
		size[i] = [3]float64{math.Abs(r[i][0]), math.Abs(r[i][1]), math.Abs(r[i][2])}
	}
	face.gap, edge.gap = math.Inf(-1), math.Inf(-1)
	dims, side := 3, 0.0
	if a.Half.Z == 0 {
		dims = 2
	}
	for i := 0; i < dims && face.gap <= margin; i++ {
		if gap := math.Abs(inB[i]) - (halfA[0]*size[0][i] + halfA[1]*size[1][i] + halfA[2]*size[2][i]) - halfB[i]; gap > face.gap {
			face.gap, face.axisA, face.axisB, side = gap, -1, i, inB[i]
		}
		if gap := math.Abs(inA[i]) - halfA[i] - (halfB[0]*size[i][0] + halfB[1]*size[i][1] + halfB[2]*size[i][2]); gap > face.gap {
			face.gap, face.axisA, face.axisB, side = gap, i, -1, inA[i]
		}
	}
	face.normal = b.Axes.Column(face.axisB)
	if face.axisA >= 0 {
		face.normal = a.Axes.Column(face.axisA)
	}
	face.normal = face.normal.Scale(math.Copysign(1, side))
	if dims == 2 || face.gap > margin {
		return face, edge
	}
	for i, others := range [3][2]int{{1, 2}, {2, 0}, {0, 1}} {
		i1, i2 := others[0], others[1]
		try := func(j int, reachB float64) {
			const parallel = 1e-6 // edges this near to parallel add nothing to the faces
			if square := r[i1][j]*r[i1][j] + r[i2][j]*r[i2][j]; square > parallel*parallel {
				along := inA[i2]*r[i1][j] - inA[i1]*r[i2][j]
				if gap := (math.Abs(along) - halfA[i1]*size[i2][j] - halfA[i2]*size[i1][j] - reachB) / math.Sqrt(square); gap > edge.gap {
					edge.gap, edge.axisA, edge.axisB, side = gap, i, j, along
				}
			}
		}
		try(0, halfB[1]*size[i][2]+halfB[2]*size[i][1])
		try(1, halfB[2]*size[i][0]+halfB[0]*size[i][2])
		try(2, halfB[0]*size[i][1]+halfB[1]*size[i][0])
	}
	if !math.IsInf(edge.gap, -1) {
		edge.normal = a.Axes.Column(edge.axisA).Cross(b.Axes.Column(edge.axisB)).Unit().Scale(math.Copysign(1, side))
	}
	return face, edge
}

func components(v vec.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func boxSeparation(a, b *Solid) float64 {
	face, edge := separatingAxes(a, b, math.Inf(1))
	return max(face.gap, edge.gap)
}

func betweenBoxes(a, b *Solid, margin float64, points []Point) []Point {
	face, edge := separatingAxes(a, b, margin)
	if max(face.gap, edge.gap) > margin {
		return points
	}
	// A face gives several points and so a steady rest. Edges are believed only when they are clearly better.
	first := len(points)
	face = preferFixed(a, b, face)
	if edge.gap <= face.gap || edge.normal.Dot(face.normal) > aligned {
		if face.axisA < 0 {
			points = clipToFace(a, b, face.axisB, face.normal, margin, points)
		} else {
			points = clipToFace(b, a, face.axisA, face.normal.Neg(), margin, points)
			swap(points[first:])
		}
	}
	if len(points) > first || math.IsInf(edge.gap, -1) || edge.gap < face.gap {
		return points
	}
	return append(points, crossEdges(a, b, edge))
}

// preferFixed exchanges a moving box's face for a fixed box's that is parallel to it.
func preferFixed(a, b *Solid, face candidate) candidate {
	const parallel = 1 - 1e-6
	fixed := a
	if face.axisA >= 0 {
		fixed = b
	}
	for axis := 0; axis < 3 && fixed.Fixed; axis++ {
		normal := fixed.Axes.Column(axis)
		if cosine := normal.Dot(face.normal); math.Abs(cosine) > parallel {
			face.normal = normal.Scale(math.Copysign(1, cosine))
			face.axisA, face.axisB = axis, -1
			if fixed == b {
				face.axisA, face.axisB = -1, axis
			}
			break
		}
	}
	return face
}

// clipToFace cuts the face of a that is turned most towards b to the outline of b's face with the given normal.
func clipToFace(a, b *Solid, axis int, normal vec.Vec3, margin float64, points []Point) []Point {
	towards := a.Axes.Unapply(normal)
	main := 0
	for other := 1; other < 3; other++ {
		if math.Abs(towards.At(other)) > math.Abs(towards.At(main)) {
			main = other
		}
	}
	local := func(axis int) vec.Vec3 { return b.Axes.Unapply(a.Axes.Column(axis)).Scale(a.Half.At(axis)) }
	centre := b.Axes.Unapply(a.Pos.Sub(b.Pos)).AddScaled(-math.Copysign(1, towards.At(main)), local(main))
	u, v := local((main+1)%3), local((main+2)%3)
	outline := polygon{4, [8]vec.Vec3{centre.Add(u).Add(v), centre.Sub(u).Add(v), centre.Sub(u).Sub(v), centre.Add(u).Sub(v)}}
	size := a.Half.Len() + b.Half.Len()
	for _, side := range [...]int{(axis + 1) % 3, (axis + 2) % 3} {
		outline.clip(side, 1, b.Half.At(side), flush*b.Half.At(side))
		outline.clip(side, -1, b.Half.At(side), flush*b.Half.At(side))
	}

	sign, first := math.Copysign(1, normal.Dot(b.Axes.Column(axis))), len(points)
corners:
	for _, corner := range outline.corners[:outline.count] {
		gap := sign*corner.At(axis) - b.Half.At(axis)
		if gap > margin {
			continue
		}
		on := b.toWorld(corner)
		for _, earlier := range points[first:] {
			const same = 1e-6
			if earlier.OnA.Sub(on).Len2() < same*same*size*size {
				continue corners
			}
		}
		points = append(points, Point{OnA: on, OnB: on.AddScaled(-gap, normal), Normal: normal, Gap: gap, Frame: SolidB})
	}
	return points
}

// polygon has room for a quadrilateral cut by four planes.
type polygon struct {
	count   int
	corners [8]vec.Vec3
}

// clip keeps the part where sign times a coordinate is at most limit (Sutherland and Hodgman), and the corners within slack of that.
func (p *polygon) clip(axis int, sign, limit, slack float64) {
	var beyond [len(p.corners)]float64
	cuts := false
	for i := range p.count {
		beyond[i] = sign*p.corners[i].At(axis) - limit
		if beyond[i] <= slack {
			beyond[i] = min(beyond[i], 0)
		}
		cuts = cuts || beyond[i] > 0
	}
	if !cuts {
		return
	}
	whole := *p
	p.count = 0
	add := func(corner vec.Vec3) {
		if p.count < len(p.corners) {
			p.corners[p.count] = corner
			p.count++
		}
	}
	for i, last := 0, whole.count-1; i < whole.count; i, last = i+1, i {
		from, to := whole.corners[last], whole.corners[i]
		if before, after := beyond[last], beyond[i]; before > 0 != (after > 0) {
			add(from.AddScaled(before/(before-after), to.Sub(from)))
		}
		if beyond[i] <= 0 {
			add(to)
		}
	}
}

// crossEdges is the nearest points of the two edges that face each other.
func crossEdges(a, b *Solid, edge candidate) Point {
	middle := func(s *Solid, along int, facing vec.Vec3) vec.Vec3 {
		towards := s.Axes.Unapply(facing)
		corner := vec.XYZ(math.Copysign(s.Half.X, towards.X), math.Copysign(s.Half.Y, towards.Y), math.Copysign(s.Half.Z, towards.Z))
		return s.toWorld(corner.With(along, 0))
	}
	onA, onB := middle(a, edge.axisA, edge.normal.Neg()), middle(b, edge.axisB, edge.normal)
	u, v, offset := a.Axes.Column(edge.axisA), b.Axes.Column(edge.axisB), onB.Sub(onA)
	cos, reach := u.Dot(v), a.Half.At(edge.axisA)
	onA = onA.AddScaled(max(-reach, min(reach, (offset.Dot(u)-cos*offset.Dot(v))/(1-cos*cos))), u)
	return Point{OnA: onA, OnB: onA.AddScaled(-edge.gap, edge.normal), Normal: edge.normal, Gap: edge.gap}
}
