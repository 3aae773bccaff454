// Package limit ends a script that takes too much time or memory. It first cancels a context,
// and if that does not stop the script, exits the process.
package limit

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Grace is how long a script that has passed a limit has to stop and run its closing phases.
	Grace = time.Second
	// A script can fill a few megabytes in this time.
	pollInterval = 2 * time.Millisecond
	// A script that holds this many times its limit is ended at once, before it can exhaust the machine's memory.
	hardLimitFactor = 2
	// Room for the garbage that one collection misses.
	slack = 128 * megabyte
)

// Limits are what a script may use.
type Limits struct {
	Time   Time
	Memory Memory
}

// A Watch holds the process to its limits until it is stopped.
type Watch struct {
	exceeded context.Context
	stop     chan struct{}
	stopped  chan struct{}

	clock    *time.Timer // nil without a time limit
	deadline time.Time
	left     time.Duration // while the clock is paused
}

// Watch starts the clock. It calls abandon, which should end the process, if a limit is
// passed and Stop does not soon follow. Memory is that of the whole process.
func (l Limits) Watch(abandon func(reason error)) *Watch {
	exceeded, cancel := context.WithCancelCause(context.Background())
	w := &Watch{exceeded: exceeded, stop: make(chan struct{}), stopped: make(chan struct{})}
	if l.Time > 0 {
		w.clock = time.NewTimer(time.Duration(l.Time))
		w.deadline = time.Now().Add(time.Duration(l.Time))
	}
	go func() {
		defer close(w.stopped)
		l.enforce(w, cancel, abandon)
	}()
	return w
}

func (l Limits) enforce(w *Watch, cancel, abandon func(error)) {
	var deadline, poll, graceOver <-chan time.Time
	var measured chan Memory // not nil while an apparent excess is being measured exactly
	if w.clock != nil {
		deadline = w.clock.C
	}
	if l.Memory > 0 {
		// The collector then works harder near the limit, so garbage does not pile up and the measure is fresh.
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(l.Memory)))
		if liveMemory() > l.Memory { // The figure may be that of an earlier runaway.
			runtime.GC()
		}
		poll = time.Tick(pollInterval)
	}
	exceed := func(reason error) {
		cancel(reason)
		if graceOver == nil {
			graceOver = time.After(Grace)
		}
	}
	checkMeasured := func(live Memory) {
		measured = nil
		if live > l.Memory {
			exceed(l.outOfMemory())
		}
	}
	for {
		select {
		case <-w.stop:
			if measured != nil {
				checkMeasured(<-measured)
			}
			return
		case live := <-measured:
			checkMeasured(live)
		case <-deadline:
			exceed(fmt.Errorf("out of time: the script ran for longer than --timeout %s", &l.Time))
		case <-poll:
			switch now := liveMemory(); {
			case now > hardLimitFactor*l.Memory+slack:
				exceed(l.outOfMemory())
				abandon(w.Exceeded())
				return
			case now > l.Memory && measured == nil && graceOver == nil:
				measured = make(chan Memory, 1)
				go func(answer chan<- Memory) { answer <- liveMemoryAfterGC() }(measured)
			}
		case <-graceOver:
			abandon(w.Exceeded())
			return
		}
	}
}

func (l Limits) outOfMemory() error {
	return fmt.Errorf("out of memory: the script needed more than --max-memory %s", &l.Memory)
}

// liveMemory is the stacks and what the last collection kept, which includes all that was made while it ran.
func liveMemory() Memory {
	return metric("/gc/heap/live:bytes") + metric("/memory/classes/heap/stacks:bytes")
}

// liveMemoryAfterGC runs a collection and subtracts what was allocated meanwhile, so that garbage never counts towards the limit.
func liveMemoryAfterGC() Memory {
	const totalAllocated = "/gc/heap/allocs:bytes"
	before := metric(totalAllocated)
	runtime.GC()
	kept := liveMemory()
	return kept - min(kept, metric(totalAllocated)-before)
}

func metric(name string) Memory {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return Memory(sample[0].Value.Uint64())
}

// Run calls command with a context that passing a limit cancels.
func (w *Watch) Run(ctx context.Context, command func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.exceeded, cancel)()
	return command(ctx)
}

// Pause stops the clock until Resume.
func (w *Watch) Pause() {
	if w.clock != nil {
		w.clock.Stop()
		w.left = time.Until(w.deadline)
	}
}

// Resume follows Pause.
func (w *Watch) Resume() {
	if w.clock != nil {
		w.clock.Reset(w.left)
		w.deadline = time.Now().Add(w.left)
	}
}

// Exceeded names the limit that was passed first, or is nil.
func (w *Watch) Exceeded() error { return context.Cause(w.exceeded) }

// Stop ends the watch. It is called once.
func (w *Watch) Stop() {
	close(w.stop)
	<-w.stopped
}
