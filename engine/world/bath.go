package world

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// bath applies the Langevin laws, by Strang splitting: it divides a frame into equal steps, and kicks the velocities at the start and
// the end of each. In between the world moves as if there were no bath, so impacts, constraints and audits need not know of it.
type bath struct {
	world *World
	bathPlan
	length float64 // of the step in progress
	end    float64 // its offset, or 0 if there is none
	kicks  int     // so far in this frame
}

// bathPlan is how to cross a stretch of time.
type bathPlan struct {
	steps int // 0 if no bath acts
	// free says that nothing but one bath and gravity acts on any body. Its kicks then move the bodies too, and the integrator does not.
	free bool
}

func isBath(f *Force) bool {
	_, is := f.law.(Langevin)
	return is && f.Alive()
}

// HasHeatBath implements engine.Thermal.
func (f flow) HasHeatBath() bool {
	return slices.ContainsFunc(f.forces.Live(), func(force *Force) bool { return isBath(force) && force.law.(Langevin).KT > 0 })
}

// plan makes the steps short beside the time in which any body forgets its velocity, which is mass/linear.
func (k *bath) plan(duration float64) (bathPlan, error) {
	w, l := k.world, &k.world.layout
	if !slices.ContainsFunc(l.fields, isBath) {
		return bathPlan{}, nil
	}
	if w.Integrator().IsNone {
		return bathPlan{steps: 1}, nil
	}
	slowest, fastest, lightest, err := k.relaxationRates()
	if err != nil || lightest == nil {
		return bathPlan{}, err
	}
	onlyBath := len(l.fields) == 1 && l.links == 0
	isFree := onlyBath && slowest > 0 && l.turning+len(l.driven) == 0 && !l.impactsPossible()
	if isFree && fastest*duration > freeRelaxation {
		return bathPlan{steps: wholeSteps(freeSteps * duration / w.DT()), free: true}, nil
	}
	stepsPerSecond := fastest / mostRelaxation
	if w.Integrator().Order < 2 && (!onlyBath || w.gravity.Len2() > 0) {
		stepsPerSecond = fastest / firstOrderRelaxation
	}
	if len(l.permanent)+l.ropes > 0 {
		stepsPerSecond = max(stepsPerSecond, (fastest-slowest)/unevenRelaxation)
	}
	steps := stepsPerSecond * duration
	if !(steps <= mostBathSteps) {
		return bathPlan{}, fmt.Errorf("the bath makes %v forget its velocity in mass/linear = %.3g s, so a frame of %g s would take %.3g steps, "+
			"and the limit is %g. Use a smaller dt, or a mass of about %.1g kg: the mass changes neither the temperature nor the diffusion",
			lightest, 1/fastest, duration, steps, float64(mostBathSteps), lightest.Mass()*fastest*duration)
	}
	return bathPlan{steps: wholeSteps(steps)}, nil
}

func wholeSteps(steps float64) int {
	const slack = 1e-6 // for the round-off in what is left of a frame
	return int(max(math.Ceil(steps-slack), 1))
}

// relaxationRates is the range of linear/mass over the bodies that move, and the body with the greatest unless that is 0.
func (k *bath) relaxationRates() (slowest, fastest float64, lightest *Body, _ error) {
	l := &k.world.layout
	slowest = math.Inf(1)
	for _, b := range l.movable {
		linear := 0.0
		for _, f := range l.fields {
			if law, is := f.law.(Langevin); is && law.actsOn(b) {
				if b.isTestParticle() {
					return 0, 0, nil, b.refuseForce(f.Name())
				}
				linear += law.Linear
			}
		}
		rate := linear / b.traits.Mass
		slowest = min(slowest, rate)
		if rate > fastest {
			fastest, lightest = rate, b
		}
	}
	return slowest, fastest, lightest, nil
}

// beginStep comes before the integrator's step from an offset, which must end by the offset that it returns.
func (k *bath) beginStep(now, frameLength float64) (end float64, err error) {
	k.endStep(now)
	if k.end > 0 { // An edit or an adaptive method has cut it.
		return k.end, nil
	}
	k.bathPlan, err = k.plan(frameLength - now)
	if err != nil || k.steps == 0 || k.world.Integrator().IsNone {
		return frameLength, err
	}
	k.length = (frameLength - now) / float64(k.steps)
	k.end = now + k.length
	if k.steps == 1 {
		k.end = frameLength
	}
	k.kick(slices.All)
	return k.end, nil
}

// endStep gives the closing kick, if the idle world has reached the end of the bath's step.
func (k *bath) endStep(now float64) {
	if k.end == 0 || now < k.end {
		return
	}
	k.end = 0
	k.world.layout.update()
	k.kick(slices.Backward) // so that two baths on one body have equal weight
}

// endFrame follows the last step of a frame, which a stop may have cut short.
func (k *bath) endFrame() { *k = bath{world: k.world} }

// kick applies each bath for half a step, and books its work.
func (k *bath) kick(inOrder func([]*Force) iter.Seq2[int, *Force]) {
	w := k.world
	needsFit := w.solver.needsFit
	for index, f := range inOrder(w.layout.fields) {
		if isBath(f) {
			w.account.addWork(f.channel, k.apply(index, f.law.(Langevin))+k.project())
		}
	}
	k.kicks++
	w.solver.needsFit = needsFit
	w.noteMoved()
	w.step.interrupt()
}

// apply returns the energy that the law has given.
func (k *bath) apply(index int, law Langevin) (work float64) {
	w := k.world
	defer w.model.EndStage(w.model.BeginStage(w.Time()))
	for _, b := range w.layout.movable {
		if !law.actsOn(b) {
			continue
		}
		pos, vel := b.pos, b.vel
		if stream := w.kickStream(index, k.kicks, b); k.free {
			b.pos, b.vel = law.diffused(b, k.length/2, stream)
		} else {
			b.vel = law.kicked(b, k.length, stream)
		}
		work += b.traits.Mass * ((b.vel.Len2()-vel.Len2())/2 - w.gravity.Dot(b.pos.Sub(pos)))
		if k.free {
			b.wrap()
		}
		if len(b.constraints()) > 0 {
			_ = w.editBody(b, false, nil, func() {}) // for its contacts; only a callback's edit can be refused
		}
	}
	return work
}

// project takes from the velocities what would part a rod or a joint, and returns the change of energy.
func (k *bath) project() float64 {
	w := k.world
	if len(w.layout.permanent) == 0 {
		return 0
	}
	before := w.KineticEnergy()
	w.solver.fitAll(nil)
	return w.KineticEnergy() - before
}

// kickStream is the draws of one of the frame's kicks on a body. It is for use within a stage.
func (w *World) kickStream(lawIndex, kick int, b *Body) *rand.PCG {
	w.selectStream(lawIndex, b.id, kick)
	return w.model.Random()
}
