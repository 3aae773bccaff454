package lower

import (
	"slices"
	"sync/atomic"
)

const (
	serialPrefix     = 8
	blockSize        = 128
	minParallelCalls = 4 * blockSize
)

// parallelBatch shares a batch among threads. A thread leaves its block at a call that needs more than its own registers,
// such as a random number or a new path. The caller then finishes the blocks in order.
type parallelBatch struct {
	program  *program
	n        int
	machines []Machine
	reached  []int        // by block, the first call not finished
	earliest atomic.Int64 // block that was left
}

func (c *parallelBatch) span(block int) (first, end int) {
	return max(block*blockSize, serialPrefix), min((block+1)*blockSize, c.n)
}

func (c *parallelBatch) run(p *program, n int, pool ThreadPool) int {
	const padding = 8 // spare registers, so that no two threads write to one cache line
	blocks := (n + blockSize - 1) / blockSize
	c.program = p
	c.n = n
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
	}
	pool.ParallelFor(blocks, c)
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
func (c *parallelBatch) Do(worker, block int) {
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

func (c *parallelBatch) call(m *Machine, block int) bool {
	code := c.program.code
	m.used = 0
	pc := m.run(code, 0)
	// An endless loop must not hide an error in an earlier call, which the interpreter would have met first.
	for code[pc].op == opLoop && c.earliest.Load() > int64(block) && !c.program.compiler.interrupted() {
		pc = m.run(code, code[pc].yes)
	}
	return code[pc].op == opFinish
}
