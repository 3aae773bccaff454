package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// The integrator holds ties only to its own order. After each step the positions and the velocities are put
// back on them by the least change, weighted by mass. A contact may also pull, but by no more than its force
// pushed during the step, so that it neither hovers nor sticks. This file has the positions.

const (
	// gentleShare is the most of its size by which an overlap is undone in one step.
	gentleShare = 0.05
	// brokenShare is the error in a rod's length, as a share of it, that shows the rods to be impossible.
	brokenShare = 1e-6
	// heapShare is the overlap, as a share of the size, that is left in a heap. Undoing it would only make the heap shiver.
	heapShare = 0.004
	// perRound is the tolerance of one round of correction. The next does the rest.
	perRound = 1e-3
)

// project ends a step of length h.
func (w *World) project(h float64) (err error) {
	w.strikeFastPoints()
	held := &w.main.held
	held.gather(w, w.layout.movable, anyTie)
	for index := range held.ends {
		c := held.at(index)
		if w.takeHeap(&c, h) {
			w.settleHeap()
			continue
		}
		if slices.ContainsFunc(c.ties, (*tie).lags) {
			if sunk := w.steady(&c, h); sunk || !c.isHeap() {
				w.placeCluster(&c, h, true)
			} else {
				w.confine(c.bodies)
			}
			continue
		}
		if broken := w.placeCluster(&c, h, false); broken != nil && err == nil {
			what := fmt.Sprintf("the %s could not be held", broken.describe())
			advice := "use a smaller dt; a chain pulled straight between two fixed points needs some slack"
			err = w.explain(&engine.BlowUp{What: what, Advice: advice}, w.step.frame.Start+w.step.start)
		}
		w.steady(&c, h)
	}
	for i := 0; i < len(held.ties) && len(w.layout.rigid) > 0; i++ {
		if t := held.ties[i]; t.isRigid() {
			t.angle, _ = t.bond.Travel()
			err = cmp.Or(err, w.checkStall(t))
		}
	}
	w.renewContacts()
	return cmp.Or(err, w.reportLandings())
}

// savedBody is a body before its projection.
type savedBody struct {
	state
	attitude
}

// placeCluster corrects a cluster's positions. If a rod or joint cannot be satisfied it changes nothing, and returns
// that tie; but not in a cluster that lags, where a contact may be in the way for a while.
func (w *World) placeCluster(c *cluster, h float64, lags bool) (broken *tie) {
	s := &w.step
	s.saved = s.saved[:0]
	for _, b := range c.bodies {
		s.saved = append(s.saved, savedBody{b.state, w.attitudeOf(b)})
	}
	shake, heap := false, c.isHeap()
	for _, t := range c.ties {
		for i := range t.loads {
			t.loads[i].moved = 0
		}
		if shake = shake || t.bond != nil && t.overlap == 0; t.overlap > 0 {
			w.ease(t)
		}
	}
	if shake && !lags && h > 0 && w.main.stepper.Method().Split {
		w.shake(c, h)
	}
	w.iterate(c, h, false)

	for _, t := range c.ties {
		if !t.isRigid() || broken != nil {
			continue
		}
		if gap, _ := w.misfit(t); math.IsNaN(gap) || gap > brokenShare && !lags {
			broken = t
		}
	}
	for i, b := range c.bodies {
		if saved := s.saved[i]; broken != nil {
			if b.state = saved.state; b.turns() {
				b.setAttitude(saved.attitude)
			}
		} else if lags || heap { // rising out of a surface is the last part of an impact
			w.account.impacts.add(-b.traits.Mass * w.gravity.Dot(b.pos.Sub(saved.pos)))
		}
	}
	w.confine(c.bodies)
	return broken
}

// confine keeps corrected bodies inside the planes and the bounds.
func (w *World) confine(bodies []*Body) {
	for _, b := range bodies {
		w.keepInFront(b)
		b.pos = w.bounds.wrap(b.pos)
	}
}

// ease lowers the overlap that a tie is allowed.
func (d *desk) ease(t *tie) {
	a, b := d.posesOf(t.pairing)
	deepest := 0.0
	for _, axis := range d.axesOf(t, a, b, smooth|pressing) {
		deepest = max(deepest, -axis.gap)
	}
	if t.overlap = min(t.overlap, deepest) - gentleShare*t.size(); t.overlap < 0 || t.size() == 0 {
		t.overlap = 0
	}
}

// shake corrects along the directions of the start of the step, and counts the correction as a kick.
// That makes a split method symplectic on rods and joints too (SHAKE and RATTLE; Andersen 1983).
func (w *World) shake(c *cluster, h float64) {
	if w.main.stepper.Method().Name == "verlet" {
		// Its second kick was aimed before this correction. The projection of the velocities will give it again.
		rows := w.pose(c, locked|smooth)
		for i := range rows {
			if p := &w.posed[i]; p.bond != nil {
				rows[i].Applied = p.load().force * h / 2
			}
		}
		w.solver.Solve(0, 0)
		for _, b := range c.bodies {
			b.accelerate(w.solver.Change[b.node])
		}
	}
	w.iterate(c, h, true)
	// A step that was cut short must not magnify what was already wrong at its start.
	scale := h / (w.nominal() * w.nominal())
	for _, b := range c.bodies {
		moved := w.byNode[b.node]
		b.accelerate(constraint.Motion{Linear: moved.Linear.Scale(scale), Angular: moved.Angular.Scale(scale)})
	}
}

// iterate moves a cluster's bodies until its gaps are shut or it stops gaining, and leaves how far in w.byNode.
// With shake it shuts only bonds, along their old directions.
func (w *World) iterate(c *cluster, h float64, shake bool) {
	most, heap := 50, c.isHeap()
	if heap {
		most = 2 // what a crowd leaves undone, its next steps finish
	}
	moved := scratch.Resize(w.byNode, len(c.bodies)+1)
	clear(moved)
	w.byNode = moved
	for last, try := math.Inf(1), 0; try < most; try++ {
		rows, worst := w.pose(c, locked|smooth|pressing|stop), 0.0
		for i := range rows {
			row, p := &rows[i], &w.posed[i]
			size := p.size()
			switch row.Target = -p.gap - p.overlap; {
			case p.role == smooth:
				row.Least = -p.pushed(row.Linear)*h*h/2 - p.load().moved
			case p.role == pressing && heap:
				row.Target, most = row.Target-heapShare*size, 1
			case p.role == pressing && row.Target < touchShare*size:
				row.Target = min(row.Target, 0)
			case p.role == stop:
				row.Target = min(row.Target, gentleShare*size)
			}
			if shake && (p.bond == nil || p.overlap > 0) {
				row.Target = 0
			} else if shake {
				row.Jacobian = p.aims[p.index]
			}
			if row.Target > 0 || row.Least < 0 {
				worst = max(worst, math.Abs(row.Target)/(size+sumAbs(p.a.pos)))
			}
		}
		const shut = 0x1p-51
		if worst <= shut || worst > last/2 && (shake || worst < touchShare || h > 0 && try > 3) {
			return
		}
		last = worst
		w.solveTo(perRound)
		for i := range rows {
			w.posed[i].load().moved += rows[i].Lambda
		}
		for _, b := range c.bodies {
			change := w.solver.Change[b.node]
			b.displace(change)
			moved[b.node] = constraint.Motion{Linear: moved[b.node].Linear.Add(change.Linear), Angular: moved[b.node].Angular.Add(change.Angular)}
		}
	}
}

// pushed is the force with which a smooth contact pushed along its present normal: none, if it has gone round a corner.
func (t *tie) pushed(normal vec.Vec3) float64 {
	const sameDirection = 0.9
	if normal.Dot(t.aims[0].Linear) < sameDirection {
		return 0
	}
	return t.loads[0].force
}

// keepInFront undoes any part of a correction that took a body into a plane.
func (w *World) keepInFront(b *Body) {
	farthest := b.farthest()
	for _, p := range w.planesAround(b.pos, farthest) {
		height := p.height(b.pos)
		if height >= farthest || !p.stops(b) {
			continue
		}
		least := b.Support(p.def.Normal)
		if t := (pairing{a: b, plane: p}).tie(); t != nil && t.rough {
			least -= t.overlap + 2*heapShare*t.size()
		} else if t != nil {
			least -= t.overlap
		}
		b.pos = b.pos.AddScaled(max(least-height, 0), p.def.Normal)
	}
}
