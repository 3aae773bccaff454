package lower

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"weak"

	glua "github.com/yuin/gopher-lua"
)

// Signature joins a function to its caller. Steps tell the calls of a batch apart by [Machine.Item].
type Signature struct {
	// Arguments emits the steps that load them.
	Arguments func(b *Builder) []Value
	// Result emits the steps that store it.
	Result func(b *Builder, result Value)
	// Special, if not nil, is asked before each of the compiler's natives. It may emit steps, and give the results itself.
	Special func(b *Builder, title string, arguments []Value) (results []Value)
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
	p := r.prepare()
	if p == nil {
		return 0
	}
	p.begin(stream)
	if n < minParallelCalls || pool == nil || pool.Threads() == 1 {
		return p.serially(0, n)
	}
	// The first calls run serially, to translate the usual paths and refresh the natives' look-up structures.
	done = p.serially(0, serialPrefix)
	if done < serialPrefix {
		return done
	}
	return r.batch.run(p, n, pool)
}

// prepare loads the inputs of a batch. It gives nil if compiling is off.
func (r *Rule) prepare() *program {
	if !r.compiler.options.Off && (r.latest == nil || !r.latest.loadInputs()) {
		r.latest = r.choose()
	}
	return r.latest
}

func (p *program) begin(stream *rand.PCG) {
	p.stream = stream
	p.status.ran = true
	p.status.reason = p.refusal
}

// choose finds or makes the program that suits the present upvalues and globals, and loads them.
func (r *Rule) choose() *program {
	const maxPrograms = 8
	for _, p := range r.programs {
		if p != r.latest && p.loadInputs() {
			return p
		}
	}
	r.programs = slices.Insert(r.programs[:min(len(r.programs), maxPrograms-1)], 0, newProgram(r))
	return r.programs[0]
}

func (c *Compiler) interrupted() bool { return c.host.Context().Err() != nil }

// serially makes the calls from first to end on the caller's thread, and returns the first that it could not finish.
func (p *program) serially(first, end int) int {
	m := &p.Machine
	for m.Item = first; m.Item < end; m.Item++ {
		if m.Item%blockSize == blockSize-1 && p.compiler.interrupted() {
			return m.Item
		}
		m.used = 0
		m.drew = false
		if pc := m.run(p.code, 0); p.code[pc].op != opFinish && p.resume(pc) < 0 {
			return m.Item
		}
	}
	return end
}

// resume goes on from where the machine has stopped, and returns where the call finished. If it cannot finish,
// it takes back the call's draws and returns −1.
func (p *program) resume(pc int32) int32 {
	for ; p.code[pc].op != opFinish; pc = p.run(p.code, pc) {
		switch in := p.code[pc]; {
		case in.op == opStub:
			p.resolve(pc)
		case in.op == opLoop && !p.compiler.interrupted():
			pc = in.yes
		default:
			p.explain(pc)
			if p.drew {
				*p.stream = p.before
			}
			return -1
		}
	}
	return pc
}

// explain notes why a call has gone no farther than pc.
func (p *program) explain(pc int32) {
	switch in := p.code[pc]; in.op {
	case opStep:
		p.status.reason = &reason{site: p.sites[pc], text: "it met a value here that is an error, or that only the interpreter handles"}
	case opStop:
		p.status.reason = p.reasons[in.a]
		if p.reasons[in.a].permanent {
			p.refusal = p.reasons[in.a]
		}
	}
}
