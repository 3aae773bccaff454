package engine

import (
	"errors"
	"fmt"
	"iter"
	"runtime/debug"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/blank"
)

// Probe is one column of a recording.
type Probe struct {
	Name string
	Read func() (float64, error)
}

// Recording is a table that grows as its model runs. Reset empties it.
type Recording struct {
	*Sampler
	Table *table.Table
}

// Record keeps the time, as column t, and each probe's reading, at the moments that Sample describes.
func (m *Model) Record(interval float64, probes ...Probe) (*Recording, error) {
	return m.record(probes, func(take func() error) (*Sampler, error) { return m.Sample(interval, take) })
}

// RecordSteps is Record at the end of each of the integrator's steps. With no probes it keeps their lengths, as column step.
func (m *Model) RecordSteps(probes ...Probe) (recording *Recording, err error) {
	sample := func(take func() error) (*Sampler, error) { return m.SampleSteps(take), nil }
	if len(probes) > 0 {
		return m.record(probes, sample)
	}
	length := func() (float64, error) {
		if !recording.begun {
			return blank.Value(), nil
		}
		return m.Time() - recording.latest, nil
	}
	recording, err = m.record([]Probe{{Name: "step", Read: length}}, sample)
	if err == nil {
		recording.Table.Columns[1].IsStepSize = true
	}
	return recording, err
}

func (m *Model) record(probes []Probe, sample func(take func() error) (*Sampler, error)) (*Recording, error) {
	log := &table.Table{Columns: []table.Column{{Name: "t"}}}
	taken := map[string]bool{}
	for _, probe := range probes {
		if probe.Name == "t" {
			return nil, errors.New("a recording has the time as column t already; leave it out, or give this column another name")
		}
		if taken[probe.Name] {
			return nil, fmt.Errorf("a recording cannot have two columns named %q", probe.Name)
		}
		taken[probe.Name] = true
		log.Columns = append(log.Columns, table.Column{Name: probe.Name})
	}
	// The row is read whole before any of it is kept, so that an error leaves the columns the same length.
	row := make([]float64, len(log.Columns))
	sampler, err := sample(func() (err error) {
		row[0] = m.Time()
		for i, probe := range probes {
			row[i+1], err = probe.Read()
			if err != nil {
				return err
			}
		}
		for i, value := range row {
			growColumn(&log.Columns[i].Numbers)
			log.Columns[i].Numbers = append(log.Columns[i].Numbers, value)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sampler.columns = log.Columns
	log.Detach = sampler.Remove
	return &Recording{sampler, log}, nil
}

// emptyRecordings drops the rows of each recording, unless that was removed for good.
func (m *Model) emptyRecordings() {
	for _, sampler := range m.samplers.Restorable() {
		for i := range sampler.columns {
			sampler.columns[i].Numbers = nil
		}
	}
}

// Recorded yields the columns of each recording, with the time first. They must not be changed.
func (m *Model) Recorded() iter.Seq[[]table.Column] {
	return func(yield func([]table.Column) bool) {
		for _, sampler := range m.samplers.Live() {
			if sampler.columns != nil && !yield(sampler.columns) {
				return
			}
		}
	}
}

// growColumn moves a full column to a larger array. Unlike append it does not write to the spare room, which so takes up
// no memory until it is used.
func growColumn(column *[]float64) {
	const leastCapacity, long = 16, 1 << 19
	rows := len(*column)
	if rows < cap(*column) {
		return
	}
	larger := make([]float64, rows, rows+rows/4+leastCapacity)
	copy(larger, *column)
	*column = larger
	if rows >= long {
		// The columns fill up together, and none fits where another was, so the recording would be held twice over.
		debug.FreeOSMemory()
	}
}
