package world

import (
	"slices"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/prefetch"
)

// touch freezes a body at the present moment, so that its state can be changed. It gets a new path before time moves on.
func (w *World) touch(b *Body) {
	s := &w.step
	if !w.inFlight(b) {
		return
	}
	w.PartChanged(b.Core())
	b.pos, b.vel = w.onPath(b, s.now)
	if w.wrapBody(b); b.turns() {
		b.setAttitude(w.attitudeAt(b, s.now))
	}
	s.flights[b.slot].touched = true
	s.flights[b.slot].version++
	s.touched, s.smooth = append(s.touched, b), false
}

// join gives a new body its place in the step in progress.
func (w *World) join(b *Body) {
	if s := &w.step; s.active {
		w.layout.add(b)
		s.flights, s.touched = append(s.flights, flight{touched: true}), append(s.touched, b)
		s.search.courses = append(s.search.courses, course{})
	}
}

// leave books the work done on a body that is about to be removed, and notes the pair laws that lose it.
func (w *World) leave(b *Body) {
	s := &w.step
	if s.curve == nil {
		return
	}
	w.account.forces.add(w.pathOf(b, new(path)).workAt(s.now))
	for _, f := range w.layout.fields {
		if law, ok := f.law().(pairLaw); ok && law.includes(b) && !slices.Contains(s.depleted, f) {
			s.depleted = append(s.depleted, f)
		}
	}
}

// touchDepleted touches one body of each pair law that has lost one, which brings in the rest as its island.
func (w *World) touchDepleted() {
	for _, f := range w.step.depleted {
		if partner := slices.IndexFunc(w.layout.movable, f.law().(pairLaw).includes); partner >= 0 {
			w.touch(w.layout.movable[partner])
		}
	}
	w.step.depleted = w.step.depleted[:0]
}

// replan makes new paths to the end of the step for the touched bodies and those linked to them.
func (w *World) replan() error {
	s := &w.step
	w.touchDepleted()
	for len(s.touched) > 0 && s.now < s.end {
		if err := w.checkPlaces(); err != nil {
			return err
		}
		w.visit++
		s.island = s.island[:0]
		for _, b := range s.touched {
			if !s.coasting || b.tieCount() > 0 || b.turns() || s.flights[b.slot].redone > 0 { // else it coasts on
				w.addIsland(b)
			}
		}
		s.island = slices.DeleteFunc(s.island, func(b *Body) bool { return !b.Alive() })
		if err := w.redo(s.island); err != nil {
			return err
		}
		changed := s.island
		for _, b := range s.touched {
			if s.flights[b.slot].touched && b.Alive() {
				if w.newPiece(b).redirect(s.now, s.end, b.pos, b.vel); b.turns() {
					w.newTurnPiece(b).redirect(b, s.now, s.end)
				}
				changed = append(changed, b)
			}
		}
		s.island, s.touched = changed, s.touched[:0]
		if err := w.predictFor(changed); err != nil {
			return err
		}
	}
	return nil
}

// newPiece gives a body a path of its own, at first a copy of the one that it had, and books the work done so far.
func (w *World) newPiece(b *Body) *path {
	s := &w.step
	flight := &s.flights[b.slot]
	if flight.piece == 0 {
		s.pieces = slices.Grow(s.pieces, 2)[:len(s.pieces)+1]
		prefetch.Slice(s.pieces[len(s.pieces):][:1])
		w.pathOf(b, &s.pieces[len(s.pieces)-1])
		flight.piece = int32(len(s.pieces))
	}
	w.PartChanged(b.Core())
	flight.touched = false
	flight.version++
	piece := &s.pieces[flight.piece-1]
	w.account.forces.add(piece.workAt(s.now))
	return piece
}

func (w *World) newTurnPiece(b *Body) *turnPath {
	s := &w.step
	flight := &s.flights[b.slot]
	if flight.turnPiece == 0 {
		s.turnPieces = append(s.turnPieces, turnPath{})
		flight.turnPiece = int32(len(s.turnPieces))
	}
	return &s.turnPieces[flight.turnPiece-1]
}

// redo integrates some bodies from now to the end of the step.
func (w *World) redo(bodies []*Body) error {
	s, side := &w.step, &w.side
	if len(bodies) == 0 {
		return nil
	}
	if method := w.main.stepper.Method(); side.stepper == nil || side.stepper.Method() != method {
		side.stepper = integrate.NewStepper(method)
	}
	for _, b := range bodies {
		w.touch(b)
	}
	side.load(bodies, s.now)
	rest := s.end - s.now
	side.stepper.Hint = rest
	taken, err := side.advance(s.frame.Start+s.now, rest, false)
	if err != nil {
		return err
	}
	curve, err := side.curve()
	if err != nil {
		return err
	}
	if taken < rest { // an adaptive method wants less, so the step ends there for everyone
		s.end = s.now + taken
	}
	s.sideTerms.view(side, curve)
	for lane, b := range bodies {
		if w.newPiece(b).extract(&s.sideTerms, int32(lane), s.now, taken); b.turns() {
			w.newTurnPiece(b).extract(side, curve, b.rotor.lane, s.now, taken)
		}
		s.flights[b.slot].redone++
	}
	return nil
}
