package lower

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"weak"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/yield"
)

// Signature joins a function to its caller. Steps tell the calls of a batch apart by [Machine.Item].
type Signature struct {
	// Arguments emits the steps that load them.
	Arguments func(b *Builder) []Value
	// Result emits the steps that store it.
	Result func(b *Builder, result Value)
	// Special, if not nil, is asked before each of the compiler's natives. It may emit steps, and give the results itself.
	Special func(b *Builder, title string, arguments []Value) (results []Value)
	// SpanEnd, if not nil, gives the first call after one for which a [Column] must be asked again.
	SpanEnd func(item int) int
	// Unreported keeps the function out of [Compiler.Report], if it is too cheap to matter.
	Unreported bool
}

// Task is work in blocks. No two calls at once have the same worker.
type Task = interface{ Do(worker, block int) }

// ThreadPool runs work on several threads. ParallelFor does every block of a task, and the caller's own blocks come in rising order.
type ThreadPool interface {
	Threads() int
	ParallelFor(blocks int, task Task)
}

// Rule is a function with the code that has been made of it.
type Rule struct {
	compiler  *Compiler
	fn        *glua.LFunction
	signature Signature
	status    *ruleStatus
	programs  []*program // for different types of its upvalues and globals, the newest first
	latest    *program
	batch     parallelBatch
}

// Rule prepares to compile a function. Nothing is translated until it runs.
func (c *Compiler) Rule(fn *glua.LFunction, signature Signature) *Rule {
	key := weak.Make(fn)
	if c.statuses[key] == nil {
		c.statuses[key] = &ruleStatus{unreported: signature.Unreported}
		if !fn.IsG {
			c.statuses[key].where = fmt.Sprintf("%s:%d", fn.Proto.SourceName, fn.Proto.LineDefined)
		}
	}
	return &Rule{compiler: c, fn: fn, signature: signature, status: c.statuses[key]}
}

// Function is the function that the rule was made from.
func (r *Rule) Function() *glua.LFunction { return r.fn }

// Run makes a batch of n calls, on several threads if pool is not nil, and returns how many it finished. The rest are
// for the interpreter, and the caller must ignore any results that were stored for them.
func (r *Rule) Run(n int, stream *rand.PCG, pool ThreadPool) (done int) {
	if n == 0 {
		return 0
	}
	p := r.prepare(n)
	if p == nil {
		return 0
	}
	p.begin(stream)
	if n < minParallelCalls {
		return p.runSerially(0, n)
	}
	// The first calls run serially, to translate the usual paths and refresh the natives' look-up structures.
	done = p.runSerially(0, serialPrefix)
	if done < serialPrefix {
		return done
	}
	p.warm(n)
	if pool == nil || pool.Threads() == 1 {
		return p.runSerially(serialPrefix, n)
	}
	return r.batch.run(p, n, pool)
}

// prepare loads the inputs of a batch of n calls. It gives nil if compiling is off.
func (r *Rule) prepare(n int) *program {
	const worthHoisting = 16 // calls
	if r.compiler.options.Off {
		return nil
	}
	hoists := n >= worthHoisting
	if r.latest == nil || r.latest.hoists != hoists || !r.latest.loadInputs() {
		r.latest = r.choose(hoists)
	}
	r.latest.warm(n)
	return r.latest
}

func (p *program) begin(stream *rand.PCG) {
	p.stream = stream
	p.status.ran = true
	p.status.reason = p.refusal
}

// choose finds or makes the program that suits the present upvalues and globals, and loads them.
func (r *Rule) choose(hoists bool) *program {
	const maxPrograms = 8
	for _, p := range r.programs {
		if p != r.latest && p.hoists == hoists && p.loadInputs() {
			return p
		}
	}
	r.programs = slices.Insert(r.programs[:min(len(r.programs), maxPrograms-1)], 0, r.newProgram(hoists))
	return r.programs[0]
}

func (r *Rule) newProgram(hoists bool) *program {
	p := newProgram(r.compiler)
	p.rule = r
	p.status = r.status
	p.hoists = hoists
	p.roots = []int32{0}
	b := &Builder{program: p, state: &state{}, here: site{proto: r.fn.Proto}}
	b.translate(func() {
		if r.fn.IsG {
			b.Refuse("it is one of simsh's own functions, and not written in Lua")
		}
		arguments := r.signature.Arguments(b)
		for i := range arguments {
			arguments[i].argument = arguments[i].kind == objectKind
		}
		fn := b.addInput(&input{value: r.fn})
		if !hoists {
			fn.input = nil
			fn.argument = true
		}
		b.frames = []frame{b.newFrame(fn, arguments)}
	})
	return p
}

func (c *Compiler) interrupted() bool {
	yield.Poll()
	return c.host.Context().Err() != nil
}
