package bindings

import (
	glua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/matrix"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua/declare"
)

// eigenResult keeps its Lua values, which are made when they are first read.
type eigenResult struct {
	*matrix.Eigen
	values, vectors glua.LValue
}

func declareEigen(w *Workbench, matrices *declare.Class[*mat.Dense]) {
	declare.Method2(matrices, "eigen", "Solves A·v = λ·M·v, where M is the identity unless it is given. "+
		"A warning says if round-off may have spoiled the result.", matrixType.Arg("M").Optional(), declare.Caller,
		func(a, m *mat.Dense, L *glua.LState) (any, error) {
			return w.runAlgebra(L, "Matrix:eigen", factoringCost(a), func() (any, string, error) {
				e, err := matrix.Eigenproblem(a, m)
				if err != nil {
					return nil, "", err
				}
				return &eigenResult{Eigen: e}, e.Warning, nil
			})
		}).Returns("Eigen").Example(`
		local modes = data.matrix{ { 2, -1 }, { -1, 2 } }:eigen()
		print(math.sqrt(modes.values), modes.vectors:column(1))`)

	class := declare.NewClass[*eigenResult](w.registry, "Eigen", "The result of a matrix's `eigen`. It prints its eigenvalues.").
		Print(formatEigen).ReadOnly("call eigen again").NotAList("take e.values[k], or e.vectors:column(k)")
	declare.Getter(class, "values", declare.Any, "The eigenvalues. If all are real, an ascending array. "+
		"Otherwise a list of complex numbers, in order of the real and then the imaginary part.", func(e *eigenResult) glua.LValue {
		if e.values == nil && e.Imaginary == nil {
			e.values = w.registry.Value(e.Real)
		} else if e.values == nil {
			e.values = w.registry.Value(complexList(e.Real, e.Imaginary))
		}
		return e.values
	})
	declare.Computed(class, "vectors", declare.Any, "The eigenvectors, in the order of `values`. If those are real, they are the columns of a matrix. "+
		"Otherwise they are a list, and each is a list of complex numbers. A vector has length 1, and its first entry that is not tiny is positive.",
		func(e *eigenResult) (glua.LValue, error) {
			if e.vectors == nil {
				n := float64(len(e.Real))
				vectors, err := interruptibly(w, n*n*n, e.findVectors)
				if err != nil {
					return nil, err
				}
				e.vectors = w.registry.Value(vectors)
			}
			return e.vectors, nil
		})
}

func (e *eigenResult) findVectors() (any, error) {
	re, im, err := e.Vectors()
	if err != nil || im == nil {
		return re, err
	}
	vectors := make([]any, len(e.Real))
	for k := range vectors {
		vectors[k] = complexList(mat.Col(nil, k, re), mat.Col(nil, k, im))
	}
	return vectors, nil
}

func complexList(re, im []float64) []any {
	list := make([]any, len(re))
	for i := range list {
		list[i] = complex(re[i], im[i])
	}
	return list
}

func formatEigen(e *eigenResult) string {
	columns := []table.Column{{Name: "k", Numbers: oneTo(len(e.Real))}, {Name: "eigenvalue", Numbers: e.Real}}
	if e.Imaginary != nil {
		columns[1].Name = "real part"
		columns = append(columns, table.Column{Name: "imaginary part", Numbers: e.Imaginary})
	}
	return (&table.Table{Columns: columns}).String()
}
