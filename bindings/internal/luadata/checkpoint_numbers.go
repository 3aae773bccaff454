package luadata

import (
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// saveNumbers saves a vec, an array, a complex number or a matrix, and returns its kind. For anything else that is "".
func saveNumbers(r *checkpoint.Record, object any) (kind string) {
	switch object := object.(type) {
	case vec.Vec3:
		r.Vec("is", &object)
		return "vec"
	case []float64:
		r.Series("is", &object)
		return "array"
	case complex128:
		r.Series("is", &[]float64{real(object), imag(object)})
		return "complex"
	case *mat.Dense:
		whole := mat.DenseCopyOf(object).RawMatrix()
		r.Count("columns", &whole.Cols)
		r.Series("is", &whole.Data)
		return "matrix"
	}
	return ""
}

// restoreNumbers is the reverse of saveNumbers. It gives nil for another kind, or for sizes that do not agree.
func restoreNumbers(r *checkpoint.Record, kind string) any {
	switch kind {
	case "vec":
		return storedValue(r.Vec)
	case "array":
		return storedValue(r.Series)
	case "complex":
		if parts := storedValue(r.Series); len(parts) == 2 {
			return complex(parts[0], parts[1])
		}
	case "matrix":
		var columns int
		r.Count("columns", &columns)
		if entries := storedValue(r.Series); columns > 0 && len(entries) > 0 && len(entries)%columns == 0 {
			return mat.NewDense(len(entries)/columns, columns, entries)
		}
	}
	return nil
}
