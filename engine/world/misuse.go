package world

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// misuseWarnings warns, once each, of edits that are allowed but seldom meant.
type misuseWarnings struct {
	doubleMove
	jumpingDrive
	warnedOfZ bool
}

// flatten is inPlane for a value that the user has given.
func (m *misuseWarnings) flatten(w *World, name string, v vec.Vec3) vec.Vec3 {
	if m.wouldFlatten(w, v) {
		m.warnedOfZ = true
		w.model.Log.Warn(fmt.Sprintf("%s = %v has a z, which a world with dims = 2 drops: it lies in the x-y plane, with y up", name, v))
	}
	return w.inPlane(v)
}

// wouldFlatten reports whether flatten would warn.
func (m *misuseWarnings) wouldFlatten(w *World, v vec.Vec3) bool {
	return w.flat && v.Z != 0 && !m.warnedOfZ
}

// jumpingDrive watches for a motion function that reads the model's time in place of its argument.
type jumpingDrive struct {
	jumper       *Body
	lastJump     int // the frame
	warnedOfJump bool
}

// noteDrive is told where a driven body was before its path was fitted again.
func (j *jumpingDrive) noteDrive(b *Body, before vec.Vec3) {
	w := b.world
	since := w.Frames() - j.lastJump
	if j.warnedOfJump || b.vel != (vec.Vec3{}) || w.Offset(before, b.pos).Len() <= touchTolerance*norm1(b.pos) || since == 0 {
		return
	}
	if since == 1 && b == j.jumper {
		j.warnedOfJump = true
		w.model.Log.Warn(fmt.Sprintf("the motion function of %v gives a new place in each frame but none within one, so the body jumps "+
			"with no velocity and pushes nothing; use the function's own argument for the time, as in function(t) return vec(t, 0) end", b))
	}
	j.jumper, j.lastJump = b, w.Frames()
}

// doubleMove watches for a script that adds vel·dt to a position in each frame, as VPython needs, after which the world moves it again.
type doubleMove struct {
	body     *Body
	frame    int
	interval float64 // the displacement over the velocity
	frames   int     // in a row
	warned   bool
}

// framesToBeSure is how many in a row bring the warning.
const framesToBeSure = 3

// suspects reports whether the next move of a body may bring the warning.
func (d *doubleMove) suspects(b *Body) bool { return b == d.body && d.frames == framesToBeSure-1 }

// noteMove is told that the user moves a body.
func (d *doubleMove) noteMove(b *Body, to vec.Vec3) {
	const (
		alike    = 0.1  // leaves room for ½a·dt², or the velocity of a moment ago
		shortest = 0.05 // of a frame
	)
	w := b.world
	if since := w.Frames() - d.frame; d.warned || w.Integrator().IsNone || d.body != nil && (since == 0 || since == 1 && b != d.body) {
		return
	}
	pos, vel := b.Motion()
	step := to.Sub(pos)
	for axis := range 3 {
		if step.At(axis) == 0 { // it may be set one component at a time
			vel = vel.With(axis, 0)
		}
	}
	interval := step.Dot(vel) / vel.Len2()
	if !(interval >= shortest*w.DT()) || step.AddScaled(-interval, vel).Len() > alike*step.Len() {
		return
	}
	if b != d.body || w.Frames() != d.frame+1 || math.Abs(interval-d.interval) > alike*interval {
		d.frames = 0
	}
	d.body = b
	d.frame = w.Frames()
	d.interval = interval
	d.frames++
	if d.frames == framesToBeSure {
		d.warned = true
		w.model.Log.Warn(fmt.Sprintf("the script moves %v by vel × %.3g in each frame, and the world then moves it by its vel again; "+
			`give the world integrator = "none" to write the loop yourself, or set only vel and leave pos to the world`, b, interval))
	}
}
