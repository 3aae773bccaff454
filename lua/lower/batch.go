package lower

import (
	"slices"
	"sync/atomic"
)

const (
	serialPrefix     = 8 // calls that run before a batch is shared among threads
	smallestBlock    = 128
	largestBlock     = 4096 // Machine code returns to Go at least this often.
	minParallelCalls = 4 * smallestBlock
)

// pollInterval is how many turns of a loop pass between two looks for an interrupt. One turn may sum a whole grid.
const pollInterval = 64

// A resumer is given the place where a machine has stopped short of the end of a call, and reports whether it has finished the call.
type resumer interface {
	resume(m *Machine, pc int32) (isFinished bool)
}

// runCalls goes from the machine's Item up to end, or to a call that it cannot finish.
func (m *Machine) runCalls(p *program, end int, r resumer) {
	for m.Item < end {
		m.spanEnd = end
		if spanEnd := p.rule.signature.SpanEnd; spanEnd != nil {
			m.spanEnd = min(end, spanEnd(m.Item))
		}
		m.index = 0
		m.columns = m.columns[:0]
		m.loadColumns(p.columnsUsed)
		if p.kernel != nil {
			p.kernel.run(m)
		}
		for m.Item < m.spanEnd {
			m.beginItem()
			m.last = m.spanEnd - 1
			if p.hasSteps {
				m.beginSteps(p)
			}
			if pc := m.run(p, 0); p.code[pc].op != opFinish && !r.resume(m, pc) {
				return
			}
			m.Item++
			m.index++
		}
	}
}

// beginSteps prepares for a call that has steps. It runs the prologue, saves the random stream,
// and makes the machine stop at the end of the call.
func (m *Machine) beginSteps(p *program) {
	m.last = m.Item
	if p.prologue != nil {
		p.prologue(m)
	}
	if m.stream != nil {
		m.before = *m.stream
	}
}

// runSerially makes the calls from first to end on the caller's thread, and returns the first that it could not finish.
func (p *program) runSerially(first, end int) int {
	for p.Item = first; p.Item < end; {
		blockEnd := min(end, p.Item+either(p.hasSteps, smallestBlock, largestBlock))
		p.runCalls(p, blockEnd, p)
		if p.Item < blockEnd || p.Item < end && p.compiler.interrupted() {
			break
		}
	}
	return p.Item
}

func (p *program) resume(_ *Machine, pc int32) bool { return p.finishCall(pc) >= 0 }

// finishCall goes on from where the program's own machine has stopped, and returns where the call finished. If it cannot finish,
// it takes back the call's draws and returns −1.
func (p *program) finishCall(pc int32) int32 {
	for ; p.code[pc].op != opFinish; pc = p.run(p, pc) {
		switch op := p.code[pc].op; {
		case op == opStub:
			hadSteps := p.hasSteps
			p.resolve(pc)
			p.loadColumns(p.columnsUsed)
			if p.hasSteps && !hadSteps {
				p.beginSteps(p)
			}
		case op == opPoll && !p.compiler.interrupted():
			p.countdown = pollInterval
			p.warm(pollInterval)
			pc++
		default:
			p.noteReason(pc)
			if p.hasSteps {
				*p.stream = p.before
			}
			return -1
		}
	}
	return pc
}

// parallelBatch shares a batch among threads. A thread leaves its block at a call that needs more than its own registers,
// such as a random number or a new path. The caller then finishes the blocks in order.
type parallelBatch struct {
	program      *program
	n, blockSize int
	machines     []Machine
	reached      []int        // by block, the first call not finished
	earliest     atomic.Int64 // the first block that a thread has left unfinished
}

func (c *parallelBatch) span(block int) (first, end int) {
	return max(block*c.blockSize, serialPrefix), min((block+1)*c.blockSize, c.n)
}

func (c *parallelBatch) run(p *program, n int, pool ThreadPool) int {
	const padding = 8         // spare registers, so that no two threads write to one cache line
	const blocksPerThread = 8 // so that they finish together
	c.program = p
	c.n = n
	c.blockSize = smallestBlock
	if !p.hasSteps {
		c.blockSize = min(largestBlock, max(n/(blocksPerThread*pool.Threads()*smallestBlock), 1)*smallestBlock)
	}
	blocks := (n + c.blockSize - 1) / c.blockSize
	c.reached = slices.Grow(c.reached[:0], blocks)[:blocks]
	c.earliest.Store(int64(blocks))
	if len(c.machines) != pool.Threads() {
		c.machines = make([]Machine, pool.Threads())
	}
	for i := range c.machines {
		m := &c.machines[i]
		m.Worker = i
		m.Shared = true
		m.numbers = append(slices.Grow(m.numbers[:0], len(p.numbers)+padding), p.numbers...)
		m.refs = append(slices.Grow(m.refs[:0], len(p.refs)+padding), p.refs...)
		m.columns = slices.Grow(m.columns[:0], len(p.columnsUsed)+padding)
	}
	pool.ParallelFor(blocks, c)
	for block, reached := range c.reached {
		if _, end := c.span(block); reached < end {
			if done := p.runSerially(reached, end); done < end {
				return done
			}
		}
	}
	return n
}

// Do implements Task.
func (c *parallelBatch) Do(worker, block int) {
	m := &c.machines[worker]
	first, end := c.span(block)
	m.Item = first
	if !c.program.compiler.interrupted() {
		m.runCalls(c.program, end, c)
	}
	c.reached[block] = m.Item
	if m.Item < end && int64(block) < c.earliest.Load() {
		c.earliest.Store(int64(block))
	}
}

func (c *parallelBatch) resume(m *Machine, pc int32) bool {
	code := c.program.code
	// An endless loop must not hide an error in an earlier call, which the interpreter would have met first.
	for code[pc].op == opPoll && c.earliest.Load() > int64(m.Item/c.blockSize) && !c.program.compiler.interrupted() {
		m.countdown = pollInterval
		pc = m.run(c.program, pc+1)
	}
	return code[pc].op == opFinish
}
