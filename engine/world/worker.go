package world

import (
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// worker is one thread's scratch space. What its methods return lasts until their next call.
type worker struct {
	world  *World
	solver *islandSolver
	ahead  float64 // the time by which the island that it is solving is ahead of the step
	poses  [2]constraint.Pose
	rows   []constraint.RowDef
	solids [2]narrowphase.Solid
	cover  fixedCover
	found  []narrowphase.Point
	old    constraintState // a manifold that is being replaced
	events []event         // found, and yet to be queued
	pairer broadphase.Pairer
	slots  []int32
	shifts []vec.Vec3
}

// blockFunc does the iterations of a loop from first to end. Each must write only what is that iteration's own.
type blockFunc func(wk *worker, first, end int)

// workers shares loops among the world's threads.
type workers struct {
	main worker // of the thread that runs the model
	all  []*worker

	// The loop in progress:
	count, blockSize int
	do               blockFunc
	poses            []constraint.Pose // by slot, and then the world's own; empty outside parallelForWithPoses
	rotations        rotationLoop
}

func (ws *workers) init(w *World) {
	ws.main.world, ws.main.solver = w, &w.solver
	w.solver.worker = &ws.main
	ws.all = []*worker{&ws.main}
}

// Do implements engine.Task.
func (ws *workers) Do(worker, block int) {
	first, end := parallel.Span(block, ws.count, ws.blockSize)
	ws.do(ws.all[worker], first, end)
}

// parallelFor does count iterations in blocks.
func (ws *workers) parallelFor(count, blockSize int, do blockFunc) {
	if count <= blockSize {
		do(&ws.main, 0, count)
		return
	}
	w := ws.main.world
	for len(ws.all) < w.model.Threads() {
		wk := &worker{world: w}
		wk.solver = &islandSolver{world: w, worker: wk}
		ws.all = append(ws.all, wk)
	}
	ws.count, ws.blockSize, ws.do = count, blockSize, do
	w.model.ParallelFor(parallel.Blocks(count, blockSize), ws)
}

// parallelForWithPoses is for a loop over many contacts that moves no body. Each pose is read once beforehand.
func (ws *workers) parallelForWithPoses(contacts, count, blockSize int, do blockFunc) {
	w := ws.main.world
	if bodies := len(w.layout.bodies); contacts > max(bodies, constraintsInBlock) && !w.bounds.Wraps {
		ws.poses = scratch.Resize(ws.poses, bodies+1)
		w.readPose(nil, &ws.poses[bodies])
		ws.parallelFor(bodies, bodiesInBlock, tabulatePoses)
	}
	ws.parallelFor(count, blockSize, do)
	ws.poses = ws.poses[:0]
}

func tabulatePoses(wk *worker, first, end int) {
	w := wk.world
	for slot := first; slot < end; slot++ {
		w.readPose(bodyAt(w.layout.bodies, slot, end), &w.workers.poses[slot])
	}
}

// posesOf is the poses of a pairing's bodies, with b's taken to the image nearest to a.
func (wk *worker) posesOf(p pairing) (a, b *constraint.Pose) {
	w := wk.world
	if table := w.workers.poses; len(table) > 0 {
		if p.b == nil {
			return &table[p.a.slot], &table[len(table)-1]
		}
		return &table[p.a.slot], &table[p.b.slot]
	}
	a, b = &wk.poses[0], &wk.poses[1]
	w.readPoseAhead(p.a, wk.ahead, a)
	w.readPoseAhead(p.b, wk.ahead, b)
	if w.bounds.Wraps && p.b != nil {
		b.Pos = a.Pos.Add(w.Offset(a.Pos, b.Pos))
	}
	return a, b
}
