package impact

// Event is something that is predicted for one or two bodies.
type Event[T any] struct {
	Time   float64
	Bodies [2]int32 // their indices, which rise with their youth; the second may be −1
	// Versions are those of the bodies' paths. The event is void once either has another.
	Versions [2]uint32
	// Rank orders one pair's events of one instant.
	Rank int64
	What T
}

// before orders events by time, then oldest body first, so that the order of finding them does not matter.
func (e *Event[T]) before(other *Event[T]) bool {
	switch {
	case e.Time != other.Time:
		return e.Time < other.Time
	case e.Bodies[0] != other.Bodies[0]:
		return e.Bodies[0] < other.Bodies[0]
	case e.Bodies[1] != other.Bodies[1]:
		return e.Bodies[1] < other.Bodies[1]
	}
	return e.Rank < other.Rank
}

// Queue is a binary heap with the first event at index 0. It is written out because container/heap allocates for each push.
type Queue[T any] []Event[T]

// Push adds an event.
func (q *Queue[T]) Push(e Event[T]) {
	heap := append(*q, e)
	for child := len(heap) - 1; child > 0; {
		parent := (child - 1) / 2
		if !heap[child].before(&heap[parent]) {
			break
		}
		heap[child], heap[parent] = heap[parent], heap[child]
		child = parent
	}
	*q = heap
}

// Pop takes out the first event.
func (q *Queue[T]) Pop() Event[T] {
	heap := *q
	first, last := heap[0], len(heap)-1
	heap[0] = heap[last]
	heap = heap[:last]
	for parent := 0; 2*parent+1 < last; {
		child := 2*parent + 1
		if child+1 < last && heap[child+1].before(&heap[child]) {
			child++
		}
		if !heap[child].before(&heap[parent]) {
			break
		}
		heap[child], heap[parent] = heap[parent], heap[child]
		parent = child
	}
	*q = heap
	return first
}
