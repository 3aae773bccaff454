package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// Contact is one point at which a body rests on something.
type Contact struct {
	Other   *Body  // nil at a plane or a wall
	Surface string // the name of that plane or wall
	Point   vec.Vec3
	Normal  vec.Vec3 // into the body
	Force   vec.Vec3 // on the body, with friction; with friction or corners, the mean over the last step
}

// Contacts lists the points at which the body rests on something or something rests on it, as the last step found them
// or as the first will.
func (b *Body) Contacts() (contacts []Contact, err error) {
	w := b.world
	if w.query.previewsStart() {
		return w.query.firstContacts(b)
	}
	candidates := func() []*constraintState {
		if b.moves() {
			return b.constraints()
		}
		return w.contacts.all
	}
	list := func() {
		for _, c := range candidates() {
			if c.active && c.link == nil && (c.a == b || c.b == b) {
				contacts = c.appendContacts(contacts, b)
			}
		}
	}
	if !slices.ContainsFunc(candidates(), (*constraintState).hasPerStageRows) {
		list()
		return contacts, nil
	}
	err = w.query.withLoads(list)
	return contacts, err
}

// firstContacts works out those of all bodies at once, and keeps them unless a scripted force may change them unseen.
func (q *forceQuery) firstContacts(b *Body) ([]Contact, error) {
	w := q.world
	w.layout.update()
	if q.first == nil || q.firstRevision != w.revision || w.layout.flags&Scripted != 0 {
		q.first = nil
		first := map[*Body][]Contact{}
		err := q.withLoads(func() {
			for _, c := range w.contacts.all {
				for _, end := range c.bodies() {
					if end != nil && c.link == nil {
						first[end] = c.appendContacts(first[end], end)
					}
				}
			}
		})
		if err != nil {
			return nil, err
		}
		q.first, q.firstRevision = first, w.revision
	}
	return slices.Clone(q.first[b]), nil
}

func (c *constraintState) appendContacts(contacts []Contact, b *Body) []Contact {
	wk := &b.world.workers.main
	manifold := c.contact(wk.posesOf(c.pairing))
	side, point, listed := 1.0, 0, false
	if b == c.b {
		side = -1
	}
	for i, row := range wk.rowsOf(c, manifold.A, manifold.B, constraint.AllKinds) {
		contact, force := Contact{Other: c.other(b), Surface: c.surfaceName(), Normal: row.Linear.Scale(side)}, c.loads[i].mean
		switch row.Kind {
		case constraint.Unilateral:
			contact.Point = c.analyticPoint(row.Linear)
			force = c.loads[i].trial
		case constraint.Normal:
			contact.Point, _, _ = manifold.Locate(&c.points[point])
			point++
		}
		if row.Kind != constraint.Friction {
			listed = force > 0 || row.Gap <= listedGap*c.size()
			if listed {
				contacts = append(contacts, contact)
			}
		}
		if last := len(contacts) - 1; listed {
			contacts[last].Force = contacts[last].Force.AddScaled(side*force, row.Linear)
		}
	}
	return contacts
}

// previewsStart reports whether no step has looked for contacts.
func (q *forceQuery) previewsStart() bool {
	w := q.world
	return (w.Time() == 0 || w.Integrator().IsNone) && !w.step.active() && w.evaluating == nil && len(w.contacts.all) == 0
}

// missesContacts reports whether a body may rest on something that no step has seen it on.
func (q *forceQuery) missesContacts() bool {
	return q.previewsStart() || len(q.world.placed) > 0 && !q.world.step.active()
}

// withContactsToCome makes the contacts that the next step will, calls look, and takes them back.
// Contacts are found by stepping, and without this the forces would read wrongly before that.
func (q *forceQuery) withContactsToCome(look func() error) error {
	w := q.world
	if w.step.active() {
		return look()
	}
	count, atStart := len(w.contacts.all), q.previewsStart()
	defer w.step.preserve()()
	defer func() {
		for _, c := range w.contacts.all[count:] {
			w.contacts.unlink(c)
		}
		w.contacts.all = w.contacts.all[:count]
	}()
	q.addTautRopes()
	if q.missesContacts() {
		q.addRestingContacts()
	}
	if !atStart {
		restore, err := w.solver.updateRoughLoads()
		defer restore()
		if err != nil {
			return err
		}
		return look()
	}
	if w.solver.anyPerStepRows() {
		defer preserveConstraints(w.layout.permanent)()
		if err := w.solver.warmStart(); err != nil {
			return err
		}
	}
	return look()
}

func (q *forceQuery) addTautRopes() {
	for _, f := range q.world.forces.Live() {
		if p := f.pairing(); f.unilateral && p.isPossible() && p.constraint() == nil {
			wk, speed := &q.world.workers.main, 0.0
			p.each(func(b *Body) { speed += norm1(b.Vel()) })
			a, b := wk.posesOf(p)
			if row := wk.rowsOf(&constraintState{pairing: p}, a, b, constraint.Unilateral)[0]; row.Gap <= touchTolerance*p.size() && row.Rate(a, b) <= touchTolerance*speed {
				q.world.contacts.rest(p)
			}
		}
	}
}

func (q *forceQuery) addRestingContacts() {
	w := q.world
	try := func(p pairing) {
		if p.isPossible() && !p.inPile() && w.workers.main.isResting(p) {
			w.contacts.rest(p)
		}
	}
	var solids []*Body
	for _, b := range w.layout.bodies {
		for _, plane := range w.layout.planes {
			try(pairing{a: b, plane: plane})
		}
		if t := b.traits; !t.Sensor && !t.Ghost && (!t.isPoint() || w.layout.fixedSolids > 0) {
			solids = append(solids, b)
		}
	}
	w.forEachNearPair(solids, func(a, b *Body) { try(between(a, b)) })
}

// isResting reports whether a pairing touches at some point that is neither closing nor parting, and is closing at none.
func (wk *worker) isResting(p pairing) bool {
	a, b := wk.posesOf(p)
	slop, restSpeed := p.slop(a.Pos, a.Linear), touchTolerance*(norm1(a.Linear)+norm1(b.Linear)+p.speedBound(a, b)+p.fall())
	if p.isAnalytic() {
		gap := p.gap(a.Pos, b.Pos)
		return gap.Width <= slop && math.Abs(gap.Normal.Dot(a.Linear.Sub(b.Linear))) <= restSpeed
	}
	slowest := math.Inf(1)
	for _, point := range wk.collide(p, a, b, slop) {
		slowest = min(slowest, point.Normal.Dot(a.VelocityAt(point.OnA.Sub(a.Pos)).Sub(b.VelocityAt(point.OnB.Sub(b.Pos)))))
	}
	return math.Abs(slowest) <= restSpeed
}

// preserveConstraints returns a function that puts them back as they are now.
func preserveConstraints(constraints []*constraintState) (restore func()) {
	kept := make([]constraintState, len(constraints))
	for i, c := range constraints {
		kept[i] = *c
		c.loads, c.jacobians = slices.Clone(c.loads), slices.Clone(c.jacobians)
	}
	return func() {
		for i, c := range constraints {
			*c = kept[i]
		}
	}
}
