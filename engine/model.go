// Package engine is the contract that every kind of model shares: a clock, a lifecycle, events, recordings
// and a random stream. The kinds themselves, such as package world, embed a Model and supply the physics.
//
// A kind of model says how it moves by the constructor that it calls:
//
//   - [New], with a [Flow], if it moves continuously under an integrator;
//   - [NewJumpProcess], with a [Flow], if it jumps at any time;
//   - [NewDiscrete], with a [Discrete], if it moves in whole frames.
//
// Its system may also implement any of these, which are all in system.go:
//
//   - [Storable], to have checkpoints;
//   - [Extensible], if parts can be added in the middle of a run;
//   - [EventSource], if it calls callbacks of its own;
//   - [ChangeDetector] and [Extrapolator], so that a bounce which fails to turn a value back is reported;
//   - [Stochastic], if Wiener processes drive it, and [Thermal], if a heat bath does;
//   - [StepLimited], if a step can be too long to be stable;
//   - [Diagnoser], to find the cause of a [BlowUp];
//   - [ConstraintNoiser], so that round-off in a body at rest does not fire a [Watcher].
//
// A model belongs to one goroutine. Models share nothing unless they are in one Scope or attached, so many may run at once.
package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/internal/yield"
)

// Defaults of an adaptive integrator's tolerances.
const (
	DefaultRTol = 1e-9
	DefaultATol = 1e-12
)

// Rewinder is state that Reset takes back to the start.
type Rewinder interface {
	// Mark notes the present state as the starting state.
	Mark()
	// Rewind returns to the state last marked.
	Rewind()
}

// Model is the part of a simulation that does not depend on what is simulated.
type Model struct {
	// Data is the user's own state, or nil.
	Data Rewinder
	// Log receives warnings. It is slog's default logger at first.
	Log *slog.Logger
	// Wrapper is free for the object that stands for the model in a scripting language.
	Wrapper any
	// Functions is free for what a scripting language keeps about the functions that it has given the model.
	Functions any
	// ExchangeMemory saves or restores what the user's own integrator keeps in integrate.Memory.Own. If it is nil, that is lost.
	ExchangeMemory func(r *checkpoint.Record, own *any)

	system System // a Discrete if that is the kind, and otherwise a Flow
	kind   kind
	clock  clock

	dt, rtol, atol float64
	scaledATol     bool              // atol is for a variable of size 1, and is scaled down for smaller ones
	method         *integrate.Method // nil unless the kind is continuous
	start          runStart
	dtChosen       bool
	methodChosen   bool
	stability      stability
	undo           map[any]func() // by setting: how to take back what callbacks did to it

	seed        uint64
	random      rand.PCG
	startRandom rand.PCG
	watchRandom rand.PCG // for recordings, whose draws must not disturb the run
	stageRandom stageStream
	brownian    brownian
	lawIsSteady bool // see LawMayHaveChanged

	member          member
	attachments     attachments
	onTrialSettings bool
	lifecycle       lifecycle
	timers          Roster[*Timer]
	schedule        schedule
	watchers        Roster[*Watcher]
	watchersAdded   int
	scanner         scanner
	samplers        Roster[*Sampler]
	viewHooks       Roster[*ViewHook]
	stats           Stats
	uncounted       bool // see keepCounts
	team            *parallel.Team

	ctx       context.Context // of the call in progress; nil between calls
	transient bool            // what is made or changed now lasts until the next reset
	opening   bool            // the hook in progress is one that every run begins with
	inFrame   bool
	inEvent   bool
	watching  bool
	drawing   *drawing // nil outside WhileDrawing
	stop      stopRequest
}

// kind is how a model moves.
type kind uint8

const (
	continuous kind = iota
	jumpProcess
	discrete
)

// New is a model of a system that an integrator advances, in frames of dt.
func New(system Flow, dt float64, method *integrate.Method) *Model {
	m := newModel(system, continuous, dt)
	m.method = method
	return m
}

// NewJumpProcess is a model of a system that has no integrator, and whose state only jumps, at random times.
func NewJumpProcess(system Flow, dt float64) *Model { return newModel(system, jumpProcess, dt) }

// NewDiscrete is a model of a system that moves in whole frames, which are 1 long at first.
func NewDiscrete(system Discrete) *Model { return newModel(system, discrete, 1) }

func newModel(system System, kind kind, dt float64) *Model {
	m := &Model{Log: slog.Default(), system: system, kind: kind, dt: dt, rtol: DefaultRTol, atol: DefaultATol, scaledATol: true}
	new(Scope).Add(m)
	m.clock.dt = dt
	m.SetSeed(1)
	return m
}

// Core is the model itself. Through it the kinds that embed a Model share an interface.
func (m *Model) Core() *Model { return m }

// IsDiscrete reports whether NewDiscrete made the model, so that it runs only for whole frames.
func (m *Model) IsDiscrete() bool { return m.kind == discrete }

// IsJumpProcess reports whether NewJumpProcess made the model.
func (m *Model) IsJumpProcess() bool { return m.kind == jumpProcess }

// isMovedByScript reports whether the integrator is integrate.None. The script's own loop then takes whole steps, so the clock must too.
func (m *Model) isMovedByScript() bool { return m.kind == continuous && m.method.IsNone }

// Time is the present time. During an event it is the event's.
func (m *Model) Time() float64 { return m.clock.now }

// SwapTime makes Time read t, and returns what it read before. A system uses it around a user's force or
// rate function, which must see the time of the integrator's stage however it asks.
func (m *Model) SwapTime(t float64) float64 {
	t, m.clock.now = m.clock.now, t
	return t
}

// TimeTolerance is how far apart two times in the present frame may be and still be meant as one.
func (m *Model) TimeTolerance() float64 { return m.clock.tolerance(m.clock.end) }

// Frames counts the frames completed since the start.
func (m *Model) Frames() int {
	if m.stageRandom.inUse { // a force or a rate that reads it changes with each frame
		m.lawIsSteady = false
	}
	return m.clock.frames
}

// LawMayHaveChanged reports whether a force or a rate might give another result for the same time and state than before the last call.
// It might if other code of the user's has run, or if it has drawn a random number.
func (m *Model) LawMayHaveChanged() bool {
	steady := m.lawIsSteady && len(m.attachments.parts.all) == 0
	m.lawIsSteady = true
	return !steady
}

// Frame is the frame in progress, or else the last one.
func (m *Model) Frame() Frame { return m.clock.frame }

// DT is the length of a frame.
func (m *Model) DT() float64 { return m.dt }

// SetDT sets the length of the frames whose physics has not begun.
func (m *Model) SetDT(dt float64) error {
	err := m.setPositive("dt", &m.dt, dt)
	m.dtChosen = m.dtChosen || err == nil
	return err
}

// Integrator is the method that advances the model, or nil for a discrete model or a jump process.
func (m *Model) Integrator() *integrate.Method { return m.method }

// SetIntegrator sets the method for the steps to come.
func (m *Model) SetIntegrator(method *integrate.Method) error {
	if m.IsDiscrete() {
		return errors.New("this model moves in whole frames by its own rule, so it takes no integrator")
	}
	if err := m.system.(Flow).Accepts(method); err != nil {
		return err
	}
	Set(m, &m.method, method)
	m.methodChosen = true
	return nil
}

// RTol is an adaptive integrator's relative tolerance.
func (m *Model) RTol() float64 { return m.rtol }

// SetRTol sets RTol.
func (m *Model) SetRTol(rtol float64) error { return m.setPositive("rtol", &m.rtol, rtol) }

// ATol is an adaptive integrator's absolute tolerance. Until it is set, a variable smaller than 1 gets less, in proportion to its size.
func (m *Model) ATol() float64 { return m.atol }

// SetATol sets ATol.
func (m *Model) SetATol(atol float64) error {
	err := m.setPositive("atol", &m.atol, atol)
	if err == nil {
		Set(m, &m.scaledATol, false)
	}
	return err
}

func (m *Model) setPositive(name string, setting *float64, value float64) error {
	if !(value > 0) || math.IsInf(value, 0) {
		return fmt.Errorf("%s must be a finite number above 0, not %g", name, value)
	}
	Set(m, setting, value)
	return nil
}

// WithoutSideEffects runs evaluations that only look at the model, and takes back their random draws and their counts.
func (m *Model) WithoutSideEffects(look func() error) error {
	defer m.keepCounts()()
	random := *m.Random()
	err := look()
	*m.Random() = random
	return err
}

// CheckMemory is the stepper's CheckMemory, without side effects.
func (m *Model) CheckMemory(stepper *integrate.Stepper, p *integrate.Problem, t float64, y []float64) {
	_ = m.WithoutSideEffects(func() error {
		stepper.CheckMemory(p, t, y)
		return nil
	})
}

// Interrupted is the reason why the call in progress should end at once, or nil. Long loops poll it.
func (m *Model) Interrupted() error {
	if m.ctx == nil {
		return nil
	}
	yield.Poll()
	return m.ctx.Err()
}
