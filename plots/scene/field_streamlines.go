package scene

import (
	"github.com/simsh/simsh/plots"
)

// FieldTracer gives a figure the field lines that a canvas would draw: so many around the strongest pole,
// or else about so many across the region.
func FieldTracer(count int) plots.Tracer {
	return func(value plots.VectorField, width, height float64) ([][][2]float64, error) {
		f, err := newField(func(at Vector) (Vector, error) {
			dx, dy := value(at.X, at.Y)
			return Vector{X: dx, Y: dy}, nil
		}, aabb{high: Vector{X: width, Y: height}}, Planar)
		if err != nil {
			return nil, err
		}
		traced := f.chooseLines(count)
		lines := make([][][2]float64, len(traced))
		for i, line := range traced {
			for _, u := range line {
				at := f.toScene(u)
				lines[i] = append(lines[i], [2]float64{at.X, at.Y})
			}
		}
		return lines, f.failure()
	}
}
