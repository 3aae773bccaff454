// Package parallel shares blocks of work among threads.
//
// Results are the same on any number of threads if the blocks depend only on the problem, each block writes
// only what is its own, and sums over blocks are taken afterwards in order.
package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Task is work in blocks. No two calls at once have the same worker, so it can index scratch space.
type Task = interface {
	Do(worker, block int)
}

// idleTimeout is how long a helper waits for the next task before it ends: enough to outlast the serial part of a step, since
// waking a thread is slow. A team that leaves no goroutine behind needs no closing.
const idleTimeout = 2 * time.Millisecond

// sleepInterval is how long the caller sleeps at a time once a helper's block has outlasted idleTimeout.
const sleepInterval = 200 * time.Microsecond

// Team runs one task at a time, and allocates nothing to do so.
type Team struct {
	helpers []helper
	task    Task
	panic   atomic.Pointer[any]

	_       [64]byte      // keeps what is polled off the cache line of what is read
	free    atomic.Uint64 // the unclaimed blocks: the first in the low half, the end in the high half
	_       [64]byte
	pending atomic.Int64 // blocks not finished
}

type helper struct {
	awake atomic.Bool
	run   func()
}

// NewTeam is a team of the given number of threads, the caller's among them.
func NewTeam(size int) *Team {
	t := &Team{helpers: make([]helper, max(size, 1)-1)}
	for i := range t.helpers {
		t.helpers[i].run = func() { t.help(i + 1) }
	}
	return t
}

// Size is the number of workers.
func (t *Team) Size() int { return len(t.helpers) + 1 }

// Run does every block of a task, and returns when all are done. A task must not call it.
// The caller works too, and does it all if the machine is too busy for the helpers to start.
func (t *Team) Run(blocks int, task Task) {
	if blocks < 2 || len(t.helpers) == 0 {
		for block := range blocks {
			task.Do(0, block)
		}
		return
	}
	t.task = task
	t.pending.Store(int64(blocks))
	t.free.Store(uint64(blocks) << 32)
	for i := range t.helpers[:min(len(t.helpers), blocks-1)] {
		if h := &t.helpers[i]; !h.awake.Load() && h.awake.CompareAndSwap(false, true) {
			go h.run()
		}
	}
	t.work(0)
	for !poll(func() bool { return t.pending.Load() == 0 }) {
		time.Sleep(sleepInterval)
	}
	if cause := t.panic.Swap(nil); cause != nil {
		panic(*cause)
	}
}

func (t *Team) help(worker int) {
	for poll(func() bool { free := t.free.Load(); return uint32(free) != uint32(free>>32) }) {
		t.work(worker)
	}
	t.helpers[worker-1].awake.Store(false)
}

// poll reports whether something comes true within idleTimeout.
func poll(ready func() bool) bool {
	const pollsPerClockRead = 2000
	for deadline := (time.Time{}); ; runtime.Gosched() {
		for range pollsPerClockRead {
			if ready() {
				return true
			}
		}
		if now := time.Now(); deadline.IsZero() {
			deadline = now.Add(idleTimeout)
		} else if now.After(deadline) {
			return false
		}
	}
}

// work claims blocks until there are none. Workers start from opposite ends, so that in a task
// that is run again and again a block tends to find its data in the same core's cache.
func (t *Team) work(worker int) {
	for {
		free := t.free.Load()
		first, end := uint32(free), uint32(free>>32)
		switch {
		case first == end:
			return
		case worker%2 == 0 && t.free.CompareAndSwap(free, free+1):
			t.do(worker, int(first))
		case worker%2 == 1 && t.free.CompareAndSwap(free, free-1<<32):
			t.do(worker, int(end-1))
		}
	}
}

// do carries a panic to the caller of Run, who can report it.
func (t *Team) do(worker, block int) {
	defer func() {
		if cause := recover(); cause != nil {
			t.panic.Store(new(cause))
		}
		t.pending.Add(-1)
	}()
	t.task.Do(worker, block)
}

// Blocks is the number of blocks of the given size that hold n items.
func Blocks(n, size int) int { return (n + size - 1) / size }

// Span is the items of one of those blocks.
func Span(block, n, size int) (first, end int) { return block * size, min((block+1)*size, n) }
