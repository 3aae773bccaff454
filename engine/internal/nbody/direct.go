package nbody

import "github.com/simsh/simsh/engine/internal/parallel"

// The points are cut into about so many runs, each long enough to be worth a thread and short enough for the cache.
const (
	runs                    = 16
	shortestRun, longestRun = 96, 384
)

// Direct sums over every pair once. Its zero value is ready for use.
//
// Runs a and b interact in round (a + b) mod runs. No run is in two pairs of one round, so those can be summed in parallel,
// and each point gets its terms in an order that depends only on the number of points.
type Direct struct {
	kernel kernel
	cloud  *Cloud

	length, runs int
	round        int
}

// Sum fills in the cloud's results.
func (d *Direct) Sum(pool parallel.Pool, c *Cloud, law Law, want Quantity) error {
	c.zero(want)
	d.kernel.set(law, want)
	d.cloud = c
	d.length = min(max(lanes*parallel.Blocks(c.Len(), lanes*runs), shortestRun), longestRun)
	d.runs = parallel.Blocks(c.Len(), d.length)
	if d.runs == 1 {
		d.kernel.interactWithin(c, 0, c.Len())
		return nil
	}
	for d.round = 0; d.round < d.runs; d.round++ {
		if err := pool.Interrupted(); err != nil {
			return err
		}
		pool.ParallelFor(d.runs, d)
	}
	return nil
}

// Do implements parallel.Task. A pair of runs is summed by the block of the later one.
func (d *Direct) Do(_, run int) {
	c := d.cloud
	k := d.kernel
	other := (d.round - run + d.runs) % d.runs
	first, end := parallel.Span(run, c.Len(), d.length)
	if other == run {
		k.interactWithin(c, first, end)
	}
	for i := first; other < run && i < end; i++ {
		k.interact(c, i, c, other*d.length, (other+1)*d.length, true)
	}
}
