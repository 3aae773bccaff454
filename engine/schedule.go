package engine

import (
	"container/heap"
	"math"
	"slices"
)

// schedule keeps a model's timers in order of time. It is only an index of their roster: after a change to the timers
// that it was not told of, set it to its zero value, and it is made again.
type schedule struct {
	waiting bookings
	due     []booking // of one instant, the oldest timer first
	room    int       // how many more bookings are taken before the void ones are swept out
	added   int       // the rank of the next timer
}

// booking is a timer's place in the schedule. One that has become void stays until it is reached or swept out.
type booking struct {
	time  float64
	timer *Timer
}

func (b booking) void() bool { return !b.timer.Alive() || b.timer.next() != b.time }

// bookings is a heap with the earliest on top.
type bookings []booking

func (b bookings) Len() int           { return len(b) }
func (b bookings) Less(i, j int) bool { return b[i].time < b[j].time }
func (b bookings) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }
func (b *bookings) Push(item any)     { *b = append(*b, item.(booking)) }
func (b *bookings) Pop() any          { *b = (*b)[:len(*b)-1]; return nil }

// book enters a timer's next call.
func (s *schedule) book(timer *Timer) {
	if s.room > 0 {
		s.room--
		heap.Push(&s.waiting, booking{timer.next(), timer})
	}
}

// renew makes the schedule again once it has no room, which costs a constant time for each booking since the last.
func (s *schedule) renew(timers *Roster[*Timer]) {
	const leastRoom = 64
	if s.room > 0 {
		return
	}
	live := timers.Live()
	*s = schedule{waiting: s.waiting[:0], room: leastRoom + len(timers.all), added: len(live)}
	for rank, timer := range live {
		timer.rank = rank
		s.waiting = append(s.waiting, booking{timer.next(), timer})
	}
	heap.Init(&s.waiting)
}

// earliest is the time of the first booking that is waiting.
func (s *schedule) earliest() float64 {
	for ; len(s.waiting) > 0; heap.Pop(&s.waiting) {
		if !s.waiting[0].void() {
			return s.waiting[0].time
		}
	}
	return math.Inf(1)
}

// take is the earliest timer whose time has come, or nil. Of those that only round-off parts, the oldest goes first.
func (s *schedule) take(c *clock) *Timer {
	for len(s.due) > 0 || s.gather(c) {
		first := s.due[0]
		s.due = s.due[1:]
		if !first.void() {
			return first.timer
		}
	}
	return nil
}

// gather makes due the bookings of the earliest instant, if it has come.
func (s *schedule) gather(c *clock) bool {
	last := min(s.earliest(), c.now) + c.slack(c.now)
	for s.earliest() <= last {
		s.due = append(s.due, s.waiting[0])
		heap.Pop(&s.waiting)
	}
	slices.SortFunc(s.due, func(a, b booking) int { return a.timer.rank - b.timer.rank })
	return len(s.due) > 0
}
