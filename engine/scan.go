package engine

import (
	"container/heap"
	"slices"
)

// Up to fewWatchers, all watchers are read again after every event. Beyond that, only those whose inputs the event
// changed, or one watcher for each body would cost the square of their number.
const fewWatchers = 16

// scanner finds the first zero of any watcher within a step. Each watcher has one forecast, which is its next sample or
// the zero before that, and the forecasts are taken in order of time. A watcher is dirty if its inputs may have changed.
type scanner struct {
	keepsForecasts bool       // forecasts outlast events
	current        bool       // every watcher that is not dirty has a valid forecast
	forecasts      byForecast // a heap
	dirty          []*Watcher // whose values may have changed since their forecasts
	polled         int        // how many of those have been read at the present instant
	due            []*Watcher // oldest first
	batch          []*Watcher
	index          inputIndex
	atOffset       bool // Seek has put the system at the clock's offset
}

// byForecast is a heap with the earliest forecast on top.
type byForecast []queuedWatcher

type queuedWatcher struct {
	at      float64 // of its forecast
	watcher *Watcher
}

func (h byForecast) Len() int           { return len(h) }
func (h byForecast) Less(i, j int) bool { return h[i].at < h[j].at }

func (h byForecast) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].watcher.place, h[j].watcher.place = i, j
}

func (h *byForecast) Push(item any) {
	w := item.(*Watcher)
	w.place = len(*h)
	*h = append(*h, queuedWatcher{w.forecast.at, w})
}

func (h *byForecast) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

// ForgetForecasts is called by a system when its whole motion has been planned anew.
func (m *Model) ForgetForecasts() { m.scanner.current = false }

// markDirty queues a watcher to be read again, at the present time and at its forecast.
func (s *scanner) markDirty(w *Watcher) {
	if s.current {
		s.dirty = append(s.dirty, w)
	}
}

func (s *scanner) dropForecast(w *Watcher) {
	if s.current && w.forecast.kind != unknown {
		heap.Remove(&s.forecasts, w.place)
	}
	w.forecast.kind = unknown
}

// seekOnce spares the system a Seek for each of the watchers that are read at one offset.
func (m *Model) seekOnce(system Flow, offset float64) error {
	if m.scanner.atOffset && m.clock.offset == offset {
		return nil
	}
	err := m.seek(system, offset)
	m.scanner.atOffset = err == nil
	return err
}

// scan follows the watchers from the present offset, and returns the offset of the first crossing or else until.
// With an error it returns the offset up to which all was well.
func (m *Model) scan(system Flow, until float64, span Span) (float64, error) {
	s := &m.scanner
	start := m.clock.offset
	s.atOffset = false
	if !s.current {
		m.restartScan(span)
	}
	defer func() { s.current = s.keepsForecasts }()
	ahead := lookahead{system, span, until}
	m.renewForecasts(ahead)
	for len(s.forecasts) > 0 && s.forecasts[0].at <= until {
		first := s.forecasts[0].watcher
		switch f := first.forecast; {
		case !first.Alive():
			s.dropForecast(first)
		case f.kind == failure:
			return max(f.from, start), f.err
		case f.kind != sampled:
			return s.takeFirstZeros(until), nil
		default:
			if err := m.acceptSamples(f.at, ahead); err != nil {
				return max(f.from, start), err
			}
		}
	}
	return until, nil
}

// lookahead is the motion that forecasts are made from.
type lookahead struct {
	system Flow
	span   Span
	until  float64 // the offset up to which no event can change it
}

// forecast gives a watcher its next forecast from an offset.
func (m *Model) forecast(w *Watcher, from float64, ahead lookahead) {
	s := &m.scanner
	p := probe{w, ahead.system, ahead.span.Step, ahead.span.StepEnd}
	if s.keepsForecasts {
		w.forecast = p.forecastFrom(from)
	}
	if !s.keepsForecasts || w.forecast.kind == failure { // A value that fails only where the motion may yet change is no error.
		p.limit = ahead.until
		w.forecast = p.forecastFrom(from)
	}
	heap.Push(&s.forecasts, w)
}

// acceptSamples follows the watchers that have a sample at an offset, which is the earliest. They are taken in the order
// of adding, which is their order in memory.
func (m *Model) acceptSamples(offset float64, ahead lookahead) error {
	s := &m.scanner
	s.batch = s.batch[:0]
	for len(s.forecasts) > 0 && s.forecasts[0].at == offset && s.forecasts[0].watcher.forecast.kind == sampled {
		s.batch = append(s.batch, s.forecasts[0].watcher)
		heap.Pop(&s.forecasts)
	}
	slices.SortFunc(s.batch, byRank)
	for _, w := range s.batch {
		f := w.forecast
		w.forecast.kind = unknown
		if !w.Alive() {
			continue
		}
		if err := w.checkFallThrough(f.value, m.clock.frame.Start+offset); err != nil {
			return err
		}
		w.accept(f)
		if offset == ahead.until {
			s.markDirty(w)
		} else {
			m.forecast(w, offset, ahead)
		}
	}
	return nil
}

func byRank(a, b *Watcher) int { return a.rank - b.rank }

func (m *Model) restartScan(span Span) {
	s := &m.scanner
	watchers := m.watchers.Live()
	s.current = true
	s.keepsForecasts = len(watchers) > fewWatchers && span.StepEnd > 0
	s.forecasts = s.forecasts[:0]
	s.dirty = append(s.dirty[:0], watchers...)
	s.index.built = false
	for _, w := range watchers {
		w.forecast.kind = unknown
	}
}

// renewForecasts makes a new forecast for each dirty watcher that has none, or whose value at its forecast has changed.
// So marking a watcher dirty without need changes no result.
func (m *Model) renewForecasts(ahead lookahead) {
	s := &m.scanner
	start := m.clock.offset
	now := m.Time()
	for _, w := range s.dirty {
		if !w.Alive() {
			continue
		}
		if w.forecast.kind != unknown {
			p := probe{Watcher: w, system: ahead.system}
			if value, err := p.valueAt(w.forecast.at); err == nil && value == w.forecast.value {
				s.index.add(w)
				continue
			}
			s.dropForecast(w)
			if value, err := p.valueAt(start); err == nil && !w.crosses(value) {
				w.follow(value)
			}
		}
		if w.side == 0 {
			w.zeroAt = now
		}
		w.zeroOffset = start - max(now-w.zeroAt, 0)
		if w.reversed && (probe{w, ahead.system, ahead.span.Step, ahead.until}).goesStraightOn(start) {
			w.reversed = false
		}
		m.forecast(w, start, ahead)
		s.index.add(w)
	}
	s.dirty = s.dirty[:0]
	s.polled = 0
}

// takeFirstZeros takes the first zero and those within round-off of it, and returns the offset just past them all.
func (s *scanner) takeFirstZeros(until float64) (offset float64) {
	offset = s.forecasts[0].at
	for len(s.forecasts) > 0 && s.forecasts[0].at <= min(offset*(1+8*crossingResolution), until) {
		w := s.forecasts[0].watcher
		if f := w.forecast; f.kind == crossing || f.kind == touch {
			offset = f.at
			w.noise = f.noise
			w.peak = max(w.peak, f.peak)
			w.touched = f.kind == touch
		}
		s.dropForecast(w)
		s.markDirty(w)
	}
	return offset
}

// pollWatchers marks every watcher that has crossed as due, before any callback can hide that from the others.
func (m *Model) pollWatchers() error {
	s := &m.scanner
	watchers := s.dirty[s.polled:]
	if s.current {
		s.polled = len(s.dirty)
	} else {
		watchers = m.watchers.Live()
		s.due = s.due[:0]
	}
	queued := len(s.due)
	for _, w := range watchers {
		if !w.Alive() {
			continue
		}
		value, err := w.read()
		if err == nil && !w.justFired {
			err = w.checkFallThrough(value, m.Time())
		}
		if err != nil {
			return err
		}
		if s.current {
			s.index.add(w)
		}
		if s.current && w.forecast.kind != unknown && !w.justFired && !w.crosses(value) {
			continue
		}
		wasDue := w.due && s.current
		s.dropForecast(w)
		w.poll(value)
		if w.due && !wasDue {
			s.due = append(s.due, w)
		}
	}
	if len(s.due) > queued {
		slices.SortFunc(s.due, byRank)
	}
	return nil
}

// takeDue is the oldest watcher whose callback is yet to run, or nil.
func (s *scanner) takeDue() *Watcher {
	for len(s.due) > 0 {
		w := s.due[0]
		s.due = s.due[1:]
		if w.Alive() && w.due {
			return w
		}
	}
	return nil
}
