package quadrature

import (
	"container/heap"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	nodeCount = 20
	// probeGap is how far from a limit, in half-widths of its panel, the function is sampled in place of the limit.
	// Much closer, a formula such as (1 − cos x)/x² is all round-off.
	probeGap = 2e-4
)

// nodeValues has a number for each node: a sample, or a weight.
type nodeValues [nodeCount]float64

func (weights *nodeValues) dot(samples *nodeValues) (sum float64) {
	for i, weight := range weights {
		sum += float64(weight * samples[i])
	}
	return sum
}

// rule is the Gauss–Legendre rule on [−1, 1]. Its other weights estimate the error, from the polynomial through the samples.
var rule = func() (r struct {
	nodes, weights nodeValues
	highest        [2]nodeValues // the polynomial's last two Legendre coefficients
	ends, probes   [2]nodeValues // its values at the ends, and just inside them
}) {
	quad.Legendre{}.FixedLocations(r.nodes[:], r.weights[:], -1, 1)
	for i, x := range r.nodes {
		previous, legendre := 1.0, x
		for k := 1.0; k < nodeCount-1; k++ {
			previous, legendre = legendre, ((2*k+1)*x*legendre-k*previous)/(k+1)
		}
		r.highest[0][i] = (nodeCount - 1.5) * r.weights[i] * previous
		r.highest[1][i] = (nodeCount - 0.5) * r.weights[i] * legendre
		for side, end := range []float64{-1, 1} {
			r.ends[side][i] = lagrange(r.nodes[:], i, end)
			r.probes[side][i] = lagrange(r.nodes[:], i, end*(1-probeGap))
		}
	}
	return r
}()

func lagrange(nodes []float64, i int, x float64) float64 {
	product := 1.0
	for j, node := range nodes {
		if j != i {
			product *= (x - node) / (nodes[i] - node)
		}
	}
	return product
}

// point is a place and the function there, which may not be finite.
type point struct{ x, y float64 }

// sums are the integrals over a range: of f, of f times a taper, and of |f|, with the error of the first.
type sums struct {
	value, tapered, size, error float64
	signChanges                 int
}

func (s *sums) add(other sums) {
	s.value += other.value
	s.tapered += other.tapered
	s.size += other.size
	s.error += other.error
	s.signChanges += other.signChanges
}

// panel is a range under one application of the rule. Its ends may be in either order.
type panel struct {
	from, to point
	sums
	spike *point // a sample that dwarfs the others, which may be the flank of a narrow peak
}

func (p panel) width() float64 { return math.Abs(p.to.x - p.from.x) }

func (p panel) middle() float64 { return p.from.x/2 + p.to.x/2 }

// newPanel also compares the polynomial with the function at the ends. Otherwise a jump could hide beyond the last node.
func (in *integration) newPanel(from, to point, taper func(x float64) float64) panel {
	p := panel{from: from, to: to}
	middle, half := p.middle(), to.x/2-from.x/2
	var samples, sizes, tapered nodeValues
	for i, node := range rule.nodes {
		x := middle + float64(half*node)
		samples[i] = in.finiteAt(x)
		sizes[i] = math.Abs(samples[i])
		if i > 0 && samples[i] < 0 != (samples[i-1] < 0) {
			p.signChanges++
		}
		if taper != nil {
			tapered[i] = samples[i] * taper(x)
		}
	}
	mismatch := func(polynomial *nodeValues, y float64) float64 {
		if !numeric.Finite(y) {
			return 0
		}
		return math.Abs(polynomial.dot(&samples) - y)
	}
	p.error = math.Abs(rule.highest[0].dot(&samples)) + math.Abs(rule.highest[1].dot(&samples))
	for side, end := range []point{from, to} {
		if in.isLimit(end.x) {
			p.error += probeGap * mismatch(&rule.probes[side], in.at(end.x+probeGap*(middle-end.x)).y)
		} else {
			p.error += (1 - math.Abs(rule.nodes[0])) * mismatch(&rule.ends[side], end.y)
		}
	}
	const spikeFraction = 0.99
	if top := floats.MaxIdx(sizes[:]); top > 0 && top < nodeCount-1 && sizes[top] > spikeFraction*floats.Sum(sizes[:]) {
		p.spike = &point{middle + float64(half*rule.nodes[top]), samples[top]}
	}
	half = math.Abs(half)
	p.value = half * rule.weights.dot(&samples)
	p.tapered = half * rule.weights.dot(&tapered)
	p.size = half * rule.weights.dot(&sizes)
	p.error *= half
	return p
}

// worstFirst is a heap of panels. A spike is looked into even if it seems too small to matter.
type worstFirst []panel

func (h worstFirst) Len() int { return len(h) }
func (h worstFirst) Less(i, j int) bool {
	if spiked := h[i].spike != nil; spiked != (h[j].spike != nil) {
		return spiked
	}
	return h[i].error > h[j].error
}
func (h worstFirst) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *worstFirst) Push(p any)   { *h = append(*h, p.(panel)) }
func (h *worstFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// divide cuts a range into equal panels.
func (in *integration) divide(from, to point, count int, taper func(float64) float64) (panels []panel) {
	for left := float64(count); left > 1; left-- {
		next := in.at(from.x + (to.x-from.x)/left)
		panels = append(panels, in.newPanel(from, next, taper))
		from = next
	}
	return append(panels, in.newPanel(from, to, taper))
}

// refine splits the worst of some panels, again and again, until the tolerance is met or more splits would not help.
// It also gives the part with the largest error.
func (in *integration) refine(open worstFirst, taper func(float64) float64, maxSplits int) (total sums, worst panel) {
	worst.from, worst.to = open[0].from, open[len(open)-1].to
	var closed []panel
	var running sums // of the open panels' errors, and of all the sizes
	for _, p := range open {
		running.add(p.sums)
	}
	heap.Init(&open)
	for splits := 0; splits < maxSplits && len(open) > 0 && in.canContinue(); splits++ {
		if open[0].spike == nil && running.error <= in.tolerance(running.size) {
			break
		}
		p := heap.Pop(&open).(panel)
		running.error -= p.error
		if !isResolved(p.from.x, p.to.x) {
			closed = append(closed, p)
			if p.error > acceptable*(in.scale+running.size) {
				break
			}
			continue
		}
		cut := p.spike
		if cut == nil {
			cut = new(in.at(p.middle()))
		}
		left, right := in.newPanel(p.from, *cut, taper), in.newPanel(*cut, p.to, taper)
		running.size += left.size + right.size - p.size
		if isRoundOff(p, left, right) {
			closed = append(closed, left, right)
			continue
		}
		running.error += left.error + right.error
		heap.Push(&open, left)
		heap.Push(&open, right)
	}
	for _, p := range append(closed, open...) {
		total.add(p.sums)
		if p.error > worst.error {
			worst = p
		}
	}
	return total, worst
}

// isResolved reports whether a range has enough numbers in it for the nodes of its halves.
func isResolved(a, b float64) bool {
	const fewest = 2000
	return math.Abs(b-a) > fewest*numeric.Epsilon*max(math.Abs(a), math.Abs(b))
}

// isRoundOff recognises noise in the function: an error that is small, and that a split shares out without reducing.
func isRoundOff(whole, left, right panel) bool {
	const small, shared = 1e-7, 0.1
	return whole.error < small*whole.size && min(left.error, right.error) > shared*whole.error
}
