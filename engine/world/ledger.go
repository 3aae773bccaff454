package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Ledger is the change of energy since the start of the run, by cause. The causes add up to Total.
type Ledger struct {
	Forces     float64 // the work of drag, damping, thrust, motors, driven bodies and forces with no potential
	Impacts    float64
	Friction   float64
	Script     float64 // edits, and bodies and forces added or removed
	Integrator float64 // the rest, which is numerical error
	Total      float64
	Work       []Work // Forces, by name
}

// Work is that of all the forces that have one name.
type Work struct {
	Name   string
	Energy float64
}

// energyAccount is the running totals of the Ledger.
type energyAccount struct {
	start                             float64
	forces, impacts, friction, script numeric.Sum
	work                              []numeric.Sum // forces, by channel
	// The least that two of those have been after a step. What they have risen by since is error, and not energy given back.
	lostInImpacts, lostToFriction float64
	fault                         error // of a potential; it matters only to someone who asks for the ledger
	pending                       *pendingStart
}

// pendingStart is a starting energy whose last term is yet to be summed.
// A tree's potential costs most of a step, and few runs ask for it.
type pendingStart struct {
	rest numeric.Sum
	tree sources
}

// open begins a run. Only a last term is put off, so that the start is summed in the order of Energy and has the same bits.
func (a *energyAccount) open(w *World) {
	*a = energyAccount{}
	forces := w.forces.Live()
	if last := len(forces) - 1; last >= 0 && forces[last].Alive() {
		if g, ok := forces[last].law.(Gravitation); ok && g.Tree {
			a.pending = &pendingStart{}
			a.pending.rest, a.fault = w.energyWith(forces[:last])
			g.general().gather(w, &a.pending.tree)
			return
		}
	}
	a.start = a.measure(w.Energy)
}

func (a *energyAccount) workIn(c channel) *numeric.Sum {
	for len(a.work) <= int(c) {
		a.work = append(a.work, numeric.Sum{})
	}
	return &a.work[c]
}

func (a *energyAccount) addWork(c channel, work float64) {
	if c == pushChannel {
		c = motionChannel
	}
	a.forces.Add(work)
	a.workIn(c).Add(work)
}

// listWork has each name that has done work, or belongs to a force that can.
func (a *energyAccount) listWork(w *World) (list []Work) {
	isListed := map[channel]bool{motionChannel: slices.ContainsFunc(w.bodies.Live(), (*Body).isDriven)}
	for _, f := range w.Forces() {
		if joint, _ := f.def.(Joint); f.flags&DoesWork != 0 || joint.Motor != nil {
			isListed[w.channels.number(f.Name())] = true
		}
	}
	for c, name := range w.channels.names {
		if work := a.workIn(channel(c)).Value(); work != 0 || isListed[channel(c)] {
			list = append(list, Work{name, work})
		}
	}
	slices.SortFunc(list, func(a, b Work) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

// settle follows each step. Where bodies are wedged, one of impacts and friction may rise as the other falls, and that is no loss.
func (a *energyAccount) settle() {
	impacts, friction := a.impacts.Value()-a.lostInImpacts, a.friction.Value()-a.lostToFriction
	if impacts*friction < 0 {
		cancelled := math.Copysign(min(math.Abs(impacts), math.Abs(friction)), impacts)
		a.impacts.Add(-cancelled)
		a.friction.Add(cancelled)
	}
	a.lostInImpacts = min(a.lostInImpacts, a.impacts.Value())
	a.lostToFriction = min(a.lostToFriction, a.friction.Value())
}

// finishStart sums the term that was put off.
func (a *energyAccount) finishStart(w *World) error {
	if a.pending == nil {
		return nil
	}
	potential, err := a.pending.tree.potential(w)
	if err == nil {
		a.pending.rest.Add(potential)
		a.start = a.pending.rest.Value()
		a.pending = nil
	}
	return err
}

func (a *energyAccount) measure(energy func() (float64, error)) float64 {
	value, err := energy()
	a.fault = cmp.Or(a.fault, err)
	return value
}

// Ledger accounts for the energy.
func (w *World) Ledger() (Ledger, error) {
	if !w.started {
		return Ledger{Work: new(energyAccount).listWork(w)}, nil
	}
	a := &w.account
	energy, err := w.Energy()
	err = cmp.Or(err, a.finishStart(w))
	now := *a
	now.work = slices.Clone(a.work)
	if w.step.phase == traced {
		for _, b := range w.layout.movable {
			if b.Alive() {
				w.paths.book(b, &now)
			}
		}
	}
	now.settle()
	l := Ledger{Forces: now.forces.Value(), Impacts: now.lostInImpacts, Friction: now.lostToFriction, Script: now.script.Value()}
	l.Work = now.listWork(w)
	for _, loss := range [...]*float64{&l.Impacts, &l.Friction} {
		if *loss > -testMass/roundOff { // a test particle's
			*loss = 0
		}
	}
	l.Total = energy - a.start
	l.Integrator = l.Total - l.Forces - l.Impacts - l.Friction - l.Script
	return l, cmp.Or(err, a.fault)
}

// bookEdit makes a change, and books what it does to some energy, which may be nil.
func (w *World) bookEdit(energy func() (float64, error), change func()) {
	if !w.started || energy == nil {
		change()
		return
	}
	before := w.account.measure(energy)
	change()
	w.account.script.Add(w.account.measure(energy) - before)
}
