package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// A step gives a per-step row's mean force. This file finds the one in the present state.

// warmStart gives the per-step rows the forces that they would bear if the present accelerations lasted for a step. Without
// that, a block that starts on the floor would be seen to fall by every event and recording inside its first two frames.
func (s *islandSolver) warmStart() error {
	w := s.world
	all := &s.islands
	all.find(w, w.layout.movable, anyConstraint)
	for _, c := range all.constraints {
		if c.hasPerStepRows() {
			clear(c.loads)
			w.workers.main.startStep(c)
		}
	}
	return s.solvePresent((*island).hasPerStepRows)
}

func (s *islandSolver) solvePresent(isChosen func(*island) bool) error {
	w, all := s.world, &s.islands
	if err := w.query.evaluateAccelerations(); err != nil {
		return err
	}
	all.find(w, w.layout.movable, anyConstraint)
	for index := range all.ends {
		if island := all.at(index); isChosen(&island) {
			s.solveIslandAtPresent(&island, longestStep(island.bodies))
		}
	}
	return nil
}

func (s *islandSolver) solveIslandAtPresent(island *island, h float64) {
	rows, free := s.build(island, constraint.AllKinds), s.accelerations(&s.world.query.system, island)
	s.findBiases(h)
	s.dropSolverError()
	for i := range rows {
		row, info := &rows[i], &s.info[i]
		gain := h * (row.Rate(free) + info.drivenRate)
		if info.hasManifold {
			gain += h * info.bias
			row.Lambda = h * info.load().force
			row.Applied = row.Lambda
		}
		// What an impact or a motor of unlimited effort does at once is no lasting force.
		switch info.kind {
		case constraint.Unilateral:
			row.Least = -info.load().trial * h
		case constraint.Normal, constraint.Limit:
			rate := max(info.rate, 0) + gain
			row.Target = -rate - closingSpeed(info.gap, 0, 0, h)
		case constraint.Friction:
			row.Target = -info.rate - gain
		case constraint.Motor:
			row.Target = -gain
			row.Least, row.Most = -info.bias*h, info.bias*h
			if !math.IsInf(info.bias, 1) {
				row.Target += info.gap - info.rate
			}
		}
	}
	s.solveWithGrip()
	for i := range rows {
		if info := &s.info[i]; info.kind&constraint.PerStep != 0 {
			info.load().force, info.load().mean = rows[i].Lambda/h, rows[i].Lambda/h
		}
	}
	island.setForceShare(h)
}

// updateRoughLoads brings the forces of manifolds up to the present, until restore is called. It passes over a pile, which costs
// too much, and an island with a motor or limits, whose effort is known only over a step.
func (s *islandSolver) updateRoughLoads() (restore func(), err error) {
	w, all := s.world, &s.islands
	isChosen := func(island *island) bool {
		return island.hasPerStepRows() && !island.isPile() &&
			!slices.ContainsFunc(island.constraints, func(c *constraintState) bool { return c.link != nil && c.link.perStep })
	}
	var chosen []*constraintState
	all.find(w, w.layout.movable, anyConstraint)
	for index := range all.ends {
		if island := all.at(index); isChosen(&island) {
			chosen = append(chosen, island.constraints...)
		}
	}
	restore = preserveConstraints(chosen)
	if len(chosen) == 0 {
		return restore, nil
	}
	for _, c := range chosen {
		c.forceShare = 1
	}
	err = s.solvePresent(isChosen)
	for _, c := range chosen {
		c.forceShare = 1
	}
	return restore, err
}

// findBiases gives the problem's manifolds the part of each gap″ that comes from the velocities, such as a loop's v²/r.
// A step has no need of it, so it is found here, from the rates a moment before and after.
func (s *islandSolver) findBiases(h float64) {
	const moment = 1e-4 // of a step
	for i := range s.info {
		first := &s.info[i]
		if !first.hasManifold || first.index > 0 {
			continue
		}
		for k := i; k < len(s.info) && s.info[k].constraintState == first.constraintState; k++ {
			s.info[k].bias = 0 // A manifold's rows leave it unset.
		}
		a, b := s.worker.posesOf(first.pairing)
		for _, time := range [...]float64{-moment * h, moment * h} {
			movedA, movedB := coast(a, time), coast(b, time)
			for k, row := range s.worker.rowsOf(first.constraintState, &movedA, &movedB, constraint.AllKinds) {
				s.info[i+k].bias += (row.Rate(&movedA, &movedB) - s.info[i+k].rate) / (2 * time)
			}
		}
	}
}

// coast is a pose after a short time at constant velocities.
func coast(p *constraint.Pose, time float64) constraint.Pose {
	turn := func(axis vec.Vec3) vec.Vec3 { return axis.AddScaled(time, p.Angular.Cross(axis)) }
	return constraint.Pose{
		Pos: p.Pos.AddScaled(time, p.Linear), Motion: p.Motion, Axes: vec.Mat3{X: turn(p.Axes.X), Y: turn(p.Axes.Y), Z: turn(p.Axes.Z)},
	}
}

// dropSolverError takes a point that bears a load to touch exactly, and one that hardly slips to stick.
// Over the length of a step, what the last one left would pass for a force.
func (s *islandSolver) dropSolverError() {
	for i := range s.info {
		normal := &s.info[i]
		if normal.kind != constraint.Normal || normal.load().force == 0 {
			continue
		}
		least := normal.leastSlip(stickingSlip, 0)
		if normal.rate <= least {
			normal.gap, normal.rate = 0, 0
		}
		if normal.friction() > 0 && math.Hypot(s.info[i+1].rate, s.info[i+2].rate) <= least {
			s.info[i+1].rate, s.info[i+2].rate = 0, 0
		}
	}
}
