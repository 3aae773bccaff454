package pde

import (
	"github.com/simsh/simsh/engine/internal/bulk"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// derivative is a stencil applied to the values of a variable.
type derivative struct {
	stencil
	u     []float64
	edges [2][]float64 // the results at each end of the axis
}

// load works out the edges, since a boundary condition can fail, and must be called on one thread.
func (d *derivative) load(s stencil, t float64, u []float64) error {
	d.stencil, d.u = s, u
	along, lines := s.grid[s.axis], s.grid[1-s.axis].Nodes()
	stride, lineStride := s.grid.stride(s.axis), s.grid.stride(1-s.axis)
	for end, i := range [2]int{0, along.Nodes() - 1} {
		edge := scratch.Resize(d.edges[end], lines)
		d.edges[end] = edge
		clear(edge)
		var room [4]term
		for _, term := range s.appendTerms(room[:0], i) {
			own, other := u[i*stride:], u[term.index*stride:]
			for k := range edge {
				edge[k] += float64(term.weight * (other[k*lineStride] - own[k*lineStride]))
			}
		}
		if s.ends[end].Kind != Slope {
			continue
		}
		for k := range edge {
			slope, err := s.ends[end].at(t, s.grid, k*lineStride+i*stride)
			if err != nil {
				return err
			}
			edge[k] += float64(s.weights[end] * float64(4*end-2) * along.Spacing() * slope)
		}
	}
	return nil
}

// write gives the results from a node on. Along x it runs on through the ends of the rows, and then overwrites those.
func (d *derivative) write(result []float64, first int) {
	width, stride, end := d.grid[0].Nodes(), d.grid.stride(d.axis), first+len(result)
	lastRow := len(d.u) - width
	if from, to := max(first, stride), min(end, len(d.u)-stride); from < to {
		bulk.Difference(result[from-first:to-first], d.u[from-stride:], stride, d.weights[0], d.weights[1])
	}
	if d.axis == 1 {
		for side, row := range [2]int{0, lastRow} {
			if from := max(first, row); from < min(end, row+width) {
				copy(result[from-first:], d.edges[side][from-row:])
			}
		}
		return
	}
	for row := first / width; row*width < end; row++ {
		for side, node := range [2]int{row * width, (row+1)*width - 1} {
			if first <= node && node < end {
				result[node-first] = d.edges[side][row]
			}
		}
	}
}
