package lua

import (
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/stack"
)

// arguments says how the script wrote the running Go function's arguments, less any object before a colon.
func arguments(L *glua.LState) (caller frame, written []chunk.Operand) {
	if top := stack.Top(L); top != nil {
		caller = frame{top.Parent, L}
	}
	if site := caller.site(); site != nil && len(site.Operands) > 0 {
		written = site.Operands[1:]
	}
	return caller, written
}

func (f frame) isUnset(global string) bool {
	return f.Fn.Env.Metatable == glua.LNil && f.Fn.Env.RawGetString(global) == glua.LNil
}

// undefinedArgument names an argument of the running Go function that is an unset global, if there is one.
func (h *Host) undefinedArgument(L *glua.LState) string {
	caller, written := arguments(L)
	for _, argument := range written {
		if argument.Kind == "global" && caller.isUnset(argument.Name) {
			return fmt.Sprintf("; global '%s' is nil%s", argument.Name, h.didYouMean(caller, argument))
		}
	}
	return ""
}

// RefuseUnset raises an error if an argument of the running Go function, or a field written in its braces, is an unset
// global. In { integrator = euler } that would pass for an option left out. The position counts from 0, after the
// object if the function is a method.
func (h *Host) RefuseUnset(L *glua.LState, function, parameter string, position int, isMethod bool) {
	caller, written := arguments(L)
	if isMethod && caller.site().Operand(0).Kind != "method" {
		position++
	}
	if position >= len(written) {
		return
	}
	refuse := func(subject, global string) {
		if !caller.isUnset(global) {
			return
		}
		if subject == "" {
			subject = "an item of a list"
		}
		e := h.errorAt(L, fmt.Sprintf("%s: %s is given as global '%s', which is nil%s",
			function, subject, global, h.didYouMean(caller, chunk.Operand{Kind: "global", Name: global})))
		e.Hint = fmt.Sprintf("give %s a value first; if it is meant as text, put it in quotes: %q", global, global)
		h.throw(L, e)
	}
	if argument := written[position]; argument.Kind == "global" {
		refuse(parameter, argument.Name)
	}
	for _, field := range written[position].Globals {
		refuse(field.Key, field.Global)
	}
}

// foreignTruth is the helper chunk.Truth.
func (h *Host) foreignTruth(L *glua.LState) int {
	if name := L.CheckString(1); L.Get(2) == glua.LNil {
		h.throw(L, h.errorAt(L, fmt.Sprintf("global '%s' is nil; Lua writes %s, in lower case", name, strings.ToLower(name))))
	}
	return 1
}

// WantsNothing reports whether the caller of the running Go function drops its results.
func WantsNothing(L *glua.LState) bool { return !stack.ResultsUsed(L) }
