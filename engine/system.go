package engine

import (
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/integrate"
)

// System is the state of one kind of model. It is also a Flow or a Discrete.
type System interface {
	// Rewinder's Mark is called before the first frame of a run. Rewind is called by Reset.
	Rewinder
}

// Discrete is a system that has no state between frames.
type Discrete interface {
	System
	// Advance makes the next state, or fails and changes nothing.
	Advance() error
}

// Flow is a system that moves continuously. The model crosses a frame in spans, over each of which the motion
// is smooth, and looks into them for events. Times are offsets from the start of the frame, which keeps them
// precise however late the frame is.
type Flow interface {
	System
	// Accepts says why the system cannot use a method, or nil.
	Accepts(*integrate.Method) error
	// Plan works out the motion from the present offset on, unless it has a plan that nothing has disturbed.
	// On an error the state stays as it was.
	Plan(frame Frame, now float64) (Span, error)
	// Seek makes the state read as at an offset within the span. It leaves the plan alone.
	Seek(offset float64) error
	// FinishSpan goes to the end of the span and does what happens there: an impact, or the end of a step.
	FinishSpan() error
	// Guard runs a callback at the offset last sought. If that changes the state or the law of motion,
	// even through a variable that only the user's functions see, the next Plan starts again from there.
	Guard(callback func() error) error
	// Halt keeps the state last sought, and drops the rest of the plan if there is one.
	Halt() error
}

// Storable is a System that a checkpoint can hold.
type Storable interface {
	Stored
	// Kind names the kind of model, such as "a world".
	Kind() string
	// Outline describes what stays the same throughout a run.
	Outline(*Outline)
	// DescribeStart adds the settings and the state with which the open run began.
	DescribeStart(*checkpoint.Start)
}

// Extensible is a System that can gain parts in the middle of a run.
type Extensible interface {
	// MarkAdded notes the starting state of what was added from outside since the last frame.
	MarkAdded()
}

// EventSource is a System with events of its own, such as collisions.
type EventSource interface {
	// HasListeners reports whether any callback waits for one.
	HasListeners() bool
}

// ChangeDetector is a Flow that can tell whether a callback changed anything. Without it, a watcher that only counts
// the bounces of a ball coming to rest could be reported as failing to bounce it.
type ChangeDetector interface {
	// ChangedByCallback reports whether the callback of the last Guard changed the state or the law of motion.
	ChangedByCallback() bool
}

// Extrapolator is a Flow that can show where its state is heading, which the curve of a first-order step does not.
type Extrapolator interface {
	// Extrapolate calls look with the state moved along its present rate for a time h, and puts it back.
	Extrapolate(h float64, look func() error) error
}

// ConstraintNoiser is a System that holds things still by forces that cancel, which leaves round-off of either sign.
type ConstraintNoiser interface {
	// HasConstraintNoise reports whether it is doing so now.
	HasConstraintNoise() bool
}

// Stochastic is a Flow that Wiener processes may drive. Their paths are too rough to search for a crossing,
// so its Seek shows a straight line through each step, and only timers and samples see the path itself.
type Stochastic interface {
	// HasNoise reports whether any drives it.
	HasNoise() bool
	// SeekPath makes the state read as on the path, at the offset last sought.
	SeekPath()
}

// Thermal is a System that a heat bath may kick at random. The kicks belong to its steps, so no two step lengths share them.
type Thermal interface {
	// HasHeatBath reports whether one above zero temperature does.
	HasHeatBath() bool
}

// StepLimited is a Flow whose steps may be too long to be stable.
type StepLimited interface {
	// StableStep is the longest step at which a method is stable near the present state. It changes nothing.
	StableStep(*integrate.Method) (float64, error)
}

// Diagnoser is a Flow that can look into a BlowUp, in the last good state.
type Diagnoser interface {
	// Diagnose rewords the error if it finds the cause. It changes nothing else.
	Diagnose(*BlowUp)
}

// Frame is an interval of time by which a model advances.
type Frame struct{ Start, Length float64 }

// Span is a stretch of smooth motion.
type Span struct {
	End  float64 // offset
	Step float64 // the length of the integrator's step that it is part of
	// StepEnd, if not 0, is the offset up to which Seek can show the motion as it would be if nothing happened at End.
	// A system that gives it must call PartChanged and ForgetForecasts.
	StepEnd float64
}
