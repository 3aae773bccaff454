package lua

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/stack"
)

// A frame is a call in progress on some thread.
type frame struct {
	*stack.Frame
	thread *glua.LState
}

// frames lists the calls that led to L, innermost first, through the threads that wait for it.
func (h *Host) frames(L *glua.LState) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		walk := func(thread *glua.LState) bool {
			for f := stack.Top(thread); f != nil; f = f.Parent {
				ours := f.Fn.IsG && f.Parent == nil || !f.Fn.IsG && f.Fn.Proto.SourceName == glueName
				if !ours && !yield(frame{f, thread}) {
					return false
				}
			}
			return true
		}
		if !walk(L) {
			return
		}
		for _, thread := range slices.Backward(h.running[h.debugger.hidden:]) {
			if thread != L && !walk(thread) {
				return
			}
		}
	}
}

// scriptFrame is the nearest frame of a script; its Frame is nil if there is none.
func (h *Host) scriptFrame(L *glua.LState) frame {
	for f := range h.frames(L) {
		if !f.Fn.IsG {
			return f
		}
	}
	return frame{}
}

func (f frame) line() int { return f.Fn.Proto.DbgSourcePositions[f.Current()] }

func instruction(f *stack.Frame) chunk.Instruction {
	return chunk.Instruction(f.Fn.Proto.Code[f.Current()])
}

// site is nil if nothing is known of the running instruction.
func (f frame) site() *chunk.Site {
	if f.Frame != nil {
		if info := chunk.InfoOf(f.Fn); info != nil {
			return info.Sites[f.Current()]
		}
	}
	return nil
}

// Where is "file:line" of the nearest script frame, or "" if there is none.
func (h *Host) Where(L *glua.LState) string {
	if f := h.scriptFrame(L); f.Frame != nil {
		return fmt.Sprintf("%s:%d", f.Fn.Proto.SourceName, f.line())
	}
	return ""
}

// A trace lists the script's calls, innermost first. The middle of a long one is left out.
type trace struct {
	calls   []tracedCall
	skipped int
}

type tracedCall struct {
	fn   *glua.LFunction
	line int
}

const innerCalls, outerCalls = 8, 4

func (h *Host) trace(L *glua.LState) (t trace) {
	for f := range h.frames(L) {
		if f.Fn.IsG {
			continue
		}
		if len(t.calls) == innerCalls+outerCalls {
			t.calls = slices.Delete(t.calls, innerCalls, innerCalls+1)
			t.skipped++
		}
		t.calls = append(t.calls, tracedCall{f.Fn, f.line()})
	}
	return t
}

func (t trace) String() string {
	var text strings.Builder
	text.WriteString("stack traceback:")
	for i, call := range t.calls {
		if i == innerCalls && t.skipped > 0 {
			fmt.Fprintf(&text, "\n  ... %d more ...", t.skipped)
		}
		fmt.Fprintf(&text, "\n  %s:%d: in %s", call.fn.Proto.SourceName, call.line, functionTitle(call.fn))
	}
	return text.String()
}

func functionTitle(fn *glua.LFunction) string {
	switch info := chunk.InfoOf(fn); {
	case info != nil && info.Main:
		return "main chunk"
	case info != nil && info.Name != "":
		return "function '" + info.Name + "'"
	}
	return fmt.Sprintf("the function at line %d", fn.Proto.LineDefined)
}

// traceback is debug.traceback. An xpcall handler runs after the stack has
// unwound, so there it gives the trace of the error being handled.
func (h *Host) traceback(L *glua.LState) int {
	var t trace
	if thread, ok := L.Get(1).(*glua.LState); ok {
		L.Remove(1)
		if co, ok := thread.Context().(*coroutine); ok && co.failure != nil {
			t = co.failure.trace
		} else {
			t = h.trace(thread)
		}
	} else if h.handling != nil {
		t = h.handling.trace
	} else {
		t = h.trace(L)
	}
	if message, ok := library.AsText(L.Get(1)); ok {
		return library.Return(L, glua.LString(message+"\n"+t.String()))
	}
	if L.Get(1) != glua.LNil {
		return library.Return(L, L.Get(1))
	}
	return library.Return(L, glua.LString(t.String()))
}

// withSource makes debug.getinfo name the file in the standard way.
func withSource(getInfo glua.LGFunction) glua.LGFunction {
	return func(L *glua.LState) int {
		results := getInfo(L)
		if info := L.ToTable(-1); info != nil {
			name := glua.LVAsString(info.RawGetString("source"))
			info.RawSetString("short_src", glua.LString(name))
			info.RawSetString("source", glua.LString("@"+name))
		}
		return results
	}
}
