package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/integrate"
)

// Stored is state that a checkpoint holds.
type Stored interface {
	// Stores reports whether Exchange covers a setting, given as the pointer that Set was given.
	Stores(setting any) bool
	// Exchange saves or restores the state between frames.
	Exchange(*checkpoint.Record)
}

// Extras is what a checkpoint needs from the model's user.
type Extras struct {
	// Data exchanges the Data of the model and its parts, which are otherwise left out. It may be nil.
	Data func(*checkpoint.Record)
	// DescribeStart adds the starting values of that Data. It may be nil.
	DescribeStart func(*checkpoint.Start)
	// Changed is told, at the end of a restore, how the model's own start differs from that of the saved run. It may be nil.
	Changed func([]checkpoint.Change)
	// Methods are the user's own integrators.
	Methods []*integrate.Method
	// Attached gives the Extras of an attached model. It may be nil.
	Attached func(*Model) Extras
}

// Save writes a checkpoint. It first opens the run, as a Step of no frames would.
func (m *Model) Save(ctx context.Context, out io.Writer, extras Extras) error {
	system, err := m.enterCheckpoint(ctx, "save")
	if err != nil {
		return err
	}
	defer m.leave()
	if err := m.open(); err != nil {
		return err
	}
	root := checkpoint.New()
	if err := m.saveTo(root, system, extras); err != nil {
		return err
	}
	return root.Write(out)
}

func (m *Model) saveTo(root *checkpoint.Record, system Storable, extras Extras) error {
	for setting := range m.undo {
		if !m.stores(system, setting) {
			return errors.New("a callback has replaced one of the model's functions, which a checkpoint cannot hold; " +
				"keep one function, and let it choose what to do by a value in the model's data")
		}
	}
	root.Text("kind", new(system.Kind()))
	m.exchangeOutline(root, system, byScript)
	m.exchange(root, system, extras)
	if root.Err() == nil {
		m.describeStart(system, extras).Save(root, "start", m.start.inherited)
	}
	return root.Err()
}

func (m *Model) stores(system Storable, setting any) bool {
	switch setting.(type) {
	case *float64, *int, *uint64, *bool, **integrate.Method:
		return true
	}
	return system.Stores(setting) || slices.ContainsFunc(m.lifecycle.modules.all, func(module *Module) bool {
		return module.Stored != nil && module.Stored.Stores(setting)
	})
}

// Restore takes the state from a checkpoint of a model that was built in the same way, or fails and keeps the state that it has.
// It first opens the run, so Reset still goes back to this model's own start.
func (m *Model) Restore(ctx context.Context, in io.Reader, extras Extras) error {
	wasOpen := m.lifecycle.open
	err := m.restore(ctx, in, extras)
	if err != nil && !wasOpen && m.lifecycle.open {
		return cmp.Or(err, m.Reset(ctx))
	}
	return err
}

func (m *Model) restore(ctx context.Context, in io.Reader, extras Extras) error {
	system, err := m.enterCheckpoint(ctx, "restore")
	if err != nil {
		return err
	}
	defer m.leave()
	root, err := checkpoint.Read(in)
	if err != nil {
		return err
	}
	if err := m.restoreFrom(root, system, extras); err != nil {
		return err
	}
	return root.Commit()
}

// restoreFrom leaves its changes for Commit.
func (m *Model) restoreFrom(root *checkpoint.Record, system Storable, extras Extras) error {
	var kind string
	root.Text("kind", &kind)
	if kind != system.Kind() {
		return mismatchError(fmt.Sprintf("it holds %s, and this is %s", cmp.Or(kind, "nothing"), system.Kind()))
	}
	if err := m.runInit(); err != nil {
		return err
	}
	m.exchangeOutline(root, system, byScript)
	if root.Err() != nil {
		return root.Err()
	}
	if err := m.open(); err != nil {
		return err
	}
	root.Later(func() {
		for _, undo := range m.undo {
			undo()
		}
	})
	m.exchange(root, system, extras)
	if root.Err() == nil {
		m.compareStart(root, system, extras)
	}
	return root.Err()
}

func (m *Model) storable() (Storable, error) {
	system, storable := m.system.(Storable)
	if !storable {
		return nil, errors.New("this kind of model has no checkpoints")
	}
	return system, nil
}

func (m *Model) enterCheckpoint(ctx context.Context, verb string) (Storable, error) {
	system, err := m.storable()
	if err = cmp.Or(err, m.checkUnattached(verb)); err != nil {
		return nil, err
	}
	return system, m.enter(ctx, verb)
}

func (m *Model) exchange(r *checkpoint.Record, system Storable, extras Extras) {
	m.exchangeOutline(r, system, byOpening)
	if r.Err() != nil {
		return
	}
	checkpoint.Staged(r, &m.clock, func(c *clock) { c.exchange(r.Child("clock")) })
	m.exchangeSettings(r.Child("settings"), extras.Methods)
	checkpoint.Staged(r, &m.random, func(stream *rand.PCG) { r.Stream("random", stream) })
	checkpoint.Staged(r, &m.watchRandom, func(stream *rand.PCG) { r.Stream("recording_random", stream) })
	checkpoint.Staged(r, &m.stats, func(s *Stats) { s.exchange(r) })
	system.Exchange(r.Child("system"))
	if r.Err() != nil {
		return
	}
	m.exchangeEvents(r)
	if r.Err() == nil && extras.Data != nil {
		extras.Data(r.Child("data"))
	}
	if r.Err() == nil {
		m.exchangeAttached(r, extras)
	}
}

func (c *clock) exchange(r *checkpoint.Record) {
	r.Number("time", &c.now)
	r.Count("frames", &c.frames)
	r.Number("origin", &c.origin)
	r.Number("dt", &c.dt)
	r.Count("count", &c.count)
	r.Number("frame_start", &c.frame.Start)
	r.Number("frame_length", &c.frame.Length)
	r.Require(c.dt > 0 && c.now >= 0 && c.origin >= 0, "clock")
}

func (m *Model) exchangeSettings(r *checkpoint.Record, own []*integrate.Method) {
	for name, setting := range map[string]*float64{"dt": &m.dt, "rtol": &m.rtol, "atol": &m.atol} {
		ExchangeSetting(m, r, setting, func(value *float64) {
			r.Number(name, value)
			r.Require(*value > 0, name)
		})
	}
	ExchangeSetting(m, r, &m.scaledATol, func(scaled *bool) { r.Bool("scaled_atol", scaled) })
	ExchangeSetting(m, r, &m.seed, func(seed *uint64) { r.Seed("seed", seed) })
	if m.kind != continuous {
		return
	}
	ExchangeSetting(m, r, &m.method, func(method **integrate.Method) {
		name := (*method).Name
		r.Text("integrator", &name)
		if name == (*method).Name {
			return
		}
		*method = integrate.Find(append(append(integrate.Methods(), own...), integrate.None()), name)
		if *method == nil {
			r.Fail(mismatchError(fmt.Sprintf("it uses the integrator %q, which this script has not defined", name)))
		}
	})
}

// ExchangeStepper exchanges what an integrator carries from frame to frame. A restore makes a new stepper.
func (m *Model) ExchangeStepper(r *checkpoint.Record, stepper *integrate.Stepper, adopt func(*integrate.Stepper)) {
	var hint float64
	var memory integrate.Memory
	if stepper != nil && stepper.Method() == m.method && !r.Restoring() {
		hint, memory = stepper.Hint, stepper.Memory
	}
	if len(memory.End) > 0 || r.Restoring() && r.Has("memory") {
		m.exchangeMemory(r.Child("memory"), &memory)
	}
	r.Number("next_step", &hint)
	r.Require(hint >= 0, "next_step")
	r.Later(func() {
		restored := integrate.NewStepper(m.method)
		restored.Hint, restored.Memory = hint, memory
		adopt(restored)
	})
}

func (m *Model) exchangeMemory(r *checkpoint.Record, memory *integrate.Memory) {
	r.Number("start", &memory.Start)
	r.Number("length", &memory.Length)
	r.Series("end", &memory.End)
	r.Number("rate_time", &memory.RateTime)
	r.Series("rate_state", &memory.RateState)
	r.Series("rate", &memory.Rate)
	r.Require(memory.Fits(), "rate")
	if m.ExchangeMemory != nil {
		m.ExchangeMemory(r.Child("own"), &memory.Own)
	}
}
