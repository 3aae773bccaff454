package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/table"
)

// frequencyGrid is the frequencies k/period, for k below count.
type frequencyGrid struct {
	count        int
	period       float64
	oversampling int  // frequencies in the width of a peak, which is 1/span
	even         bool // the samples are evenly spaced, and none is missing
}

// chooseFrequencies goes up to half the sampling rate, for times in rising order.
func chooseFrequencies(t []float64) (frequencyGrid, error) {
	span := t[len(t)-1] - t[0]
	if span == 0 {
		return frequencyGrid{}, fmt.Errorf("every t is %g; it needs two different times", t[0])
	}
	gaps := samplingGaps(t)
	interval, regular := samplingInterval(gaps)
	slots := math.Floor(span/interval+1e-3) + 1

	// Nearly complete samples keep the frequencies of complete ones. Gaps raise side peaks almost as high as the true
	// one, which could lose to them by falling between two frequencies.
	const nearlyComplete, coarsest, finest, ampleCount = 0.75, 4, 16, 1 << 20
	oversampling := 1.0
	if !regular || float64(len(gaps)+1) < nearlyComplete*slots {
		oversampling = min(max(math.Floor(2*ampleCount/slots), coarsest), finest)
	}
	count := math.Floor(oversampling*slots/2) + 1
	const maxCount, maxPerSample = 2e7, 25
	if !(count <= max(maxCount, maxPerSample*float64(len(t)))) {
		after := floats.MaxIdx(differences(t))
		return frequencyGrid{}, fmt.Errorf("samples %.3g apart over a span of %.3g would need %.3g frequencies; "+
			"take the spectrum on one side of the gap from t = %g to %g", interval, span, count, t[after], t[after+1])
	}
	const evenEnough = 1e-6 // of an interval
	even := slots == float64(len(t)) && oversampling == 1 &&
		floats.Distance(t, table.Linspace(t[0], t[0]+(slots-1)*interval, len(t)), math.Inf(1)) <= evenEnough*interval
	return frequencyGrid{int(count), oversampling * slots * interval, int(oversampling), even}, nil
}

func differences(t []float64) []float64 {
	return floats.SubTo(make([]float64, len(t)-1), t[1:], t[:len(t)-1])
}

// samplingGaps is the gaps between distinct times, shortest first. A few samples in a very brief burst count as one
// time: their rate would add only copies of the spectrum, too much alike to tell the true one.
func samplingGaps(t []float64) []float64 {
	const (
		fewSamples  = 20   // in a burst
		fewBursts   = 4    // make no record by themselves
		muchShorter = 20   // a gap within a burst, than one between bursts
		brief       = 0.03 // of the span, for all the bursts together
	)
	gaps := slices.DeleteFunc(differences(t), func(gap float64) bool { return gap == 0 })
	slices.Sort(gaps)
	long := gaps[len(gaps)-1-len(gaps)/fewSamples]
	inBursts, _ := slices.BinarySearch(gaps, long/muchShorter)
	if inBursts < len(gaps)-fewBursts && floats.Sum(gaps[:inBursts]) < brief*floats.Sum(gaps) {
		return gaps[inBursts:]
	}
	return gaps
}

// samplingInterval is the usual gap, if most are the same or the same but for jitter. Irregular samples can show
// frequencies well above half their mean rate, so for them it is the lowest decile.
func samplingInterval(gaps []float64) (interval float64, regular bool) {
	const most = 0.75
	median := gaps[len(gaps)/2]
	for _, tolerance := range []float64{1e-3, 0.3} {
		from, _ := slices.BinarySearch(gaps, median*(1-tolerance))
		to, _ := slices.BinarySearch(gaps, median*(1+tolerance))
		if float64(to-from) > most*float64(len(gaps)) {
			return table.Mean(gaps[from:to]), true
		}
	}
	return min(gaps[len(gaps)/10], table.Mean(gaps)), false
}
