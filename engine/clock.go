package engine

import "github.com/simsh/simsh/engine/internal/numeric"

// clock tells the time as origin + count·dt, so that round-off does not add up.
type clock struct {
	origin, dt float64
	count      int
	frames     int

	frame      Frame
	end        float64 // what the time will read after the frame
	fullLength bool    // the frame is dt long
	offset     float64 // within the frame
	now        float64
}

// nominal is the time between frames. It differs from now by the round-off of a run's end, if at all.
func (c *clock) nominal() float64 { return c.origin + float64(c.count)*c.dt }

// timeTolerance is how far apart two times near t may be and still be meant as one: a few roundings of t itself,
// or a share of a step too small to have been asked for.
func timeTolerance(t, step float64) float64 {
	const roundings, shareOfStep = 4 * 0x1p-52, 1e-11
	return numeric.MaxAbs(roundings*t, shareOfStep*step)
}

// tolerance is the timeTolerance of a frame.
func (c *clock) tolerance(t float64) float64 { return timeTolerance(t, c.dt) }

// reached reports whether a time, which may be infinite, has come.
func (c *clock) reached(t float64) bool { return t <= c.now+c.tolerance(c.now) }

// planFrame sets out the next frame: dt long, or shorter if the deadline comes first.
func (c *clock) planFrame(dt, deadline float64) {
	if dt != c.dt {
		c.origin = c.now
		c.count = 0
		c.dt = dt
	}
	c.frame = Frame{c.nominal(), dt}
	c.offset = 0
	c.fullLength = true
	c.end = c.origin + float64(c.count+1)*dt
	switch over := c.end - deadline; {
	case over > c.tolerance(c.end):
		c.frame.Length = deadline - c.frame.Start
		c.end = deadline
		c.fullLength = false
	case over >= -c.tolerance(c.end):
		c.end = deadline
	}
}

// seek moves within the frame.
func (c *clock) seek(offset float64) {
	switch {
	case offset >= c.frame.Length:
		c.now = c.end
	case offset != c.offset:
		c.now = c.frame.Start + offset
	}
	c.offset = offset
}

// close ends the frame at the present offset.
func (c *clock) close() {
	switch {
	case c.offset == 0:
		return
	case c.fullLength && c.frame.Length-c.offset <= c.tolerance(c.now):
		c.count++
	default:
		c.origin, c.count = c.now, 0
	}
	c.frames++
	c.offset = 0
}
