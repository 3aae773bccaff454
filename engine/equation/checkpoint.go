package equation

import (
	"fmt"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
)

func (*flow) Kind() string      { return "a differential equation" }
func (*iteration) Kind() string { return "a map" }
func (*gillespie) Kind() string { return "reactions" }

func (system) Stores(any) bool { return false }

func (s system) Outline(o *engine.Outline) {
	names := make([]string, len(s.names))
	for i := range names {
		names[i] = s.Name(i)
	}
	o.List("variables", names...)
}

func (s system) DescribeStart(start *checkpoint.Start) {
	for i := range s.start {
		start.Add("the starting "+s.Name(i), func(r *checkpoint.Record) { r.Number("", &s.start[i]) })
	}
}

func (s system) Exchange(r *checkpoint.Record) {
	values := s.values
	r.Series("values", &values)
	r.Require(len(values) == len(s.values) && numeric.FirstNotFinite(values) < 0, "values")
	r.Later(func() { s.load(values) })
}

func (f *flow) Exchange(r *checkpoint.Record) {
	f.system.Exchange(r)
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

func (g *gillespie) Outline(o *engine.Outline) {
	g.system.Outline(o)
	changes := make([]string, len(g.reactions))
	for i, reaction := range g.reactions {
		for _, change := range reaction.Changes {
			changes[i] += fmt.Sprintf("(%s %+g)", g.Name(change.Place), change.By)
		}
	}
	o.List("reactions", changes...)
}

func (g *gillespie) Exchange(r *checkpoint.Record) {
	g.system.Exchange(r)
	checkpoint.Staged(r, &g.waiting, func(w *waiting) {
		r.Stream("stream", &w.stream)
		r.Seed("seed", &w.seed)
		r.Bool("seeded", &w.seeded)
		r.Number("since", &w.since)
		r.Number("remaining", &w.remaining)
		r.Number("total", &w.total)
		r.Count("fired", &w.fired)
		r.Require(w.since >= 0 && w.remaining >= 0 && w.total >= 0, "remaining")
	})
}
