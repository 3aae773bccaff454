package web

import "math"

// chartBuckets is about the width of a chart in pixels.
const chartBuckets = 400

// Chart is one quantity against time.
type Chart struct {
	name, xLabel  string
	times, values []float64
	// Readings, in a replay, is a time and a value for each frame. The line is thinned, so it may lack them.
	Readings []float64
}

// NewChart copies a series. Of a long one it keeps the ends, and the least and greatest value of each stretch, so no spike is lost.
func NewChart(name, xLabel string, times, values []float64) Chart {
	c, count, latest := Chart{name: name, xLabel: xLabel}, min(len(times), len(values)), -1
	keep := func(rows ...int) {
		for _, i := range rows {
			if i > latest {
				c.times = append(c.times, times[i])
				c.values = append(c.values, values[i])
				latest = i
			}
		}
	}
	// Doubling keeps the stretches in place as the series grows, so the line does not shimmer.
	stretch := 1
	for count > stretch*2*chartBuckets {
		stretch *= 2
	}
	for start := 0; start < count; start += stretch {
		low, high := start, start
		for i := start; i < min(start+stretch, count); i++ {
			if values[i] < values[low] || math.IsNaN(values[low]) {
				low = i
			}
			if values[i] > values[high] || math.IsNaN(values[high]) {
				high = i
			}
		}
		keep(0, min(low, high), max(low, high))
	}
	keep(count - 1)
	return c
}

func (c Chart) pack(p *packer) object {
	return object{"name": c.name, "xLabel": c.xLabel, "x": block(p, c.times), "y": block(p, c.values), "readings": block(p, c.Readings)}
}
