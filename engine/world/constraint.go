package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// Constraint is a force that is whatever it takes to hold two things in some relation: a Rod, a Rope or a Joint.
// Embedding Ends gives it linkEnds, and defaults for Validate, Flags and the last three methods.
type Constraint interface {
	ForceDef
	linkEnds() Ends
	properties() constraintProperties
	// span is the length against which its gaps are small or not.
	span() float64
	// appendRows appends its rows with the bodies in the given poses, always the same kinds in the same order.
	appendRows(c *constraintState, a, b *constraint.Pose, rows []constraint.RowDef) []constraint.RowDef

	// replace is called before it takes the place of a force's present definition.
	replace(f *Force) error
	// finishStep is called after each step, unless it is unilateral.
	finishStep(c *constraintState) error
	// misfit ends a sentence that says why it cannot be satisfied.
	misfit() string
}

// constraintProperties is what the stepping must know of a Constraint.
type constraintProperties struct {
	name string
	// unilateral is for one that keeps its ends within span. It is a contact while it is taut, and going taut is an impact.
	unilateral  bool
	restitution float64 // of that impact
	// perStep says that it has a limit or a motor.
	perStep bool
	// disablesContact is for one that would fight its bodies' contact for ever.
	disablesContact bool
}

func (Ends) replace(*Force) error              { return nil }
func (Ends) finishStep(*constraintState) error { return nil }

func (Ends) misfit() string {
	return "has been pulled apart, and what else holds them does not let it close; move the bodies back"
}

// constraintState is a pairing that is being held together or apart: by a rod, a joint, a taut rope or a lasting contact.
type constraintState struct {
	pairing
	visit       uint64
	active      bool
	hasManifold bool
	parted      bool    // it ends with the step that has been solved
	singular    bool    // its island was at a singular pose at some evaluation of this step
	touched     bool    // its bodies have met, so it is no longer speculative
	overlap     float64 // that it began with, and has yet to undo
	forceShare  float64 // of its per-step forces, that the integrator applies
	since       float64 // how far into the step its per-step rows have been solved for
	booked      float64 // in a pile, the time after that for which their work is in the ledger
	sliding     float64 // its manifold's slidingAcceleration at the start of the step
	travel      float64 // in a pile, the most that its bodies have moved on each other since its manifold was found
	angle       float64 // of a hinge at the end of the last step, counting whole turns

	points    []constraint.ContactPoint // its manifold
	loads     []load                    // by row
	jacobians []constraint.Jacobian     // by row, at the start of the step; not kept for a manifold
}

// load is what a constraint bears along one row.
type load struct {
	force float64 // at the end of the last step; for a per-step row, what it is expected to bear in this one
	mean  float64 // of a per-step row, over the last step
	trial float64 // at the last evaluation
	moved float64 // by the position correction so far
	// The gap and its rate at the start of the step; after a solve, the rate is that at its end.
	gap, rate float64
	oneSided  bool // a per-step row that only pushes
	timed     bool // see detect_strike.go
}

// isPermanent reports whether it is a rod or a joint, which holds until it is removed.
func (c *constraintState) isPermanent() bool { return c.link != nil && c == &c.link.state }

func (c *constraintState) hasPerStageRows() bool { return !c.hasManifold }

func (c *constraintState) hasPerStepRows() bool {
	return c.hasManifold || c.link != nil && c.link.perStep
}

func anyConstraint(*constraintState) bool { return true }

// isLoaded reports whether any per-step row had a force in the last step.
func (c *constraintState) isLoaded() bool {
	for i := range c.loads {
		if c.loads[i].mean != 0 {
			return true
		}
	}
	return false
}

func (c *constraintState) describe() string {
	return fmt.Sprintf("%s between %v", c.link.name, c.pairing)
}

func (c *constraintState) activate() {
	c.active = true
	for _, b := range c.bodies() {
		if b.moves() {
			extra := b.ensureExtra()
			extra.constraints = append(extra.constraints, c)
		}
	}
}

// constraints lists a body's active ones. b may be nil.
func (b *Body) constraints() []*constraintState {
	if b == nil || b.extra == nil {
		return nil
	}
	return b.extra.constraints
}

func (b *Body) hasConstraint(chosen func(*constraintState) bool) bool {
	return slices.ContainsFunc(b.constraints(), chosen)
}

// rowsOf lists a constraint's rows, always in the same order. Those not of a wanted kind may have only their kind right.
func (wk *worker) rowsOf(c *constraintState, a, b *constraint.Pose, wanted constraint.Kind) []constraint.RowDef {
	switch {
	case c.hasManifold:
		contact, stride := c.contact(a, b), c.rowsPerPoint()
		wk.rows = scratch.Resize(wk.rows, stride*len(c.points))
		for i := range c.points {
			contact.Rows(&c.points[i], wanted&constraint.Friction != 0, wk.rows[stride*i:][:stride])
		}
	case c.link == nil:
		gap := c.gap(a.Pos, b.Pos)
		wk.rows = append(wk.rows[:0], constraint.RowDef{
			Jacobian: constraint.Jacobian{Linear: gap.Normal}, Kind: constraint.Unilateral,
			Gap: gap.Width, Bias: gap.Bend(a.Linear.Sub(b.Linear)),
		})
	default:
		wk.rows = c.link.constraint.appendRows(c, a, b, wk.rows[:0])
	}
	return wk.rows
}

// startStep notes a constraint's present directions and rates as those of the start of a step, and returns its narrowest gap.
func (wk *worker) startStep(c *constraintState) (narrowest float64) {
	a, b := wk.posesOf(c.pairing)
	rows := wk.rowsOf(c, a, b, constraint.AllKinds)
	if len(c.loads) != len(rows) {
		c.loads = scratch.Resize(c.loads, len(rows))
		clear(c.loads)
	}
	c.jacobians = c.jacobians[:0]
	narrowest = math.Inf(1)
	for i := range rows {
		l := &c.loads[i]
		l.gap, l.rate = rows[i].Gap, rows[i].Along(&a.Motion, &b.Motion)
		l.oneSided = rows[i].Kind&(constraint.Normal|constraint.Limit) != 0
		l.timed = false
		if !c.hasManifold {
			c.jacobians = append(c.jacobians, rows[i].Jacobian)
		}
		if rows[i].Kind&(constraint.Unilateral|constraint.Normal) != 0 {
			narrowest = min(narrowest, rows[i].Gap)
		}
	}
	return narrowest
}

// restart readies a constraint for a step that starts now.
func (wk *worker) restart(c *constraintState) {
	step := &wk.world.step
	c.since = step.now - step.start
	c.booked = 0
	c.parted = false
	if c.isPermanent() {
		c.angle, _ = c.link.Travel()
	}
	if c.hasManifold {
		wk.refreshManifold(c)
	} else {
		wk.startStep(c)
	}
}
