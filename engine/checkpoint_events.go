package engine

import "github.com/simsh/simsh/engine/checkpoint"

func (m *Model) exchangeEvents(r *checkpoint.Record) {
	modules, records := ExchangeRoster(m, r, "hooks", "a hook", &m.lifecycle.modules, nil)
	for i, module := range modules {
		module.exchange(records[i], m.lifecycle.frameAttempt)
		if module.Stored != nil {
			module.Stored.Exchange(records[i].Child("settings"))
		}
	}
	timers, records := ExchangeRoster(m, r, "timers", "a timer with at() or every()", &m.timers, nil)
	for i, timer := range timers {
		timer.exchange(records[i])
	}
	r.Later(func() { m.schedule = schedule{} })
	watchers, records := ExchangeRoster(m, r, "watchers", "a when() event", &m.watchers, nil)
	for i, watcher := range watchers {
		watcher.exchangeDirection(records[i])
		checkpoint.Staged(r, &watcher.watcherState, func(t *watcherState) { t.exchange(records[i]) })
	}
	samplers, records := ExchangeRoster(m, r, "recordings", "a recording", &m.samplers, nil)
	for i, sampler := range samplers {
		sampler.exchange(records[i])
	}
}

// exchange holds which hooks have run, since a frame that failed before it moved is tried again without them.
func (m *Module) exchange(r *checkpoint.Record, frameAttempt int) {
	for _, phase := range [...]Phase{PreprocessFrame, Update, PostprocessFrame} {
		ran := m.nextAttempt[phase] > frameAttempt
		r.Bool("ran_"+phase.String(), &ran)
		r.Later(func() {
			m.nextAttempt[phase] = frameAttempt
			if ran {
				m.nextAttempt[phase]++
			}
		})
	}
}

func (w *Watcher) exchangeDirection(r *checkpoint.Record) {
	ExchangeSetting(w.model, r, &w.direction, func(direction *int) { exchangeSign(r, "direction", direction) })
}

func (t *Timer) exchangeTime(r *checkpoint.Record) {
	ExchangeSetting(t.model, r, &t.time, func(time *float64) {
		r.Number("time", time)
		r.Require(*time > 0 || !t.repeats, "time")
	})
}

func (t *Timer) exchange(r *checkpoint.Record) {
	t.exchangeTime(r)
	checkpoint.Staged(r, &t.origin, func(origin *float64) { r.Number("origin", origin) })
	checkpoint.Staged(r, &t.fired, func(fired *int) { r.Count("fired", fired) })
}

func exchangeSign(r *checkpoint.Record, name string, value *int) {
	x := float64(*value)
	r.Number(name, &x)
	*value = sign(x)
}

func (t *watcherState) exchange(r *checkpoint.Record) {
	for name, value := range map[string]*float64{
		"last": &t.last, "parting": &t.valueAtReturn, "noise": &t.noise, "zero_at": &t.zeroAt, "peak": &t.peak, "tallest": &t.runPeak,
		"fired_at": &t.firedAt, "gap": &t.gap, "longest_gap": &t.longest, "slope": &t.slope,
	} {
		r.Number(name, value)
	}
	for name, value := range map[string]*bool{
		"armed": &t.armed, "due": &t.due, "fresh": &t.justFired, "acted": &t.acted, "rebounded": &t.rebounded,
		"dying": &t.nearZeno, "turned": &t.reversed, "warned": &t.warned,
	} {
		r.Bool(name, value)
	}
	exchangeSign(r, "side", &t.side)
	exchangeSign(r, "came_from", &t.cameFrom)
	r.Count("chatter", &t.rapidFirings)
}

func (s *Sampler) exchange(r *checkpoint.Record) {
	begun, origin, latest, taken := s.begun, s.origin, s.latest, s.taken
	r.Bool("begun", &begun)
	r.Number("origin", &origin)
	r.Number("latest", &latest)
	r.Count("taken", &taken)
	r.Later(func() { s.begun, s.origin, s.latest, s.taken = begun, origin, latest, taken })

	columns, rows := r.Child("columns"), 0
	for i := range s.columns {
		checkpoint.Staged(r, &s.columns[i].Numbers, func(numbers *[]float64) {
			columns.Series(s.columns[i].Name, numbers)
			r.Require(i == 0 || len(*numbers) == rows, "columns")
			rows = len(*numbers)
		})
	}
}
