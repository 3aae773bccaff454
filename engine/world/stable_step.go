package world

import (
	"slices"

	"github.com/simsh/simsh/engine/integrate"
)

// StableStep implements engine.StepLimited, for the forces, rods, joints and smooth contacts. Impacts and friction set no limit.
func (f flow) StableStep(method *integrate.Method) (longest float64, err error) {
	q := &f.query
	if err := q.prepare(); err != nil {
		return 0, err
	}
	err = q.withContactsToCome(func() (err error) {
		q.loadPresent(f.layout.movable)
		problem := q.system.problem
		longest, err = method.StableStep(&problem, f.Time(), slices.Clone(q.system.y))
		return err
	})
	return longest, err
}
