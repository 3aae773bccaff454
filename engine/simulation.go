package engine

import (
	"context"
	"io"
	"math/rand/v2"

	"github.com/simsh/simsh/engine/integrate"
)

// Simulation is the part of a [Model] that its user calls; each method is described there. A kind of model embeds this,
// and so keeps the methods that only its own stepping needs out of its interface.
type Simulation interface {
	Time() float64
	Frames() int
	Frame() Frame
	DT() float64
	SetDT(dt float64) error
	Integrator() *integrate.Method
	SetIntegrator(method *integrate.Method) error
	RTol() float64
	SetRTol(rtol float64) error
	ATol() float64
	SetATol(atol float64) error
	Seed() uint64
	SetSeed(seed uint64)
	Random() *rand.PCG
	Threads() int
	SetThreads(threads int) error

	Run(ctx context.Context, duration float64) error
	RunPaced(ctx context.Context, duration float64, pace Pace) error
	Step(ctx context.Context, frames int) error
	StepPaced(ctx context.Context, frames int, pace Pace) error
	Stop()
	Stopped() bool
	Reset(ctx context.Context) error
	Finish(ctx context.Context) error
	Abandon(ctx context.Context) error
	Stats() Stats
	Save(ctx context.Context, out io.Writer, extras Extras) error
	Restore(ctx context.Context, in io.Reader, extras Extras) error

	Attach(other *Model) (*Attachment, error)
	On(phase Phase, hook func() error) *Module
	Use(name string, requires []string, hooks Hooks) (*Module, error)
	At(t float64, callback func() error) (*Timer, error)
	Every(interval float64, callback func() error) (*Timer, error)
	When(value func() (float64, error), callback func() error, direction int) (*Watcher, error)
	Record(interval float64, probes ...Probe) (*Recording, error)
	Sample(interval float64, take func() error) (*Sampler, error)
	SampleAt(times []float64, take func() error) *Sampler

	// Core is the whole model, for studies and for its Log.
	Core() *Model
}
