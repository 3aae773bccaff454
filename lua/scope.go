package lua

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/vm"
)

// A Scope is the variables of a function that has stopped, at a breakpoint or with an error.
type Scope struct {
	File string
	Line int
	// Function is such as "function 'drag'".
	Function string
	// Names are those of its locals and upvalues, in the order of their declaration.
	Names []string

	variables map[string]*glua.Upvalue // nil for one that is in scope, but whose value is gone
	globals   map[string]bool          // that the function uses, which no local of the prompt may hide
	captured  []*glua.Upvalue          // those that point into a frame, and that no closure will close
	trace     trace
}

// Traceback lists the calls that led to the function.
func (s *Scope) Traceback() string { return s.trace.String() }

// Enter lets Eval and Lookup see a scope's variables, in front of the prompt's own, until leave is called.
func (h *Host) Enter(s *Scope) (leave func()) {
	outer := h.debugger.scope
	h.debugger.scope = s
	return func() { h.debugger.scope = outer }
}

// Entered is the scope that Eval sees, or nil.
func (h *Host) Entered() *Scope { return h.debugger.scope }

// AddsTo reports whether the scope has any variable that the host's prompt lacks without it.
func (s *Scope) AddsTo(h *Host) bool {
	return slices.ContainsFunc(s.Names, func(name string) bool { return s.variables[name] != h.locals[name] })
}

// scopeAt is the scope of the nearest function of a script. It must be detached before the function goes on.
func (h *Host) scopeAt(L *glua.LState) *Scope {
	s := &Scope{variables: map[string]*glua.Upvalue{}, trace: h.trace(L)}
	f := h.scriptFrame(L)
	if f.Frame == nil {
		return s
	}
	s.File, s.Line = f.Fn.Proto.SourceName, f.line()
	s.Function = functionTitle(f.Fn)
	enclosing := map[any]string{}
	for _, local := range slices.Backward(f.site().Locals()) {
		switch index := slices.Index(f.Fn.Proto.DbgUpvalues, local.Name); {
		case local.Register < 0 && index >= 0:
			s.add(local.Name, f.Fn.Upvalues[index])
		case local.Kept && local.Register >= 0:
			s.add(local.Name, h.locals[local.Name])
		case local.Kept:
		case local.Register >= 0:
			s.add(local.Name, s.capture(f, local))
		default:
			s.variables[local.Name] = nil
			enclosing[local.Declaration] = local.Name
		}
	}
	// A local of an enclosing function, which this one does not use, is still there if that function has not returned.
	for caller := range h.frames(L) {
		if len(enclosing) == 0 {
			break
		}
		for _, local := range caller.site().Locals() {
			if name, isWanted := enclosing[local.Declaration]; isWanted && local.Register >= 0 {
				s.variables[name] = s.capture(caller, local)
				delete(enclosing, local.Declaration)
			}
		}
	}
	return s
}

func (s *Scope) add(name string, variable *glua.Upvalue) {
	s.variables[name] = variable
	if variable != nil {
		s.Names = append(s.Names, name)
	}
}

// capture is nil if compiled code may have left the register out of date.
func (s *Scope) capture(f frame, local chunk.Local) *glua.Upvalue {
	if !chunk.InfoOf(f.Fn).Source.Inspectable {
		return nil
	}
	variable, isNew := vm.Capture(f.thread, f.Frame, local.Register)
	if isNew {
		s.captured = append(s.captured, variable)
	}
	return variable
}

// detach gives the variables that lie in frames copies of their values.
func (s *Scope) detach() {
	for _, variable := range s.captured {
		variable.Close()
	}
}

func (s *Scope) unavailable(name string) *Error {
	return &Error{
		Message: fmt.Sprintf("the value of local '%s' was not kept, since %s does not use it", name, s.Function),
		Hint:    fmt.Sprintf("to keep it, use it in the function, as in: local _ = %s", name),
	}
}
