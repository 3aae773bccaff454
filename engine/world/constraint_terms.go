package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/vec"
)

// A gear, or a rope over pulleys, links more than two bodies. Its pairing has just one of them, and its one row has no Jacobian,
// but a term for each place at which it acts.

// linkTerm is a term of the row that was last worked out.
type linkTerm struct {
	constraint.Term
	body   *Body
	motion constraint.Motion
	at     vec.Vec3
}

// appendLinked leaves out nil, and any body that is in the list already.
func appendLinked(linked []*Body, bodies ...*Body) []*Body {
	for _, b := range bodies {
		if b != nil && !slices.Contains(linked, b) {
			linked = append(linked, b)
		}
	}
	return linked
}

// linked is all the bodies of such a constraint, or nil for any other pairing.
func (p pairing) linked() []*Body {
	if p.link == nil {
		return nil
	}
	return p.link.linked
}

// each visits every body of a pairing.
func (p pairing) each(visit func(*Body)) {
	for _, b := range p.linked() {
		visit(b)
	}
	for _, b := range p.bodies() {
		if b != nil && p.linked() == nil {
			visit(b)
		}
	}
}

func (p pairing) involves(b *Body) bool {
	return p.a == b || p.b == b || slices.Contains(p.linked(), b)
}

// poseOf is that of any body, at the moment for which the constraint's rows are being worked out.
func (c *constraintState) poseOf(b *Body) (pose constraint.Pose) {
	c.a.world.readPoseAhead(b, c.ahead, &pose)
	return pose
}

// addTerm does nothing if b is nil.
func (c *constraintState) addTerm(row *constraint.RowDef, b *Body, pose *constraint.Pose, term constraint.Term, at vec.Vec3) {
	if b != nil {
		c.terms = append(c.terms, linkTerm{term, b, pose.Motion, at})
		row.Drift += term.Along(&pose.Motion)
	}
}

// copyTerms gives the solver's row one term for each body that moves.
func (c *constraintState) copyTerms(row *constraint.Row) {
	for _, term := range c.terms {
		if !term.body.moves() {
			continue
		}
		index := slices.IndexFunc(row.Terms, func(t constraint.Term) bool { return t.Body == term.body.node })
		if index < 0 {
			index = len(row.Terms)
			row.Terms = append(row.Terms, constraint.Term{Body: term.body.node})
		}
		sum := &row.Terms[index]
		sum.Linear, sum.Turn = sum.Linear.Add(term.Linear), sum.Turn.Add(term.Turn)
	}
}

// sumTerms is the rate of the row when each body has the given motion.
func (c *constraintState) sumTerms(motionOf func(*Body) *constraint.Motion) (rate float64) {
	for i := range c.terms {
		rate += c.terms[i].Along(motionOf(c.terms[i].body))
	}
	return rate
}

// findTautening is findImpact for a slack rope over pulleys. Its event outlives a change of course by any body but the pairing's own,
// so it is checked again when it comes due.
func (d *detector) findTautening(p pairing, index int) {
	w := d.world
	now, until := w.step.now, w.step.end
	p.each(func(b *Body) { until = min(until, d.bounds[b.slot].Horizon) })
	if until <= now {
		return
	}
	m, slop := w.impacts.measure(p), p.slop(p.a.Pos(), p.a.Vel())
	if m.gap.Width <= slop && math.Abs(m.closing) <= m.restSpeed {
		w.contacts.rest(p)
		return
	}
	defer func() { w.step.now = now }()
	gapAt := func(theta float64) float64 {
		w.step.now = now + theta*(until-now)
		return w.workers.main.rowsOf(&w.impacts.trial, nil, nil, constraint.Unilateral)[0].Gap - min(m.gap.Width, 0) + roundOff*p.size()
	}
	if theta, found := narrowphase.FirstZero(gapAt, roundOff*p.size()); found {
		d.push(impactEvent, p, min(now+theta*(until-now), until), index)
	}
}
