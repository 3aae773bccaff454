package picture

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/plots/web"
)

// maxReplayedNumbers keeps the recordings in a replay to some 10 MB.
const maxReplayedNumbers = 1_000_000

// WriteReplay writes a page that plays the run again, with its charts and recordings. printed gives the output since it was last called.
func (a *Animation) WriteReplay(file io.Writer, printed func() string) (int, error) {
	replay, err := web.NewReplay(file, a.Rate)
	if err != nil {
		return 0, err
	}
	// Each frame waits for the next, because the last carries the charts.
	var pending *web.Frame
	charts := replayCharts{renderer: a.Renderer}
	count, err := a.sampleRun(1, func() (err error) {
		mode := firstReplayFrame
		if pending != nil {
			mode = laterReplayFrame
			if err := replay.Add(pending); err != nil {
				return err
			}
		}
		pending, err = a.Renderer.frame(a.Interval, mode)
		pending.Printed = web.PlainOutput(printed())
		charts.sample()
		return err
	})
	if err != nil {
		return 0, err
	}
	pending.Printed += web.PlainOutput(printed())
	pending.Charts = charts.finish()
	pending.Recordings, err = a.replayedRecordings()
	if err != nil {
		return 0, err
	}
	if err := replay.Add(pending); err != nil {
		return 0, err
	}
	return count, replay.Close()
}

func (a *Animation) replayedRecordings() ([]web.Recording, error) {
	numbers := 0
	for columns := range a.Renderer.model.Recorded() {
		numbers += len(columns) * columns[0].Len()
	}
	if numbers > maxReplayedNumbers {
		a.Warn("%s has charts but no CSV to download, because the recordings hold %d numbers and the most is %d; "+
			"record less often, with every", a.Path, numbers, maxReplayedNumbers)
		return nil, nil
	}
	recordings := Recordings(a.Renderer.model)
	for i, recording := range recordings {
		var text strings.Builder
		if err := recording.WriteCSV(&text); err != nil {
			return nil, err
		}
		recordings[i].CSV = text.String()
	}
	return recordings, nil
}

// replayCharts makes charts that have a reading for each of a replay's frames.
type replayCharts struct {
	renderer *Renderer
	times    []float64
	// own has the adapter's series at those times, since it keeps only their recent part.
	own []series
}

func (c *replayCharts) sample() {
	now := c.renderer.model.Time()
	c.times = append(c.times, now)
	if c.renderer.recordedSeries() != nil {
		return
	}
	for i, s := range c.renderer.ownSeries() {
		if i == len(c.own) {
			c.own = append(c.own, series{name: s.name})
		}
		c.own[i].times = append(c.own[i].times, now)
		c.own[i].values = append(c.own[i].values, s.values[len(s.values)-1])
	}
}

func (c *replayCharts) finish() (charts []web.Chart) {
	for _, s := range c.renderer.recordedSeries() {
		charts = append(charts, c.chart(s, s))
	}
	if charts != nil {
		return charts
	}
	recent := c.renderer.ownSeries()
	for i, sampled := range c.own {
		line := sampled
		if i < len(recent) && recent[i].times[0] <= sampled.times[0] {
			line = recent[i] // It is whole, and has every step.
		}
		charts = append(charts, c.chart(line, sampled))
	}
	return charts
}

func (c *replayCharts) chart(line, read series) web.Chart {
	chart := c.renderer.chart(line)
	for _, t := range c.times {
		chart.Readings = append(chart.Readings, read.latest(t)...)
	}
	return chart
}

// latest is the time and the value of the last row at or before t, or NaNs if there is none.
func (s series) latest(t float64) []float64 {
	const roundOff = 1e-12
	after, _ := slices.BinarySearch(s.times, math.Nextafter(t+roundOff*math.Abs(t), math.Inf(1)))
	if after == 0 {
		return []float64{math.NaN(), math.NaN()}
	}
	return []float64{s.times[after-1], s.values[after-1]}
}
