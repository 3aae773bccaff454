package picture

import (
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/plots/web"
)

const maxCharts = 12

// series is a quantity that the page charts against time.
type series struct {
	name          string
	times, values []float64
}

// charter is an adapter that has series to show when the script records nothing. Each ends with the present.
type charter interface{ series() []series }

// series are the recorded columns, or else the adapter's own.
func (r *Renderer) series() []series {
	if recorded := r.recordedSeries(); recorded != nil {
		return recorded
	}
	return r.ownSeries()
}

func (r *Renderer) recordedSeries() (all []series) {
	for columns := range r.model.Recorded() {
		for _, column := range columns[1:min(len(columns), 1+maxCharts-len(all))] {
			all = append(all, series{column.Name, columns[0].Numbers, column.Numbers})
		}
	}
	return all
}

func (r *Renderer) ownSeries() (all []series) {
	if own, ok := r.adapter.(charter); ok {
		all = own.series()
	}
	return all[:min(len(all), maxCharts)]
}

func (r *Renderer) chart(s series) web.Chart {
	label := "t"
	if r.model.IsDiscrete() && r.model.DT() == 1 {
		label = "frame"
	} else if r.seconds {
		label = "t (s)"
	}
	return web.NewChart(s.name, label, s.times, s.values)
}

// Recordings are a model's, as they now stand.
func Recordings(m *engine.Model) (all []web.Recording) {
	for columns := range m.Recorded() {
		t := &table.Table{Columns: slices.Clone(columns)} // Rows are only ever added, so the values can be shared.
		all = append(all, web.Recording{Columns: t.Names(), WriteCSV: t.WriteCSV})
	}
	return all
}
