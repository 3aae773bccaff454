package world

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// misuseWarnings warns, once each, of edits that are allowed but seldom meant.
type misuseWarnings struct {
	doubleMove
	warnedOfZ bool
}

// flatten is inPlane for a value that the user has given.
func (m *misuseWarnings) flatten(w *World, name string, v vec.Vec3) vec.Vec3 {
	if w.flat && v.Z != 0 && !m.warnedOfZ {
		m.warnedOfZ = true
		w.model.Log.Warn(fmt.Sprintf("%s = %v has a z, which a world with dims = 2 drops: it lies in the x-y plane, with y up", name, v))
	}
	return w.inPlane(v)
}

// doubleMove watches for a script that adds vel·dt to a position in each frame, as VPython needs, after which the world moves it again.
type doubleMove struct {
	body     *Body
	frame    int
	interval float64 // the displacement over the velocity
	frames   int     // in a row
	warned   bool
}

// noteMove is told that the user moves a body.
func (d *doubleMove) noteMove(b *Body, to vec.Vec3) {
	const (
		alike          = 0.1  // leaves room for ½a·dt², or the velocity of a moment ago
		shortest       = 0.05 // of a frame
		framesToBeSure = 3
	)
	w := b.world
	if since := w.Frames() - d.frame; d.warned || d.body != nil && (since == 0 || since == 1 && b != d.body) {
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
			"set only vel, or apply a force, and leave pos to the world", b, interval))
	}
}
