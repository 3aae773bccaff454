package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// Constraint is a force that is whatever it takes to hold two things in some relation: a Rod, Rope, Joint, Track or Gear.
// Embedding Ends gives it linkEnds, and defaults for Validate, Flags and the last four methods.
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
	// coordinate is what it must remember from one step to the next, which it finds in constraintState.
	coordinate(c *constraintState, a, b *constraint.Pose) float64
	// finishStep is called after each step in which it has acted.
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
	// linked is all its bodies, if it may have more than its ends; see constraint_terms.go.
	linked []*Body
	needs  []*Force // without which it is removed
}

func (Ends) replace(*Force) error              { return nil }
func (Ends) finishStep(*constraintState) error { return nil }

func (Ends) coordinate(*constraintState, *constraint.Pose, *constraint.Pose) float64 { return 0 }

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
	coordinate  float64 // at the end of the last step: a hinge's angle, counting whole turns, or a bead's place on its track

	points    []constraint.ContactPoint // its manifold
	loads     []load                    // by row
	jacobians []constraint.Jacobian     // by row, at the start of the step; not kept for a manifold
	terms     []linkTerm
	ahead     float64 // the worker's, when the terms were worked out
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
	if _, isTrack := c.link.def.(Track); isTrack {
		return fmt.Sprint("track of ", c.a)
	}
	return fmt.Sprintf("%s between %v", c.link.name, c.pairing)
}

func (c *constraintState) activate() {
	c.active = true
	c.each(func(b *Body) {
		if b.moves() {
			extra := b.ensureExtra()
			extra.constraints = append(extra.constraints, c)
		}
	})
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
			rows := wk.rows[stride*i:][:stride]
			contact.Rows(&c.points[i], wanted&constraint.Friction != 0, rows)
			for k := roughRows; k < stride; k++ {
				axis := rows[k-2].Linear.Scale(contact.RollingRadius(&c.points[i], c.plane != nil))
				rows[k] = constraint.RowDef{Jacobian: constraint.Jacobian{TurnA: axis, TurnB: axis}, Kind: constraint.Friction}
			}
		}
	case c.link == nil:
		gap := c.gap(a.Pos, b.Pos)
		wk.rows = append(wk.rows[:0], constraint.RowDef{
			Jacobian: constraint.Jacobian{Linear: gap.Normal}, Kind: constraint.Unilateral,
			Gap: gap.Width, Bias: gap.Bend(a.Linear.Sub(b.Linear)),
		})
	default:
		c.terms, c.ahead = c.terms[:0], wk.ahead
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
		l.gap, l.rate = rows[i].Gap, rows[i].Rate(a, b)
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

// hasOpened reports whether a per-stage contact has come apart before the start of its step, as when an impact cut the last one short.
// If it were kept, it would push across the gap.
func (c *constraintState) hasOpened() bool {
	return c.isContact() && !c.hasManifold && c.size() > 0 && c.loads[0].gap > mostDrift*c.size()
}

// restart readies a constraint for a step that starts now.
func (wk *worker) restart(c *constraintState) {
	step := &wk.world.step
	c.since = step.now - step.start
	c.booked = 0
	c.parted = false
	if c.isPermanent() {
		a, b := wk.posesOf(c.pairing)
		c.coordinate = c.link.constraint.coordinate(c, a, b)
	}
	if c.hasManifold {
		wk.refreshManifold(c)
	} else {
		wk.startStep(c)
	}
}

// restartAtEnd is restart at the end of a step. If the frame ends too, the constraint's time counts from the start of the next.
func (wk *worker) restartAtEnd(c *constraintState) {
	wk.restart(c)
	if !wk.world.step.active() {
		c.since = 0
	}
}
