package world

import (
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// heap ends the step for a large cluster of rough contacts, as steady and placeCluster would, on all threads.
type heap struct {
	constraint.PileSolver
	cluster
	sheets          []sheet // by block
	h, carry, share float64
	entries         []heapEntry // by tie
}

type heapEntry struct {
	a, b  int32 // nodes
	late  float64
	rough bool
}

// sheet is what is known of one block of a heap.
type sheet struct {
	points            []pointState
	impacts, friction float64 // work
	landings          []landing
	share             float64
	sunk              bool
	deepest           float64 // overlap to be undone
}

// pointState is a point before the solve.
type pointState struct {
	gap   float64
	rates vec.Vec3
}

// takeHeap reports whether a cluster is one for settleHeap, and if so begins on it.
func (w *World) takeHeap(c *cluster, h float64) bool {
	p := &w.heap
	if len(c.ties) <= crowdContacts || w.passBudget() > constraint.FewPasses || !(h > 0) {
		return false
	}
	p.Reset(len(c.bodies))
	p.cluster, p.h, p.entries = *c, h, scratch.Resize(p.entries, len(c.ties))
	w.share(len(c.ties), 4*tiesInBlock, (*desk).enterHeap)
	late := h
	for _, e := range p.entries {
		if !e.rough {
			return false
		}
		if p.AddContact(e.a, e.b); e.late < late {
			late = e.late
		}
	}
	p.carry = w.step.lead * (h - late)
	return true
}

func (d *desk) enterHeap(first, end int) {
	p := &d.world.heap
	for i := first; i < end; i++ {
		t := p.ties[i]
		p.entries[i] = heapEntry{t.a.nodeOrGround(), t.b.nodeOrGround(), t.late, t.rough}
	}
}

func (w *World) settleHeap() {
	p := &w.heap
	blocks := len(p.Blocks())
	p.sheets = scratch.Resize(p.sheets, blocks)
	w.share(len(p.bodies), bodiesInBlock, (*desk).weighHeap)
	w.shareWithPoses(len(p.ties), blocks, 1, (*desk).poseHeap)
	p.Solve(w, enough, w.passBudget())
	w.share(blocks, 1, (*desk).bearHeap)
	w.share(len(p.bodies), bodiesInBlock, (*desk).steadyHeap)
	sunk := false
	p.share = 1
	for i := range p.sheets {
		s := &p.sheets[i]
		w.account.impacts.add(s.impacts)
		w.account.friction.add(s.friction)
		w.step.landings, sunk, p.share = append(w.step.landings, s.landings...), sunk || s.sunk, min(p.share, s.share)
	}
	p.share = worthwhile(p.share)
	w.share(len(p.ties), tiesInBlock, (*desk).shareOutHeap)
	if sunk {
		w.raiseHeap()
	}
	w.share(len(p.bodies), bodiesInBlock, (*desk).confineHeap)
}

// raiseHeap undoes the deeper overlaps, along the directions that the velocities were solved in.
func (w *World) raiseHeap() {
	p := &w.heap
	w.share(len(p.sheets), 1, (*desk).soundHeap)
	deepest := 0.0
	for i := range p.sheets {
		deepest = max(deepest, p.sheets[i].deepest)
	}
	p.Press(w, perRound*deepest, w.passBudget())
	for _, b := range p.bodies { // rising out of a surface is the last part of an impact
		w.account.impacts.add(-b.traits.Mass * w.gravity.Dot(p.Change[b.node].Linear))
	}
	w.share(len(p.bodies), bodiesInBlock, (*desk).displaceHeap)
}

func (d *desk) weighHeap(first, end int) {
	p := &d.world.heap
	for i := first; i < end; i++ {
		b := bodyAt(p.bodies, i, end)
		var inverseInertia vec.Mat3
		if b.turns() {
			inverseInertia = b.rotor.axes.Stretch(b.compliance())
		}
		p.SetBody(b.node, b.inverseMass(), &inverseInertia)
	}
}

func (d *desk) poseHeap(first, end int) {
	w, p := d.world, &d.world.heap
	var point constraint.Point
	for index := first; index < end; index++ {
		block, points := &p.Blocks()[index], p.sheets[index].points[:0]
		block.Clear()
		for n := block.First; n < block.End; n++ {
			t := tieAt(p.ties, n, block.End)
			a, b := d.posesOf(t.pairing)
			point.A, point.B, point.Friction = p.entries[n].a, p.entries[n].b, t.friction()
			for i := range t.points {
				gap := t.frame(&t.points[i], a, b, &point)
				rates := point.Rates(&a.Motion, &b.Motion)
				point.Target, points = rates.Neg(), append(points, pointState{gap, rates})
				point.Target.X -= closingFor(gap, rates.X, p.carry, w.DT())
				point.Lambda = t.forceAt(i).Scale(p.h)
				point.Applied = point.Lambda.Scale(t.share)
				block.Add(&point)
			}
		}
		p.sheets[index].points = points
	}
}

func (d *desk) bearHeap(first, end int) {
	w, p := d.world, &d.world.heap
	for index := first; index < end; index++ {
		block, s := &p.Blocks()[index], p.sheets[index]
		block.Measure()
		s.impacts, s.friction, s.landings, s.share, s.sunk = 0, 0, s.landings[:0], 1, false
		next := 0
		for n := block.First; n < block.End; n++ {
			t := tieAt(p.ties, n, block.End)
			stride, size := t.axesPerPoint(), t.size()
			t.struck = false
			for i := range t.points {
				before, loads := &s.points[next], t.loads[i*stride:]
				lambda, change := block.Answer(next)
				rates, closing := before.rates.Add(change), -loads[0].rate
				next++
				s.sunk = s.sunk || before.gap+p.carry*change.X < -2*heapShare*size
				lasting := w.lasting(t, &loads[0], pressing, lambda.X, p.h)
				if s.impacts += loads[0].bear(lambda.X, rates.X, p.h, w.DT(), lasting); stride > 1 {
					s.friction += loads[1].bear(lambda.Y, rates.Y, p.h, w.DT(), lasting) + loads[2].bear(lambda.Z, rates.Z, p.h, w.DT(), lasting)
				}
				if w.lands(t, lambda.X, closing) {
					a, b := d.posesOf(t.pairing)
					at, normal, _ := t.locate(&t.points[i], a, b)
					s.landings = append(s.landings, t.landing(normal, at, closing, lambda.X))
				}
			}
			s.share = t.limitShare(s.share, size, w.DT())
		}
		p.sheets[index] = s
	}
}

func (d *desk) steadyHeap(first, end int) {
	p := &d.world.heap
	for i := first; i < end; i++ {
		b := bodyAt(p.bodies, i, end)
		b.steady(p.Change[b.node], p.carry)
	}
}

func (d *desk) shareOutHeap(first, end int) {
	p := &d.world.heap
	for _, t := range p.ties[first:end] {
		t.share = p.share
	}
}

// soundHeap gives each point the overlap to be undone.
func (d *desk) soundHeap(first, end int) {
	p := &d.world.heap
	for index := first; index < end; index++ {
		block, next, deepest := &p.Blocks()[index], 0, 0.0
		for n := block.First; n < block.End; n++ {
			t := tieAt(p.ties, n, block.End)
			if t.overlap > 0 {
				d.ease(t)
			}
			a, b := d.posesOf(t.pairing)
			allowed := t.overlap + heapShare*t.size()
			for i := range t.points {
				_, _, gap := t.locate(&t.points[i], a, b)
				block.Retarget(next, -gap-allowed)
				next, deepest = next+1, max(deepest, -gap-allowed)
			}
		}
		p.sheets[index].deepest = deepest
	}
}

func (d *desk) displaceHeap(first, end int) {
	p := &d.world.heap
	for i := first; i < end; i++ {
		b := bodyAt(p.bodies, i, end)
		b.displace(p.Change[b.node])
	}
}

func (d *desk) confineHeap(first, end int) { d.world.confine(d.world.heap.bodies[first:end]) }
