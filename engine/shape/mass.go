package shape

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/vec"
)

// massProperties sums the integrals of 1, r and r·rᵀ over some matter.
type massProperties struct {
	mass   float64
	first  vec.Vec3
	second vec.Mat3
}

// addSquare adds weight·v·vᵀ to a matrix.
func addSquare(m *vec.Mat3, weight float64, v vec.Vec3) {
	*m = vec.Mat3{X: m.X.AddScaled(weight*v.X, v), Y: m.Y.AddScaled(weight*v.Y, v), Z: m.Z.AddScaled(weight*v.Z, v)}
}

// addSimplex adds a uniform simplex that has one more corner at the origin. With n corners in all,
//
//	∫ r·rᵀ dm = m (Σ vᵢvᵢᵀ + (Σ vᵢ)(Σ vᵢ)ᵀ) / n(n + 1)
func (m *massProperties) addSimplex(mass float64, corners ...vec.Vec3) {
	n := float64(len(corners) + 1)
	var sum vec.Vec3
	for _, corner := range corners {
		sum = sum.Add(corner)
		addSquare(&m.second, mass/(n*(n+1)), corner)
	}
	addSquare(&m.second, mass/(n*(n+1)), sum)
	m.first = m.first.AddScaled(mass/n, sum)
	m.mass += mass
}

func (m *massProperties) addTriangle(a, b vec.Vec3) { m.addSimplex(a.Cross(b).Z/2, a, b) }

func (m *massProperties) addTetrahedron(a, b, c vec.Vec3) { m.addSimplex(a.Cross(b).Dot(c)/6, a, b, c) }

func (m *massProperties) addPart(p *Piece, origin vec.Vec3, mass float64) {
	pos := p.Pos.Sub(origin)
	m.mass += mass
	m.first = m.first.AddScaled(mass, pos)
	addSquare(&m.second, mass, pos)
	own := p.secondMoment()
	turned := p.Axes.Times(new(own.Times(new(p.Axes.Transposed()))))
	m.second = vec.Mat3{X: m.second.X.AddScaled(mass, turned.X), Y: m.second.Y.AddScaled(mass, turned.Y), Z: m.second.Z.AddScaled(mass, turned.Z)}
}

// secondMoment is the mean of r·rᵀ about the centre.
func (s *Shape) secondMoment() vec.Mat3 {
	if s.detail != nil {
		return s.second
	}
	moments := s.Inertia(1)
	half := (moments.X + moments.Y + moments.Z) / 2
	return vec.Mat3{X: vec.Vec3{X: half - moments.X}, Y: vec.Vec3{Y: half - moments.Y}, Z: vec.Vec3{Z: half - moments.Z}}
}

// volume is the area in a flat world.
func (s *Shape) volume() float64 {
	half, r := s.box.Half, s.box.Radius
	switch {
	case s.detail != nil:
		return s.content
	case s.kind == Cylinder:
		return 2 * math.Pi * half.X * half.X * half.Y
	case s.flat:
		return 4*half.X*half.Y + 4*r*half.Y + math.Pi*r*r
	}
	return 8*half.X*half.Y*half.Z + math.Pi*r*r*(2*half.Y+4*r/3)
}

// finish moves the sums, which are about an origin, to the centre of mass.
func (m *massProperties) finish(origin vec.Vec3, flat bool) *detail {
	centre := m.first.Div(m.mass)
	second := vec.Mat3{X: m.second.X.Div(m.mass), Y: m.second.Y.Div(m.mass), Z: m.second.Z.Div(m.mass)}
	addSquare(&second, -1, centre)
	d := &detail{centre: origin.Add(centre), second: second, content: m.mass}
	spread := vec.XYZ(second.X.X, second.Y.Y, second.Z.Z)
	const symmetric = 1e-13
	if !flat && vec.XYZ(second.X.Y, second.X.Z, second.Y.Z).Len() > symmetric*spread.Len() {
		spread, d.principal = diagonalize(&second)
	}
	d.moments = vec.XYZ(spread.Y+spread.Z, spread.X+spread.Z, spread.X+spread.Y)
	return d
}

// diagonalize gives each of the shape's own axes the eigenvector that is nearest to it, among those left.
func diagonalize(m *vec.Mat3) (values vec.Vec3, axes *vec.Mat3) {
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(mat.NewSymDense(3, []float64{m.X.X, m.X.Y, m.X.Z, m.X.Y, m.Y.Y, m.Y.Z, m.X.Z, m.Y.Z, m.Z.Z}), true)
	eigen.VectorsTo(&vectors)
	order := [3]int{0, 1, 2}
	var columns [3]vec.Vec3
	for axis := range 3 {
		for k := axis + 1; k < 3; k++ {
			if math.Abs(vectors.At(axis, order[k])) > math.Abs(vectors.At(axis, order[axis])) {
				order[axis], order[k] = order[k], order[axis]
			}
		}
		values = values.With(axis, eigen.RawValues()[order[axis]])
		columns[axis] = vec.XYZ(vectors.At(0, order[axis]), vectors.At(1, order[axis]), vectors.At(2, order[axis]))
	}
	return values, &vec.Mat3{X: columns[0], Y: columns[1], Z: columns[2]}
}
