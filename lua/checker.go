package lua

import (
	"context"
	"maps"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/stack"
)

// Marking says which answer a check is to mark. The check's own folder is the host's ScriptDir.
type Marking struct {
	// Answer and Solution are folders. The check reads from Answer the files that Solution has.
	Answer, Solution string
	// Learn is set for the solution's run, which may use whatever it wants of the check, and reports that as [Findings].
	Learn bool
	// Permissions are those of the solution's Findings.
	Permissions map[string]bool
	// Substitutes gives the file to load in place of one that the answer lacks, such as "answer (1).lua" for "answer.lua".
	Substitutes map[string]string
}

// Findings are what a run shows of how the check and an answer fit together. All but Missed come from the solution's run.
type Findings struct {
	// Permissions name what the solution used of the check, such as a global. An answer may use the same and no more.
	Permissions map[string]bool
	// Files are those that the check read from the solution's folder.
	Files []string
	// Clashes are globals that both defined, so that the check may have judged its own in place of the answer's.
	Clashes []string
	// Missed are the names of settings that a student's answer did not get, though it may have been meant to.
	Missed []string
}

// A Checker runs a trusted script, the check, in the same state as an answer that is not trusted.
//
// The host's ordinary globals are the answer's, so whatever has a default environment is untrusted. The check has private globals,
// with copies of the libraries, and reads the answer's globals where it has none of that name. A function is the check's
// if those are its environment, and no script can get hold of them.
type Checker struct {
	host    *Host
	marking Marking
	found   Findings

	globals, answerGlobals *glua.LTable
	originals              map[glua.LValue]glua.LValue // the answer's library or function, by the check's copy
	replaceable            []libraryMember
	ownModules             *modules
	ownSources             map[*chunk.Source]bool
	moduleGlobals          map[string]bool // assigned by the Lua files that the check loads from its own folder
	random                 RandomState
	answerDisk             sandbox
	folder                 folder
}

// NewChecker sets up a sandboxed host for marking, after everything has been installed in it and before any script has run.
// The functions with the privileged names, such as "sim.check", can then ask [Checker.IsTrusted].
// Those with the random names draw from a stream of the check's own, when it calls them.
func NewChecker(h *Host, marking Marking, privileged, random []string) *Checker {
	c := &Checker{
		host: h, marking: marking, found: Findings{Permissions: map[string]bool{}},
		answerGlobals: h.main.G.Global, originals: map[glua.LValue]glua.LValue{},
		ownSources: map[*chunk.Source]bool{}, moduleGlobals: map[string]bool{},
	}
	h.noteBuiltins()
	c.confineFiles()
	c.copyLibraries()
	c.restrictAnswer()
	c.installLoaders()
	c.installRandom(random)
	for _, name := range slices.Concat(privileged, []string{"io.open", "io.lines"}) {
		c.override(name, func(L *glua.LState, original glua.LGFunction) int { return original(L) })
	}
	c.shareGlobals()
	h.interpreter.OnNestedCall = c.checkOperator
	return c
}

// Run is [Host.Run] for the check.
func (c *Checker) Run(ctx context.Context, name string, source []byte) error {
	script, err := c.host.compile(chunk.Decode(name, source), false)
	if err != nil {
		return err
	}
	c.trust(script)
	return c.host.Do(ctx, func(L *glua.LState) {
		for _, globals := range []*glua.LTable{c.globals, c.answerGlobals} {
			arg := L.NewTable()
			arg.RawSetInt(0, glua.LString(name))
			globals.RawSetString("arg", arg)
		}
		L.Push(script)
		L.Call(0, 0)
	})
}

// trust makes a chunk part of the check.
func (c *Checker) trust(fn *glua.LFunction) {
	fn.Env = c.globals
	source := chunk.InfoOf(fn).Source
	c.ownSources[source] = true
	if !c.marking.Learn {
		source.Text = "" // An error would quote it in the student's feedback.
	}
}

// IsTrusted reports whether the running function is the check's copy of a privileged one, and the check has called it.
// The caller alone would not do: an answer can return any function of its own library as an iterator, for the check to call.
func (c *Checker) IsTrusted() bool {
	for f := range c.host.frames(c.host.main) {
		return f.Fn.IsG && f.Fn.Env == c.globals && c.isRunning()
	}
	return false
}

// isRunning reports whether the innermost Lua function is the check's.
func (c *Checker) isRunning() bool {
	f := c.host.scriptFrame(c.host.main)
	return f.Frame != nil && f.Fn.Env == c.globals
}

// Permits reports whether the answer may use something of the check's, which it may if the solution did.
func (c *Checker) Permits(what string) bool {
	if c.marking.Learn {
		c.found.Permissions[what] = true
	}
	return c.marking.Learn || c.marking.Permissions[what]
}

// Findings reports what the run has shown. Call it after the check has ended.
func (c *Checker) Findings() Findings {
	found := c.found
	c.globals.ForEach(func(key, own glua.LValue) {
		name := key.String()
		isBoth := c.host.builtins[name] == nil && c.answerGlobals.RawGet(key) != glua.LNil
		if isBoth && (own.Type() == glua.LTFunction || c.moduleGlobals[name]) {
			found.Clashes = append(found.Clashes, name)
		}
	})
	slices.Sort(found.Clashes)
	return found
}

// shareGlobals lets the answer read those of the check's globals that the solution read. It gets copies of tables.
func (c *Checker) shareGlobals() {
	const prefix = "global "
	isGlobal := func(permission string) bool { return strings.HasPrefix(permission, prefix) }
	if !c.marking.Learn && !slices.ContainsFunc(slices.Collect(maps.Keys(c.marking.Permissions)), isGlobal) {
		return // Errors name a misspelt global only if the globals have no metatable.
	}
	copies := maps.Clone(c.originals)
	copies[c.answerGlobals] = c.answerGlobals
	c.answerGlobals.Metatable = c.host.fill(c.host.main.NewTable(), members{"__index": c.host.Function(func(L *glua.LState) int {
		value := c.globals.RawGet(L.Get(2))
		if value == glua.LNil || !c.Permits(prefix+L.Get(2).String()) {
			return 0
		}
		L.Push(c.deepCopy(value, copies))
		return 1
	})})
}

// deepCopy copies tables and their metatables, apart from the values that copies already has.
func (c *Checker) deepCopy(value glua.LValue, copies map[glua.LValue]glua.LValue) glua.LValue {
	if copied, found := copies[value]; found {
		return copied
	}
	table, isTable := value.(*glua.LTable)
	if !isTable {
		return value
	}
	copied := c.host.main.NewTable()
	copies[table] = copied
	eachPair(table, func(key, member glua.LValue) { copied.RawSet(key, c.deepCopy(member, copies)) })
	copied.Metatable = c.deepCopy(table.Metatable, copies)
	return copied
}

// checkOperator keeps the check from applying an operator to a table of the answer's, unless the solution had it do so on that line.
// Otherwise a table whose __sub gives 0 would pass math.abs(got - want) < 0.01.
func (c *Checker) checkOperator(L *glua.LState, call *stack.Frame) {
	caller, left, right := c.operation(L, call)
	if caller.Frame == nil || caller.Fn.IsG || caller.Fn.Env != c.globals || call.Fn.Env == c.globals {
		return
	}
	// The left operand's metamethod is the one that is called, and that of a vec or an array is sound.
	if left.Type() == glua.LTUserData || left.Type() != glua.LTTable && right.Type() != glua.LTTable {
		return
	}
	e := &Error{}
	e.place(caller.Fn, caller.line())
	if !c.Permits(e.setMessage("operator").Error()) {
		c.host.throw(L, e.setMessage("the check needs a plain value here, such as a number or a vec, and the answer gave a table with operators of its own"))
	}
}

// operation finds the frame whose operator has made a call, and its operands. The frame is nil if no operator did.
func (c *Checker) operation(L *glua.LState, call *stack.Frame) (caller frame, left, right glua.LValue) {
	caller = frame{call.Parent, L}
	switch {
	case caller.Frame == nil:
	case caller.Fn == c.host.helpers[chunk.Power]:
		return frame{caller.Parent, L}, caller.Operand(L, 0), caller.Operand(L, 1)
	case !caller.Fn.IsG:
		switch code := instruction(caller.Frame); code.Op() {
		case glua.OP_ADD, glua.OP_SUB, glua.OP_MUL, glua.OP_DIV, glua.OP_MOD, glua.OP_POW, glua.OP_EQ, glua.OP_LT, glua.OP_LE:
			return caller, caller.Operand(L, code.B()), caller.Operand(L, code.C())
		}
	}
	return frame{}, nil, nil
}

// IsCheck reports whether a function is part of a [Checker]'s check, whose operators the compiler must leave to the interpreter.
func (h *Host) IsCheck(proto *glua.FunctionProto) bool {
	info := chunk.InfoOfProto(proto)
	return h.files.checker != nil && info != nil && h.files.checker.ownSources[info.Source]
}
