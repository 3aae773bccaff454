package world

import (
	"unsafe"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
)

// This file is for compiled scripts, which can neither be called back nor say at what line they are.

// MotionOffsets says where in memory a body's motion is, for machine code.
// Pos and Vel are what the methods give if the body is alive, and in its world Evaluating is nil and Stepping is 0.
type MotionOffsets struct {
	Pos, Vel, World      uintptr // in a Body
	Presence             uintptr // a byte in a Body
	Alive                byte    // its value if the body is
	Evaluating, Stepping uintptr // a pointer and a byte in a World
}

// Offsets is those of this build.
func Offsets() MotionOffsets {
	var b Body
	var w *World
	presence, alive := engine.PresenceByte()
	return MotionOffsets{
		Pos: unsafe.Offsetof(b.pos), Vel: unsafe.Offsetof(b.vel), World: unsafe.Offsetof(b.world),
		Presence: unsafe.Offsetof(b.Handle) + presence, Alive: alive,
		Evaluating: unsafe.Offsetof(w.evaluating), Stepping: unsafe.Offsetof(w.step) + unsafe.Offsetof(w.step.phase),
	}
}

// TryAddBody is AddBody if that surely gives no error or warning, and calls no function of the user's. Otherwise it does nothing, and gives nil.
func (w *World) TryAddBody(def *BodyDef) *Body {
	if !w.editsQuietly() || w.mayAskForPotential() || w.misuse.wouldFlatten(w, def.Pos) || w.misuse.wouldFlatten(w, def.Vel) || def.Motion != nil {
		return nil
	}
	b, _ := w.AddBody(*def)
	return b
}

// TrySetPos is SetPos on the terms of TryAddBody, and reports whether it was done.
func (b *Body) TrySetPos(pos vec.Vec3) bool {
	return b.takesQuietly(pos) && !b.world.mayAskForPotential() && !b.world.misuse.suspects(b) && b.SetPos(pos) == nil
}

// TrySetVel is like TrySetPos.
func (b *Body) TrySetVel(vel vec.Vec3) bool { return b.takesQuietly(vel) && b.SetVel(vel) == nil }

func (b *Body) takesQuietly(v vec.Vec3) bool {
	w := b.world
	return w.editsQuietly() && b.Alive() && b.moves() && len(b.constraints()) == 0 && !w.misuse.wouldFlatten(w, v)
}

// editsQuietly reports whether an edit would be allowed, and would neither cut a step nor start the run.
func (w *World) editsQuietly() bool {
	return w.evaluating == nil && !w.step.active() && w.readOnly.reason == nil && !w.model.Watching() && (w.started || !w.model.InOtherCallback())
}

// mayAskForPotential reports whether the ledger might call a force's function when a body is placed.
func (w *World) mayAskForPotential() bool { return w.started && len(w.forces.Live()) > 0 }
