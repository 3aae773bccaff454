package vm

import (
	"context"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/yield"
	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/stack"
)

// Interpreter replaces the library's main loop with one that counts how often it reaches each function and loop.
type Interpreter struct {
	// Enter, if not nil, is called at each hot entry. It may run the thread on, and then leaves it at an instruction to interpret.
	Enter func(L *glua.LState, profile *Profile)
	// Comparator, if not nil, compiles the function that a sort is given. A comparison that is not ok must be made by calling fn.
	Comparator func(fn *glua.LFunction) func(a, b glua.LValue) (isBefore, ok bool)
	// OnNestedCall, if not nil, is told of a function that Go code has called, such as a metamethod, before it starts.
	OnNestedCall func(L *glua.LState, call *stack.Frame)
	// Threshold is how many visits make an entry hot.
	Threshold uint16

	done        *<-chan struct{}
	libraryLoop func(*glua.LState, *stack.Frame)
}

// Profile is what is known of a function's use.
type Profile struct {
	// Countdown has, for each instruction, 0 if it is no entry, Hot, or more if it needs further visits.
	Countdown []uint16
	// Code is for Enter to keep.
	Code any
}

// Hot is the end of a countdown.
const Hot = 1

// NewInterpreter takes the place where the Done channel of its threads' contexts is kept.
func NewInterpreter(done *<-chan struct{}) *Interpreter { return &Interpreter{done: done} }

// Adopt sets a thread's context, and makes it use this loop.
func (i *Interpreter) Adopt(L *glua.LState, ctx context.Context) { //nolint:revive // The thread is the subject.
	L.SetContext(ctx)
	i.libraryLoop = stateOf(L).mainLoop
	stateOf(L).mainLoop = i.run
}

// ProfileOf is nil for a function that is never compiled.
func (i *Interpreter) ProfileOf(proto *glua.FunctionProto) *Profile {
	info := chunk.InfoOfProto(proto)
	if info == nil || i.Enter == nil {
		return nil
	}
	profile, _ := info.Profile.(*Profile)
	if profile == nil {
		profile = i.newProfile(proto.Code)
		info.Profile = profile
	}
	return profile
}

// newProfile makes an entry of the function's start, and of each loop's head.
func (i *Interpreter) newProfile(code []uint32) *Profile {
	countdown := make([]uint16, len(code))
	countdown[0] = Hot + i.Threshold
	for _, loop := range chunk.Loops(code) {
		countdown[loop.Head] = Hot + i.Threshold
	}
	return &Profile{Countdown: countdown}
}

func (i *Interpreter) run(L *glua.LState, base *stack.Frame) {
	s := stateOf(L)
	if i.OnNestedCall != nil && s.currentFrame != nil {
		i.OnNestedCall(L, s.currentFrame)
	}
	if s.currentFrame == nil || s.currentFrame.Fn.IsG {
		i.libraryLoop(L, base)
		return
	}
	var running *glua.FunctionProto
	var profile *Profile
	for {
		frame := s.currentFrame
		if frame.Fn.Proto != running {
			running = frame.Fn.Proto
			profile = i.ProfileOf(running)
		}
		if profile != nil {
			if countdown := &profile.Countdown[frame.Pc]; *countdown > Hot {
				*countdown--
			} else if *countdown == Hot {
				i.Enter(L, profile)
				frame = s.currentFrame
			}
		}
		word := frame.Fn.Proto.Code[frame.Pc]
		frame.Pc++
		yield.Step()
		select {
		case <-*i.done:
			L.RaiseError("%s", L.Context().Err())
		default:
		}
		if handlers[chunk.Instruction(word).Op()](L, word, base) == 1 {
			return
		}
	}
}

// Finish interprets a thread until one of its frames has returned.
func (i *Interpreter) Finish(L *glua.LState, frame *stack.Frame) { i.run(L, frame) }

// CurrentFrame is that of the running function.
func CurrentFrame(L *glua.LState) *stack.Frame { return stateOf(L).currentFrame }

// Registers gives the running function a number of registers, and returns them. The slice is good until the stack grows.
func Registers(L *glua.LState, count int) []glua.LValue {
	s := stateOf(L)
	base := s.currentFrame.LocalBase
	if base+count > len(s.reg.array) {
		L.SetTop(count)
	}
	s.reg.top = base + count
	return s.reg.array[base:s.reg.top]
}

// CallsLeft is how many more calls the thread surely has room for.
func CallsLeft(L *glua.LState) int {
	frame := stateOf(L).currentFrame
	return min(L.Options.CallStackSize-frame.Idx, (L.Options.RegistryMaxSize-frame.LocalBase)/chunk.FirstConstant) - 2
}

// Call starts a call of the Lua function in a register, with no arguments, as the instruction op would.
// A negative number of results means all of them.
func Call(L *glua.LState, op, register, results int) {
	original[op](L, chunk.Encode(op, register, 1, results+1), nil)
}
