// Package lower compiles the rules of a script, such as a force or a rate, to code that boxes nothing.
//
// It translates gopher-lua's bytecode a path at a time, when a call first takes that path, so every type is known
// (lazy basic-block versioning: Chevalier-Boisvert and Feeley, 2015). Calls are inlined, and the tables that a rule
// makes live in registers. Upvalues, globals and their fields are read once a batch, and checked against the types
// that the code was made for.
//
// Compiled code has no side effect but its draws from the random stream, which can be taken back. So whenever it meets
// something that it does not cover, an error included, it gives up the call and the interpreter makes it afresh.
// That is why results and messages are the interpreter's.
package lower

import (
	"fmt"
	"slices"
	"weak"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// A Native translates a call of a Go function, or the reading of a field, whose object is then the one argument.
type Native func(b *Builder, arguments []Value) []Value

// Options tell a Compiler of the declared interface.
type Options struct {
	// Off leaves every rule to the interpreter.
	Off bool
	// Natives are by title: "vec.polar", "Vec:len", "Body.pos". What has none is called with boxed values if it is pure.
	Natives map[string]Native
	// Watch, if not nil, is told once of each number that the code hands to a Go function and that is the same for
	// the whole batch. The place is "file:line", and arguments are counted from 0, with a method's object.
	Watch func(place, title string, argument int, x float64)
	// Box makes a vec, and Unbox takes the Go value of a userdata for one.
	Box   func(Vector) glua.LValue
	Unbox func(any) (Vector, bool)
}

// Compiler compiles the rules of one host.
type Compiler struct {
	options  Options
	host     *lua.Host
	registry *declare.Registry
	vecs     declare.Kind
	lists    Special // stands for the type of a list, which no script sees
	standard map[*glua.LFunction]Native
	titles   map[*glua.LFunction]string // of the standard functions
	statuses map[weak.Pointer[glua.LFunction]]*ruleStatus
}

// New makes a Compiler. It must be called before any script has run, since a script can change the standard library.
func New(host *lua.Host, registry *declare.Registry, options Options) *Compiler {
	c := &Compiler{options: options, host: host, registry: registry, statuses: map[weak.Pointer[glua.LFunction]]*ruleStatus{}}
	c.vecs, _ = registry.KindOf(options.Box(Vector{}))
	c.registerLibrary()
	return c
}

// ruleStatus says whether a function's last batch of calls ran compiled.
type ruleStatus struct {
	where           string // the function is defined
	ran, unreported bool
	reason          *reason // nil if it was compiled
}

// reason is why a call fell back to the interpreter.
type reason struct {
	site
	text      string
	permanent bool // it lies in the code, and not in one call's values
}

// site is an instruction of a Lua function.
type site struct {
	proto *glua.FunctionProto
	pc    int
}

func (s site) place() string {
	return fmt.Sprintf("%s:%d", s.proto.SourceName, s.proto.DbgSourcePositions[s.pc])
}

func (r *reason) String() string {
	if r.proto == nil {
		return r.text
	}
	return r.place() + ": " + r.text
}

// Explain says whether a function ran compiled, and if not, at which line and why.
func (c *Compiler) Explain(fn *glua.LFunction) (compiled bool, why string) {
	switch v := c.statuses[weak.Make(fn)]; {
	case v == nil:
		return false, "it is not a model's force, pair force, rate, map or rule, or a function that it records or watches; " +
			"only those are compiled, with the functions that they call"
	case c.options.Off:
		return false, "compiling is turned off by --no-compile"
	case !v.ran:
		return false, "it has not run yet; step the model first"
	case v.reason != nil:
		return false, v.reason.String()
	}
	return true, ""
}

// Report has a line on each rule that has run.
func (c *Compiler) Report() (lines []string) {
	for _, v := range c.statuses {
		switch {
		case !v.ran || v.unreported:
		case v.reason != nil:
			lines = append(lines, "a rule was interpreted: "+v.reason.String())
		default:
			lines = append(lines, "a rule was compiled: "+v.where)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
