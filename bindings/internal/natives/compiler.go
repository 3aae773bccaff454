// Package natives joins the rule compiler, lua/lower, to the engine. It has the compiled forms of declared functions and
// fields, and for each kind of rule the code that loads its arguments and stores its result.
//
// A compiled rule does as many items as it can and returns their number. The caller interprets the rest.
package natives

import (
	"maps"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// nativeTable holds compiled forms by the title of their declaration, whose results they must match bit for bit.
// Any other field, and any function declared Pure, is reached through boxed values, on one thread.
type nativeTable = map[string]lower.Native

// Compiler compiles a script's functions for the engine.
type Compiler struct {
	*lower.Compiler
	// KnowsGroup reports whether the script has used a group's name. If not, the interpreter must note it, in case it is misspelt.
	KnowsGroup func(name string) bool
	// HasAssignedGroup is the same for giving the name to a body.
	HasAssignedGroup func(name string) bool

	host   *lua.Host
	bodies *declare.Class[*world.Body]
}

// NewCompiler completes the options with the natives. The registry must be installed.
func NewCompiler(host *lua.Host, registry *declare.Registry, options lower.Options) *Compiler {
	c := &Compiler{host: host, bodies: declare.ClassOf[*world.Body](registry)}
	vecs := declare.ClassOf[vec.Vec3](registry)
	options.Natives = vecNatives()
	maps.Copy(options.Natives, c.bodyNatives())
	maps.Copy(options.Natives, c.randomNatives())
	options.Natives["data.array"] = (*lower.Builder).Array
	if !host.CanBreak() {
		options.Natives["sim.breakpoint"] = skipBreakpoint
	}
	options.Box = func(v lower.Vector) glua.LValue { return vecs.Wrap(v) }
	options.Unbox = func(object any) (lower.Vector, bool) {
		v, ok := object.(vec.Vec3)
		return v, ok
	}
	c.Compiler = lower.New(host, registry, options)
	return c
}

func skipBreakpoint(b *lower.Builder, arguments []lower.Value) []lower.Value {
	if len(arguments) > 0 {
		b.Refuse("it passes arguments to sim.breakpoint")
	}
	return nil
}

// Probe compiles fn(self), which gives a number for a recording or a watcher. ok is false if it must be interpreted.
func (c *Compiler) Probe(model *engine.Model, self glua.LValue, fn *glua.LFunction) func() (result float64, ok bool) {
	var result float64
	rule := c.Rule(fn, lower.Signature{
		Unreported: true,
		Arguments: func(b *lower.Builder) []lower.Value {
			if fn.Proto.NumParameters == 0 {
				return nil
			}
			return one(b.Fetch(func(*lower.Machine) glua.LValue { return self }))
		},
		Result: func(b *lower.Builder, v lower.Value) {
			r := b.Number(v)
			b.Do(func(m *lower.Machine) bool { result = *m.Number(r); return true })
		},
	})
	return func() (float64, bool) {
		done := rule.Run(1, model.Random(), nil)
		return result, done == 1
	}
}

func one(v lower.Value) []lower.Value { return []lower.Value{v} }
