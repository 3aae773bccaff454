package engine

import (
	"container/heap"
	"math"
	"slices"
)

// schedule is a priority queue of a model's timers. It is only an index of their roster: after changing the timers
// without enqueue, set it to its zero value, and it is rebuilt.
type schedule struct {
	waiting  timerHeap
	due      []queuedTimer // of one instant, the oldest timer first
	capacity int           // how many more entries are accepted before a rebuild drops the stale ones
	added    int           // the rank of the next timer
}

// queuedTimer is an entry of the schedule. A stale one stays until it reaches the top, or until a rebuild.
type queuedTimer struct {
	time  float64
	timer *Timer
}

func (q queuedTimer) stale() bool { return !q.timer.Alive() || q.timer.next() != q.time }

// timerHeap is a heap with the earliest on top.
type timerHeap []queuedTimer

func (h timerHeap) Len() int           { return len(h) }
func (h timerHeap) Less(i, j int) bool { return h[i].time < h[j].time }
func (h timerHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *timerHeap) Push(item any)     { *h = append(*h, item.(queuedTimer)) }
func (h *timerHeap) Pop() any          { *h = (*h)[:len(*h)-1]; return nil }

// enqueue adds a timer's next call. A full schedule ignores it, since it is about to be rebuilt.
func (s *schedule) enqueue(timer *Timer) {
	if s.capacity > 0 {
		s.capacity--
		heap.Push(&s.waiting, queuedTimer{timer.next(), timer})
	}
}

// rebuildIfFull rebuilds the schedule from the roster, at an amortised constant cost for each entry.
func (s *schedule) rebuildIfFull(timers *Roster[*Timer]) {
	const leastCapacity = 64
	if s.capacity > 0 {
		return
	}
	live := timers.Live()
	*s = schedule{waiting: s.waiting[:0], capacity: leastCapacity + len(timers.all), added: len(live)}
	for rank, timer := range live {
		timer.rank = rank
		s.waiting = append(s.waiting, queuedTimer{timer.next(), timer})
	}
	heap.Init(&s.waiting)
}

// earliest is the time of the first entry that is not stale.
func (s *schedule) earliest() float64 {
	for ; len(s.waiting) > 0; heap.Pop(&s.waiting) {
		if !s.waiting[0].stale() {
			return s.waiting[0].time
		}
	}
	return math.Inf(1)
}

// take is the earliest timer whose time has come, or nil. Of those within round-off of each other, the oldest goes first.
func (s *schedule) take(c *clock) *Timer {
	for len(s.due) > 0 || s.collectDue(c) {
		first := s.due[0]
		s.due = s.due[1:]
		if !first.stale() {
			return first.timer
		}
	}
	return nil
}

// collectDue moves the entries of the earliest instant to s.due, if that instant has come.
func (s *schedule) collectDue(c *clock) bool {
	last := min(s.earliest(), c.now) + c.tolerance(c.now)
	for s.earliest() <= last {
		s.due = append(s.due, s.waiting[0])
		heap.Pop(&s.waiting)
	}
	slices.SortFunc(s.due, func(a, b queuedTimer) int { return a.timer.rank - b.timer.rank })
	return len(s.due) > 0
}
