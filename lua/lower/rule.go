package lower

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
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

// Team is threads. ParallelFor does every block of a task, and the caller's own blocks come in rising order.
type Team interface {
	Threads() int
	ParallelFor(blocks int, task Task)
}

// Rule is a function with the code that has been made of it.
type Rule struct {
	compiler  *Compiler
	fn        *glua.LFunction
	signature Signature
	verdict   *verdict
	programs  []*program // for different types of its upvalues and globals, the newest first
	latest    *program
	crew      crew
}

// Rule prepares to compile a function. Nothing is translated until it runs.
func (c *Compiler) Rule(fn *glua.LFunction, signature Signature) *Rule {
	key := weak.Make(fn)
	if c.verdicts[key] == nil {
		c.verdicts[key] = &verdict{unreported: signature.Unreported}
		if !fn.IsG {
			c.verdicts[key].where = fmt.Sprintf("%s:%d", fn.Proto.SourceName, fn.Proto.LineDefined)
		}
	}
	return &Rule{compiler: c, fn: fn, signature: signature, verdict: c.verdicts[key]}
}

// Function is the function that the rule was made from.
func (r *Rule) Function() *glua.LFunction { return r.fn }

// Run makes a batch of n calls, on several threads if team is not nil, and returns how many it finished. The rest are
// for the interpreter, and the caller must ignore any results that were stored for them.
func (r *Rule) Run(n int, stream *rand.PCG, team Team) (done int) {
	if n == 0 {
		return 0
	}
	p := r.prepare()
	if p == nil {
		return 0
	}
	p.begin(stream)
	if n < fewestShared || team == nil || team.Threads() == 1 {
		return p.serially(0, n)
	}
	// The first calls translate the usual paths, and bring up to date what natives look things up in.
	done = p.serially(0, firstAlone)
	if done < firstAlone {
		return done
	}
	return r.crew.run(p, n, team)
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
	p.verdict.ran = true
	p.verdict.reason = p.refusal
}

// choose finds or makes the program that suits the present upvalues and globals, and loads them.
func (r *Rule) choose() *program {
	const mostPrograms = 8
	for _, p := range r.programs {
		if p != r.latest && p.loadInputs() {
			return p
		}
	}
	r.programs = slices.Insert(r.programs[:min(len(r.programs), mostPrograms-1)], 0, newProgram(r))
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
		p.verdict.reason = &reason{site: p.sites[pc], text: "it met a value here that is an error, or that only the interpreter handles"}
	case opStop:
		p.verdict.reason = p.reasons[in.a]
		if p.reasons[in.a].lasting {
			p.refusal = p.reasons[in.a]
		}
	}
}

const (
	firstAlone   = 8
	blockSize    = 128
	fewestShared = 4 * blockSize
)

// crew shares a batch among threads. A thread leaves its block at a call that needs more than its own registers,
// such as a random number or a new path. The caller then finishes the blocks in order.
type crew struct {
	program  *program
	n        int
	machines []Machine
	reached  []int        // by block, the first call not finished
	earliest atomic.Int64 // block that was left
}

func (c *crew) span(block int) (first, end int) {
	return max(block*blockSize, firstAlone), min((block+1)*blockSize, c.n)
}

func (c *crew) run(p *program, n int, team Team) int {
	const apart = 8 // spare registers, so that no two threads write to one cache line
	blocks := (n + blockSize - 1) / blockSize
	c.program = p
	c.n = n
	c.reached = slices.Grow(c.reached[:0], blocks)[:blocks]
	c.earliest.Store(int64(blocks))
	if len(c.machines) != team.Threads() {
		c.machines = make([]Machine, team.Threads())
	}
	for i := range c.machines {
		m := &c.machines[i]
		m.Worker = i
		m.Shared = true
		m.numbers = append(slices.Grow(m.numbers[:0], len(p.numbers)+apart), p.numbers...)
		m.refs = append(slices.Grow(m.refs[:0], len(p.refs)+apart), p.refs...)
	}
	team.ParallelFor(blocks, c)
	for block, reached := range c.reached {
		if _, end := c.span(block); reached < end {
			if done := p.serially(reached, end); done < end {
				return done
			}
		}
	}
	return n
}

// Do implements Task.
func (c *crew) Do(worker, block int) {
	m := &c.machines[worker]
	first, end := c.span(block)
	m.Item = first
	if !c.program.compiler.interrupted() {
		for m.Item < end && c.call(m, block) {
			m.Item++
		}
	}
	c.reached[block] = m.Item
	if m.Item < end && int64(block) < c.earliest.Load() {
		c.earliest.Store(int64(block))
	}
}

func (c *crew) call(m *Machine, block int) bool {
	code := c.program.code
	m.used = 0
	pc := m.run(code, 0)
	// An endless loop must not hide an error in an earlier call, which the interpreter would have met first.
	for code[pc].op == opLoop && c.earliest.Load() > int64(block) && !c.program.compiler.interrupted() {
		pc = m.run(code, code[pc].yes)
	}
	return code[pc].op == opFinish
}
