package pde

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/engine/integrate"
)

// system is the model's engine.Flow: the equation on the present grid, with the holds.
type system struct {
	*equation.Embedded
	pde *PDE
}

func (s *system) Accepts(method *integrate.Method) error {
	if method.Implicit {
		if err := s.pde.checkSolvable(s.pde.Grid, method.Name, ", or an explicit integrator such as rk4"); err != nil {
			return err
		}
	}
	return s.Embedded.Accepts(method)
}

func (s *system) Plan(frame engine.Frame, now float64) (engine.Span, error) {
	p := s.pde
	if p.Integrator().Adaptive {
		return s.Embedded.Plan(frame, now)
	}
	if err := p.checkFirstStep(frame.Length); err != nil {
		return engine.Span{}, err
	}
	span, err := s.Embedded.Plan(frame, now)
	if err != nil {
		return span, p.explainBlowUp(err, frame.Length)
	}
	return span, p.checkGrowth(frame.Length)
}

func (s *system) Rewind() {
	s.Embedded.Rewind()
	s.pde.holds.Rewind()
	clear(s.pde.spreads)
}

func (*system) Kind() string { return "a partial differential equation" }

func (s *system) Outline(o *engine.Outline) {
	p := s.pde
	o.List("variables", p.Names()...)
	var axes []string
	for axis, a := range p.Grid[:p.Grid.Dims()] {
		axes = append(axes, fmt.Sprintf("%s from %g to %g in %d cells with %d nodes", axisNames[axis], a.Low, a.High, a.Cells, a.Nodes()))
	}
	o.List("axes", axes...)
	engine.OutlineRoster(o, "holds", &p.holds, func(h *Hold) string { return fmt.Sprintf("%s at %d nodes", h.Name(), h.Nodes()) })
}

func (s *system) DescribeStart(start *checkpoint.Start) {
	p := s.pde
	for i, v := range p.Variables {
		// A list of one checksum is short, and is reported as changed with no values shown.
		digest := crc32.NewIEEE()
		_ = binary.Write(digest, binary.LittleEndian, p.part(s.Start(), i)) // Neither the type nor the writer can fail.
		start.Add("the starting "+v.Name, func(r *checkpoint.Record) { r.Append("").Bytes("checksum", new(digest.Sum(nil))) })
	}
	for i, hold := range engine.ScriptParts(&p.holds) {
		start.Add(fmt.Sprint("hold ", i+1), hold.exchange)
	}
}

func (s *system) Exchange(r *checkpoint.Record) {
	p := s.pde
	s.Embedded.Exchange(r)
	checkpoint.Staged(r, &p.spreads, func(spreads *[]float64) {
		r.Series("spreads", spreads)
		r.Require(len(*spreads) == len(p.Variables), "spreads")
	})
	holds, records := engine.ExchangeRoster(p.Model, r, "holds", "a hold", &p.holds, nil)
	for i, hold := range holds {
		hold.exchange(records[i])
	}
}

func (h *Hold) exchange(r *checkpoint.Record) {
	engine.ExchangeSetting(h.pde.Model, r, &h.value.Constant, func(value *float64) { r.Number("value", value) })
}
