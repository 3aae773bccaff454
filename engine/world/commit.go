package world

// abandonStep ends the step at the present moment for every body.
func (w *World) abandonStep() {
	if w.step.active {
		w.commit()
		w.step.smooth = false
	}
}

// commit writes the state at the present offset into the bodies, and forgets the plan.
func (w *World) commit() {
	s := &w.step
	w.ForgetForecasts()
	s.smooth = s.smooth && s.uncut() && len(s.pieces) == 0
	if _, _, work := w.main.parts(w.main.stepper.End()); w.layout.nature&doesWork != 0 {
		w.bookWork(work)
		clear(work) // the next step may continue from here
	}
	w.share(len(w.layout.movable), bodiesInBlock, (*desk).commitBodies)
	for i := 0; w.bounds.wraps && i < len(w.layout.movable); i++ {
		w.wrapBody(w.layout.movable[i])
	}
	s.active, s.curve, s.touched = false, nil, s.touched[:0]
	w.moved()
}

func (s *step) uncut() bool { return s.now >= s.end && s.end-s.start >= s.length*(1-0x1p-40) }

// integrated reports whether a body's state at the end of an uncut step is the main stage's.
func (s *step) integrated(b *Body) bool {
	return !s.coasting && (s.curve == nil || b.row >= 0 && s.flights[b.slot].piece == 0 && !s.flights[b.slot].touched)
}

// bookWork books the work done on each body so far, given that of the main stage's whole step.
func (w *World) bookWork(whole []float64) {
	s := &w.step
	for _, b := range w.layout.movable {
		if s.uncut() && s.integrated(b) {
			w.account.forces.add(whole[b.row])
		} else if s.curve != nil && b.Alive() {
			w.account.forces.add(w.pathOf(b, new(path)).workAt(s.now))
		}
	}
}

func (d *desk) commitBodies(first, end int) {
	w, s := d.world, &d.world.step
	uncut := s.uncut()
	endPos, endVel, _ := w.main.parts(w.main.stepper.End())
	for i := first; i < end; i++ {
		switch b := bodyAt(w.layout.movable, i, end); {
		case uncut && s.integrated(b):
			if b.pos, b.vel = endPos[b.row], endVel[b.row]; b.turns() {
				b.setAttitude(w.main.endAttitude(b.rotor.row))
			}
		case s.curve == nil: // nothing has moved yet
		case s.coasting && s.flights[b.slot].piece == 0 && !s.flights[b.slot].touched:
			b.pos, b.vel = s.coast(b, s.now)
		default:
			w.commitPath(b)
		}
	}
}

func (w *World) commitPath(b *Body) {
	s := &w.step
	p, flight := w.pathOf(b, new(path)), &s.flights[b.slot]
	if b.turns() && w.inFlight(b) {
		b.setAttitude(w.attitudeAt(b, s.now))
	}
	switch {
	case flight.touched:
	case s.now >= s.end && s.end-p.start >= p.length*(1-0x1p-40):
		b.pos, b.vel = p.endPos, p.endVel
	default:
		b.pos, b.vel = p.at(s.now)
	}
}

// wrapBody brings a body back into wrapped bounds. Falling round and round, it gains energy from nowhere,
// which the ledger puts down to gravity.
func (w *World) wrapBody(b *Body) {
	if wrapped := w.bounds.wrap(b.pos); wrapped != b.pos {
		w.account.forces.add(-b.traits.Mass * w.gravity.Dot(wrapped.Sub(b.pos)))
		b.pos, w.step.smooth = wrapped, false
	}
}
