package world

import (
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// pileSolver does what solveVelocities and solvePositions would for a large pile of manifolds, on all threads.
type pileSolver struct {
	kernel constraint.PileSolver
	island
	drift      float64
	forceShare float64
	entries    []pileEntry // by constraint
	blocks     []pileBlock
	lifts      []float64 // the work of confine, by block of bodies
}

type pileEntry struct {
	a, b    int32 // nodes
	isPlain bool  // a manifold with no more than sliding friction
}

// pileBlock is what is known of one of the kernel's blocks.
type pileBlock struct {
	before            []pointState
	impacts, friction float64 // work
	deferred          []collision
	forceShare        float64
	sunk              bool
	deepest           float64 // overlap to be undone
	correction        float64 // the same as a share of the size, of a pair that did not begin so
}

type pointState struct {
	gap   float64
	rates vec.Vec3
}

// accept reports whether an island is one for this solver, and if so takes it.
func (p *pileSolver) accept(w *World, island *island) bool {
	if passesFor(len(island.constraints)) > constraint.FewPasses || !(w.solver.h > 0) {
		return false
	}
	p.kernel.Reset(len(island.bodies))
	p.island = *island
	p.entries = scratch.Resize(p.entries, len(p.constraints))
	w.workers.parallelFor(len(p.constraints), 4*constraintsInBlock, listPileContacts)
	for _, e := range p.entries {
		if !e.isPlain {
			return false
		}
		p.kernel.AddContact(e.a, e.b)
	}
	p.drift = w.step.lead * w.solver.h
	return true
}

func listPileContacts(wk *worker, first, end int) {
	p := &wk.world.solver.pile
	for i := first; i < end; i++ {
		c := p.constraints[i]
		p.entries[i] = pileEntry{c.a.nodeOrGround(), c.b.nodeOrGround(), c.hasManifold && !c.hasGrip() && !c.isDriven()}
	}
}

func (p *pileSolver) solve(w *World) {
	threads := &w.workers
	p.blocks = scratch.Resize(p.blocks, len(p.kernel.Blocks()))
	threads.parallelFor(len(p.bodies), bodiesInBlock, setPileMasses)
	threads.parallelForWithPoses(len(p.constraints), len(p.blocks), 1, setPileVelocityTargets)
	p.kernel.Solve(w.model, pileTolerance, passesFor(len(p.constraints)))
	threads.parallelFor(len(p.blocks), 1, storePileImpulses)
	threads.parallelFor(len(p.bodies), bodiesInBlock, applyPileVelocities)
	for _, b := range p.bodies {
		w.account.impacts.Add(w.solver.driftWork(b, &p.kernel.Change[b.node]))
		w.solver.noteDrifted(&p.island, b, &p.kernel.Change[b.node], p.drift)
	}
	sunk, share := false, 1.0
	for i := range p.blocks {
		block := &p.blocks[i]
		w.account.impacts.Add(block.impacts)
		w.account.friction.Add(block.friction)
		w.impacts.deferred = append(w.impacts.deferred, block.deferred...)
		sunk = sunk || block.sunk
		share = min(share, block.forceShare)
	}
	p.forceShare = worthwhile(share)
	threads.parallelFor(len(p.constraints), constraintsInBlock, setPileForceShare)
	if sunk {
		p.solvePositions(w)
	}
	p.lifts = scratch.Resize(p.lifts, parallel.Blocks(len(p.bodies), bodiesInBlock))
	threads.parallelFor(len(p.bodies), bodiesInBlock, confinePile)
	for _, work := range p.lifts {
		w.account.impacts.Add(work)
	}
}

// solvePositions undoes the deeper overlaps, along the directions that the velocities were solved in.
func (p *pileSolver) solvePositions(w *World) {
	w.workers.parallelFor(len(p.blocks), 1, setPenetrationTargets)
	deepest := 0.0
	for i := range p.blocks {
		deepest = max(deepest, p.blocks[i].deepest)
		w.solver.correction = max(w.solver.correction, p.blocks[i].correction)
	}
	w.solver.leftOver = w.solver.correction
	p.kernel.SolvePositions(w.model, roundTolerance*deepest, passesFor(len(p.constraints)))
	for _, b := range p.bodies { // rising out of a surface is the last part of an impact
		w.account.impacts.Add(-b.traits.Mass * w.gravity.Dot(p.kernel.Change[b.node].Linear))
	}
	w.workers.parallelFor(len(p.bodies), bodiesInBlock, applyPileDisplacements)
}

func setPileMasses(wk *worker, first, end int) {
	p := &wk.world.solver.pile
	for i := first; i < end; i++ {
		b := bodyAt(p.bodies, i, end)
		var inverseInertia vec.Mat3
		if b.turns() {
			inverseInertia = b.inverseInertiaTensor(&b.angular.axes)
		}
		p.kernel.SetBody(b.node, b.inverseMass(), &inverseInertia)
	}
}

func setPileVelocityTargets(wk *worker, first, end int) {
	p, dt := &wk.world.solver.pile, wk.world.solver.dt
	var point constraint.Point
	for index := first; index < end; index++ {
		block, before := &p.kernel.Blocks()[index], p.blocks[index].before[:0]
		block.Clear()
		for n := block.First; n < block.End; n++ {
			c := constraintAt(p.constraints, n, block.End)
			a, b := wk.posesOf(c.pairing)
			contact, h := c.contact(a, b), wk.world.solver.elapsed(c)
			point.A, point.B, point.Friction = p.entries[n].a, p.entries[n].b, c.friction()
			for i := range c.points {
				gap := contact.Basis(&c.points[i], &point)
				rates := point.Rates(&a.Motion, &b.Motion)
				before = append(before, pointState{gap, rates})
				point.Target = rates.Neg()
				point.Target.X -= closingSpeed(gap, rates.X, p.drift, dt)
				point.Lambda = c.forceAt(i).Scale(h)
				point.Applied = point.Lambda.Scale(c.forceShare)
				block.Add(&point)
			}
		}
		p.blocks[index].before = before
	}
}

func storePileImpulses(wk *worker, first, end int) {
	p, dt := &wk.world.solver.pile, wk.world.solver.dt
	for index := first; index < end; index++ {
		block := &p.kernel.Blocks()[index]
		block.Measure()
		result := pileBlock{before: p.blocks[index].before, deferred: p.blocks[index].deferred[:0], forceShare: 1}
		next := 0
		for n := block.First; n < block.End; n++ {
			c := constraintAt(p.constraints, n, block.End)
			stride, size := c.rowsPerPoint(), c.size()
			h := wk.world.solver.elapsed(c)
			for i := range c.points {
				before, loads := &result.before[next], c.loads[i*stride:]
				impulse, change := block.Result(next)
				next++
				rates, closing := before.rates.Add(change), -loads[0].rate
				result.sunk = result.sunk || before.gap+p.drift*change.X < -2*pileOverlap*size
				result.impacts += c.turningWork(&loads[0], h, impulse.X, before.rates.X, rates.X)
				if stride > 1 {
					result.impacts += c.turningWork(&loads[1], h, impulse.Y, before.rates.Y, rates.Y) +
						c.turningWork(&loads[2], h, impulse.Z, before.rates.Z, rates.Z)
				}
				lasting := wk.world.solver.lastingShare(c, &loads[0], constraint.Normal, impulse.X, h)
				result.impacts += loads[0].store(impulse.X, rates.X, h, dt, lasting)
				if stride > 1 {
					result.friction += loads[1].store(impulse.Y, rates.Y, h, dt, lasting) + loads[2].store(impulse.Z, rates.Z, h, dt, lasting)
				}
				if c.noteFirstImpulse(impulse.X, closing) {
					contact := c.contact(wk.posesOf(c.pairing))
					at, normal, _ := contact.Locate(&c.points[i])
					result.deferred = append(result.deferred, c.deferredImpact(normal, at, closing, impulse.X))
				}
			}
			result.forceShare = c.limitForceShare(result.forceShare, size, dt)
		}
		p.blocks[index] = result
	}
}

func applyPileVelocities(wk *worker, first, end int) {
	p := &wk.world.solver.pile
	for i := first; i < end; i++ {
		b := bodyAt(p.bodies, i, end)
		b.accelerateAndDrift(p.kernel.Change[b.node], p.drift)
	}
}

func setPileForceShare(wk *worker, first, end int) {
	p := &wk.world.solver.pile
	for _, c := range p.constraints[first:end] {
		c.forceShare = p.forceShare
	}
}

func setPenetrationTargets(wk *worker, first, end int) {
	p := &wk.world.solver.pile
	for index := first; index < end; index++ {
		block := &p.kernel.Blocks()[index]
		next, deepest := 0, 0.0
		for n := block.First; n < block.End; n++ {
			c := constraintAt(p.constraints, n, block.End)
			if c.overlap > 0 {
				wk.reduceOverlap(c)
			}
			contact, allowed := c.contact(wk.posesOf(c.pairing)), c.overlap+pileOverlap*c.size()
			for i := range c.points {
				_, _, gap := contact.Locate(&c.points[i])
				block.Retarget(next, -gap-allowed)
				next++
				deepest = max(deepest, -gap-allowed)
				if size := c.size(); size > 0 && c.overlap == 0 {
					p.blocks[index].correction = max(p.blocks[index].correction, (-gap-allowed)/size)
				}
			}
		}
		p.blocks[index].deepest = deepest
	}
}

func applyPileDisplacements(wk *worker, first, end int) {
	p := &wk.world.solver.pile
	for i := first; i < end; i++ {
		b := bodyAt(p.bodies, i, end)
		b.displace(p.kernel.Change[b.node])
	}
}

func confinePile(wk *worker, first, end int) {
	p := &wk.world.solver.pile
	p.lifts[first/bodiesInBlock] = confine(p.bodies[first:end])
}
