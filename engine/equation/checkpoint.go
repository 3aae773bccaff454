package equation

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
)

func (*flow) Kind() string      { return "a differential equation" }
func (*iteration) Kind() string { return "a map" }

func (*flow) Stores(any) bool      { return false }
func (*iteration) Stores(any) bool { return false }

func (f *flow) Outline(o *engine.Outline)       { f.outline(o) }
func (it *iteration) Outline(o *engine.Outline) { it.outline(o) }

func (f *flow) Exchange(r *checkpoint.Record) {
	f.exchange(r)
	peaks := f.peaks
	r.Series("peaks", &peaks)
	r.Later(func() {
		clear(f.peaks)
		copy(f.peaks, peaks)
	})
	checkpoint.Staged(r, &f.readsModel, func(reads *bool) { r.Bool("rate_reads_model", reads) })
	f.model.ExchangeStepper(r, f.stepper, func(stepper *integrate.Stepper) {
		f.stepper = nil
		f.configure()
		f.stepper = stepper
	})
}

func (it *iteration) Exchange(r *checkpoint.Record) { it.exchange(r) }

func (s *State) outline(o *engine.Outline) {
	names := make([]string, len(s.names))
	for i := range names {
		names[i] = s.Name(i)
	}
	o.List("variables", names...)
}

func (f *flow) DescribeStart(start *checkpoint.Start)       { f.describeStart(start) }
func (it *iteration) DescribeStart(start *checkpoint.Start) { it.describeStart(start) }

func (s *State) describeStart(start *checkpoint.Start) {
	for i := range s.start {
		start.Add("the starting "+s.Name(i), func(r *checkpoint.Record) { r.Number("", &s.start[i]) })
	}
}

func (s *State) exchange(r *checkpoint.Record) {
	values := s.values
	r.Series("values", &values)
	r.Require(len(values) == len(s.values) && numeric.FirstNotFinite(values) < 0, "values")
	r.Later(func() { s.load(values) })
}
