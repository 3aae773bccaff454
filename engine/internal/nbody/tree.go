package nbody

import (
	"math"

	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// batchSize is how many sources a group interacts with at a time: few enough to stay in the nearest cache.
const batchSize = 512

// Tree sums approximately, by treating each distant cell as one point at its centre of mass (Barnes and Hut 1986).
// Neighbouring points share one list of such sources (Barnes 1990), which suits vector instructions.
// Its zero value is ready for use.
type Tree struct {
	octree
	kernel  kernel
	pool    parallel.Pool
	walkers []walker // by worker
}

// walker serves one group at a time.
type walker struct {
	kernel     kernel
	points     *Cloud
	first, end int // the group's
	sources    Cloud
	count      int                   // of the sources in the buffers
	buffers    [4][batchSize]float64 // for the sources
}

// Sum fills in the cloud's results. A cell acts on a group as one point if it is narrower than theta times the
// distance from its centre of mass to the box around the group. Strengths must be above 0, and the law must not wrap.
func (t *Tree) Sum(pool parallel.Pool, c *Cloud, law Law, theta float64, want Quantity) error {
	c.zero(want)
	if c.Len() == 0 {
		return nil
	}
	t.build(c, theta)
	t.sorted.zero(want)
	t.kernel.set(law, want)
	t.pool = pool
	t.walkers = scratch.Resize(t.walkers, pool.Threads())
	pool.ParallelFor(len(t.groups), t)
	return pool.Interrupted()
}

// Do implements parallel.Task.
func (t *Tree) Do(worker, group int) {
	if t.pool.Interrupted() != nil {
		return
	}
	w, own := &t.walkers[worker], &t.cells[t.groups[group]]
	w.kernel = t.kernel
	w.points = &t.sorted
	w.first = int(own.first)
	w.end = int(own.end)
	w.sources = Cloud{x: w.buffers[0][:], y: w.buffers[1][:], z: w.buffers[2][:], strength: w.buffers[3][:]}
	w.walk(t.cells, t.groups[group])
	w.interact()
	from, to := &t.sorted, t.given
	if t.kernel.want == Energies {
		for i := w.first; i < w.end; i++ {
			from.energy[i] /= 2 // The other end of each of these pairs counts it too.
		}
	}
	w.kernel.interactWithin(from, w.first, w.end)
	for i := w.first; i < w.end; i++ {
		if j := t.order[i]; t.kernel.want == Energies {
			to.energy[j] = from.energy[i]
		} else {
			to.fx[j], to.fy[j], to.fz[j] = from.fx[i], from.fy[i], from.fz[i]
		}
	}
}

// walk adds sources that stand for every point outside the cell numbered own.
func (w *walker) walk(cells []cell, own int32) {
	low, high := w.points.extent(w.first, w.end)
	half := high.Sub(low).Scale(0.5)
	middle := low.Add(half)
	for next := int32(0); int(next) < len(cells); {
		c := &cells[next]
		x, y, z := gap(c.centre.X-middle.X, half.X), gap(c.centre.Y-middle.Y, half.Y), gap(c.centre.Z-middle.Z, half.Z)
		switch {
		case next == own:
			next = c.skip
		case x*x+y*y+z*z > c.near2 && (own < next || own >= c.skip):
			w.add(c.centre, c.mass)
			next = c.skip
		case c.skip == next+1:
			for i := int(c.first); i < int(c.end); i++ {
				w.add(w.points.Pos(i), w.points.strength[i])
			}
			next++
		default:
			next++
		}
	}
}

// gap is how far an offset lies beyond ±half. It is max(|offset| − half, 0), with no branch to mispredict.
func gap(offset, half float64) float64 {
	beyond := math.Abs(offset) - half
	return (beyond + math.Abs(beyond)) / 2
}

func (w *walker) add(pos vec.Vec3, mass float64) {
	buffers, i := &w.buffers, w.count
	buffers[0][i], buffers[1][i], buffers[2][i], buffers[3][i] = pos.X, pos.Y, pos.Z, mass
	w.count++
	if w.count == batchSize {
		w.interact()
	}
}

func (w *walker) interact() {
	for i := w.first; i < w.end; i++ {
		w.kernel.interact(w.points, i, &w.sources, 0, w.count, false)
	}
	w.count = 0
}
