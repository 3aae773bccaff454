package bindings

import (
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/analysis"
	"github.com/simsh/simsh/lua/declare"
)

func declareFourier(w *Workbench) {
	transform := func(name, doc string, inverse bool) *declare.Func {
		return declare.Func2(w.namespace("data"), name, doc, arrayOrMatrix.Arg("re"), arrayOrMatrix.Arg("im").Optional(),
			func(re, im any) (any, error) { return w.fourier(re, im, inverse) }).Returns("Array|Matrix", "Array|Matrix")
	}
	transform("fft", "The real and imaginary parts of the discrete Fourier transform of re + i·im, as in NumPy: "+
		"entry k + 1 is the sum of y[j + 1]·exp(−2πi·jk/n). Any length takes n log n time. A matrix gives the transform in two dimensions.",
		false).Example(`print(data.fft{ 0, 1, 0, -1 })`)
	transform("ifft", "The inverse of `data.fft`, which has the other sign and divides by n.", true).
		Example(`print(data.ifft(data.fft{ 1, 2, 3, 4 }))`)
}

func (w *Workbench) fourier(re, im any, inverse bool) (any, error) {
	if im != nil && describeSize(re) != describeSize(im) {
		return nil, declare.Errorf("re is %s and im is %s; they must be of one size", describeSize(re), describeSize(im))
	}
	rows := 1
	grid, isMatrix := re.(*mat.Dense)
	if isMatrix {
		rows, _ = grid.Dims()
	}
	xs, ys := entriesOf(re), entriesOf(im)
	const operationsEach = 100
	return interruptibly(w, operationsEach*float64(len(xs)), func() (any, error) {
		xs, ys, err := analysis.Fourier(xs, ys, rows, inverse)
		if err != nil || !isMatrix {
			return declare.Results{xs, ys}, err
		}
		return declare.Results{mat.NewDense(rows, len(xs)/rows, xs), mat.NewDense(rows, len(ys)/rows, ys)}, nil
	})
}

// entriesOf is the numbers of an array, or those of a matrix row by row.
func entriesOf(value any) []float64 {
	if m, isMatrix := value.(*mat.Dense); isMatrix {
		return mat.DenseCopyOf(m).RawMatrix().Data
	}
	values, _ := value.([]float64)
	return values
}
