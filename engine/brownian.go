package engine

import (
	"math"
	"math/rand/v2"
	"slices"
)

// BrownianPath is a sample path of any number of independent Wiener processes. It is a function of time and holds no state,
// so it can be read in any order and at any spacing.
type BrownianPath struct {
	Key uint64
	// Cell is the spacing of the times at which it is cheapest to read.
	Cell float64
}

// HasNoise reports whether Wiener processes drive the model.
func (m *Model) HasNoise() bool {
	system, can := m.system.(Stochastic)
	return can && system.HasNoise()
}

// HasAttachedNoise reports whether they drive a model that is attached to it, at any depth.
func (m *Model) HasAttachedNoise() bool {
	return slices.ContainsFunc(m.family()[1:], (*Model).HasNoise)
}

// HasRandomPath reports whether noise, a heat bath or reactions drive the model, or one that is attached to it.
func (m *Model) HasRandomPath() bool {
	return m.InHeatBath() || slices.ContainsFunc(m.family(), func(each *Model) bool { return each.HasNoise() || each.IsJumpProcess() })
}

// InHeatBath reports whether a heat bath kicks the model, or one that is attached to it.
// It must not have the name of Thermal's method, or a system that embeds its Model would be one.
func (m *Model) InHeatBath() bool {
	system, can := m.system.(Thermal)
	return can && system.HasHeatBath() || slices.ContainsFunc(m.attachments.parts.Restorable(), func(a *Attachment) bool { return a.other.InHeatBath() })
}

// FixBrownianPath makes every run follow one path, whatever its frames. With nil, each frame has its own from the model's stream.
func (m *Model) FixBrownianPath(path *BrownianPath) { m.brownian.fixed = path }

// WienerIncrements writes the changes of some Wiener processes from an offset to the end of the frame in progress.
func (m *Model) WienerIncrements(offset float64, w []float64) {
	b, frame := &m.brownian, m.clock.frame
	if b.fixed != nil {
		b.increments(*b.fixed, frame.Start+offset, frame.Start+frame.Length, w)
	} else {
		b.increments(BrownianPath{Key: m.stageRandom.key, Cell: frame.Length}, offset, frame.Length, w)
	}
}

// onPath runs look with the state of a Stochastic system on its path. The state stays there only if look stops the run.
func (m *Model) onPath(look func() error) error {
	if !m.HasNoise() {
		return look()
	}
	m.system.(Stochastic).SeekPath()
	if err := look(); err != nil || m.stop == atOnce {
		return err
	}
	return m.system.(Flow).Seek(m.clock.offset)
}

// brownian reads paths.
type brownian struct {
	fixed  *BrownianPath
	source rand.PCG
	draws  *rand.Rand
}

func (b *brownian) increments(path BrownianPath, from, to float64, w []float64) {
	if b.draws == nil {
		b.draws = rand.New(&b.source)
	}
	clear(w)
	first, before := path.locate(from)
	last, after := path.locate(to)
	for cell := first; cell < last; cell++ {
		b.addWithin(path, cell, 1, 1, w)
	}
	b.addWithin(path, last, after, 1, w)
	b.addWithin(path, first, before, -1, w)
}

// locate gives the cell of a time and its fraction of that. One within round-off of an edge is on it.
func (p BrownianPath) locate(t float64) (cell uint64, theta float64) {
	cells := t / p.Cell
	if edge := math.Round(cells); math.Abs(cells-edge) <= 0x1p-48*edge {
		return uint64(edge), 0
	}
	whole, theta := math.Modf(cells)
	return uint64(whole), theta
}

// addWithin adds a multiple of the change over the first fraction θ of a cell, by Lévy's construction. Each Z is a normal draw
// that belongs to one interval, and u is the fraction of that interval that θ has reached.
//
//	W(θ) = √cell (θ Z + Σₙ 2^(−n/2) min(uₙ, 1 − uₙ) Zₙ)
func (b *brownian) addWithin(path BrownianPath, cell uint64, theta, sign float64, w []float64) {
	const levels = 24 // what is left out has under 10⁻⁷ of the cell's variance
	if theta == 0 {
		return
	}
	add := func(interval uint64, weight float64) {
		key := mix(mix(path.Key) + cell*goldenGamma)
		b.source.Seed(mix(key+interval*goldenGamma), key)
		for i := range w {
			w[i] += weight * b.draws.NormFloat64()
		}
	}
	size := sign * math.Sqrt(path.Cell)
	add(0, size*theta)
	for interval := uint64(1); interval < 1<<levels && theta > 0 && theta < 1; size /= math.Sqrt2 {
		add(interval, size*min(theta, 1-theta))
		half, rest := math.Modf(2 * theta)
		interval, theta = 2*interval+uint64(half), rest
	}
}
