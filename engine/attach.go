package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// Attachment makes one model a part of another, its host. The host advances, resets, saves and finishes it.
type Attachment struct {
	Handle
	other *Model

	// How far the host was ahead when the model was attached. A reset takes both to 0.
	framesAhead int
	timeAhead   float64
	// The host's seed when the model was attached, and the one that its stream now follows.
	firstSeed, followedSeed uint64
}

// attachments is a model's place among those that are attached to one another.
type attachments struct {
	parts Roster[*Attachment]
	host  *Attachment // the last that made this model a part of another

	// A study's run that shortens dt by the factor refinement shortens the attached models' steps too.
	dtBeforeTrials, refinement float64
}

// Attach has another model follow this one. After each frame's physics a Discrete one takes a frame, and a Flow runs for as long.
func (m *Model) Attach(other *Model) (*Attachment, error) {
	if err := cmp.Or(m.CheckNotDrawing(), m.checkAttachable(other)); err != nil {
		return nil, err
	}
	if other.member.scope != m.member.scope {
		for _, each := range other.family() {
			m.member.scope.Add(each)
		}
	}
	a := &Attachment{
		other: other, firstSeed: m.seed, followedSeed: m.seed,
		framesAhead: m.Frames() - other.Frames(), timeAhead: m.frameStart() - other.Time(),
	}
	m.attachments.parts.Add(m, a)
	other.attachments.host = a
	if a.transient { // It is made anew under each seed, so the host's seed would never seem to change.
		a.followedSeed = ^m.seed
	}
	return a, nil
}

// frameStart is the time, or in an event the time at which its frame began.
func (m *Model) frameStart() float64 {
	if m.clock.offset > 0 {
		return m.clock.frame.Start
	}
	return m.Time()
}

func (m *Model) checkAttachable(other *Model) error {
	switch {
	case other == m:
		return errors.New("a model cannot be attached to itself")
	case other.Host() == m:
		return errors.New("that model is attached to this one already; attach it once")
	case other.Host() != nil:
		return errors.New("that model is attached to another already, and would take every frame twice; remove that attachment first")
	case slices.Contains(other.family(), m):
		return errors.New("this model is attached to that one, so each would wait for the other; attach them one way only")
	case other.Running():
		return errors.New("a model cannot be attached from inside one of its own callbacks; attach it before the run")
	case other.lifecycle.finished:
		return errors.New("a model cannot be attached after its finish(); make a new one")
	}
	return nil
}

// Model is the model that is attached.
func (a *Attachment) Model() *Model { return a.other }

// Attachments lists those that are in effect, in the order of adding.
func (m *Model) Attachments() []*Attachment { return m.attachments.parts.Live() }

// Host is the model that this one is attached to, or nil. An attachment that a reset would bring back counts.
func (m *Model) Host() *Model {
	if a := m.attachments.host; a != nil && a.presence != removedForGood {
		return a.model
	}
	return nil
}

// family is the model and all that are attached to it, at any depth.
func (m *Model) family() []*Model {
	family := []*Model{m}
	for _, a := range m.attachments.parts.Restorable() {
		family = append(family, a.other.family()...)
	}
	return family
}

// checkUnattached comes before whatever only the host may do to an attached model.
func (m *Model) checkUnattached(verb string) error {
	if m.Host() == nil {
		return nil
	}
	return fmt.Errorf("this model is attached to another, and keeps in step with it; %s that one instead, or remove the attachment", verb)
}

// eachAttached calls a function with each attached model entered in turn.
func (m *Model) eachAttached(call func(*Attachment) error) error {
	for _, a := range m.attachments.parts.Restorable() {
		if a.other.lifecycle.finished {
			continue
		}
		if err := a.enter(call); err != nil {
			return err
		}
	}
	return nil
}

func (a *Attachment) enter(call func(*Attachment) error) error {
	if err := a.other.enter(a.model.ctx, "run"); err != nil {
		return err
	}
	defer a.other.leave()
	return call(a)
}

// runInit runs the Init hooks that have not run, also those of the attached models. All that they do is set-up.
func (m *Model) runInit() error {
	if err := m.catchUp(Init); err != nil {
		return err
	}
	m.transient = false
	defer func() { m.transient = true }()
	return m.eachAttached(func(a *Attachment) error { return a.other.runInit() })
}

// markAttached notes the attached models' starting states, and passes on the host's seed and a study's refinement.
func (m *Model) markAttached() error {
	return m.eachAttached(func(a *Attachment) error {
		other := a.other
		if !other.lifecycle.marked {
			if err := other.runInit(); err != nil {
				return err
			}
			other.mark()
		}
		// Trials that differ only in the host's seed must not all share one run of a random attached model.
		if a.followedSeed != m.seed {
			a.followedSeed = m.seed
			other.SetSeed(mix(Original(other, &other.seed) ^ mix(m.seed)))
		}
		if !other.lifecycle.open {
			other.refine(m.attachments.refinement)
		}
		return other.markAttached()
	})
}

// refine shortens the steps until the next reset, by a factor that is 0 for none.
func (m *Model) refine(factor float64) {
	const leastRTol = 1e-13 // about what round-off lets an adaptive method meet
	m.attachments.refinement = factor
	if m.IsDiscrete() || factor == 0 {
		return
	}
	// An adaptive method's error in a step goes about as the fifth power of its length.
	tighter := min(max(factor*factor*factor*factor*factor, leastRTol/Original(m, &m.rtol)), 1)
	Set(m, &m.dt, factor*Original(m, &m.dt))
	Set(m, &m.rtol, tighter*Original(m, &m.rtol))
	Set(m, &m.atol, tighter*Original(m, &m.atol))
}

// noteTrialDT is told the dt of a study's next run. A longer one than the model's own is not passed on, since it may be unstable.
func (a *attachments) noteTrialDT(dt float64) {
	a.refinement = 0
	if dt < a.dtBeforeTrials {
		a.refinement = dt / a.dtBeforeTrials
	}
}

func (m *Model) openAttached() error {
	if err := m.markAttached(); err != nil { // for those that an opening hook has just attached
		return err
	}
	return m.eachAttached(func(a *Attachment) error { return a.other.open() })
}

// advanceAttached brings the attached models up to the host's clock. One that an error or a stop has left behind catches up.
func (m *Model) advanceAttached() error {
	for _, a := range m.Attachments() {
		if !a.Alive() {
			continue
		}
		if err := a.enter((*Attachment).advance); err != nil {
			return err
		}
	}
	return nil
}

func (a *Attachment) advance() error {
	host, other := a.model, a.other
	began := time.Now()
	defer func() { other.stats.Total += time.Since(began) }()
	err := other.prepare()
	for err == nil && !other.Stopped() {
		deadline, due := a.nextFrame()
		if !due {
			break
		}
		err = other.frame(deadline)
	}
	if other.Stopped() {
		host.stop = max(host.stop, afterFrame)
	}
	return err
}

// nextFrame reports whether the attached model is behind, and gives the time that its next frame must not pass.
func (a *Attachment) nextFrame() (deadline float64, due bool) {
	host, other := a.model, a.other
	if other.IsDiscrete() {
		return math.Inf(1), other.Frames() < host.Frames()-a.framesAhead
	}
	deadline = host.Time() - a.timeAhead
	slack := timeTolerance(max(host.Time(), other.Time()), min(host.dt, other.dt))
	if other.isMovedByScript() {
		return math.Inf(1), other.Time()+other.dt <= deadline+slack
	}
	return deadline, other.Time() < deadline-slack
}

// resetAttached goes on after a failure, so that no model is left in the old run.
func (m *Model) resetAttached() (err error) {
	for _, a := range m.attachments.parts.Restorable() {
		err = cmp.Or(err, a.other.reset(m.ctx))
		a.framesAhead, a.timeAhead = 0, 0
		a.followedSeed = a.firstSeed
	}
	m.attachments.parts.Rewind()
	return err
}

func (m *Model) endAttached(failed bool) (err error) {
	for _, a := range m.attachments.parts.Restorable() {
		err = cmp.Or(err, a.other.end(m.ctx, failed))
	}
	return err
}
