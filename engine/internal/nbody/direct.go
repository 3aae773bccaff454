package nbody

import "github.com/simsh/simsh/engine/internal/parallel"

// The points are cut into about so many runs, each long enough to be worth a thread and short enough for the cache.
const (
	runs                    = 16
	shortestRun, longestRun = 96, 384
)

// Direct sums over every pair once. Its zero value is ready for use.
//
// Runs a and b meet in round (a + b) mod runs. No run is in two meetings of one round, so those can be held at once,
// and each point gets its terms in an order that depends only on the number of points.
type Direct struct {
	kernel kernel
	cloud  *Cloud

	length, runs int
	round        int
}

// Sum fills in the cloud's results.
func (d *Direct) Sum(crew parallel.Pool, c *Cloud, law Law, want Quantity) error {
	c.zero(want)
	d.kernel.set(law, want)
	d.cloud = c
	d.length = min(max(lanes*parallel.Blocks(c.Len(), lanes*runs), shortestRun), longestRun)
	d.runs = parallel.Blocks(c.Len(), d.length)
	if d.runs == 1 {
		d.kernel.among(c, 0, c.Len())
		return nil
	}
	for d.round = 0; d.round < d.runs; d.round++ {
		if err := crew.Interrupted(); err != nil {
			return err
		}
		crew.ParallelFor(d.runs, d)
	}
	return nil
}

// Do implements parallel.Task. A meeting is held by the later of its runs.
func (d *Direct) Do(_, run int) {
	c := d.cloud
	k := d.kernel
	other := (d.round - run + d.runs) % d.runs
	first, end := parallel.Span(run, c.Len(), d.length)
	if other == run {
		k.among(c, first, end)
	}
	for i := first; other < run && i < end; i++ {
		k.meet(c, i, c, other*d.length, (other+1)*d.length, true)
	}
}
