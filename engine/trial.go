package engine

import (
	"cmp"
	"context"

	"github.com/simsh/simsh/engine/integrate"
)

// Settings say how a model is stepped.
type Settings struct {
	Method         *integrate.Method
	DT, RTol, ATol float64
	// ScaledATol says that a variable smaller than 1 gets less than ATol, in proportion to its size.
	ScaledATol bool
}

// Settings is how the model is stepped now.
func (m *Model) Settings() Settings { return Settings{m.method, m.dt, m.rtol, m.atol, m.scaledATol} }

// Tolerances is part of Settings. Copying the whole would add 3% to a small equation's step.
func (m *Model) Tolerances() (rtol, atol float64, scaledATol bool) {
	return m.rtol, m.atol, m.scaledATol
}

// Apply changes all the settings.
func (m *Model) Apply(s Settings) error {
	err := cmp.Or(m.SetIntegrator(s.Method), m.SetDT(s.DT), m.SetRTol(s.RTol), m.SetATol(s.ATol))
	Set(m, &m.scaledATol, s.ScaledATol)
	m.attachments.noteTrialDT(s.DT)
	m.onTrialSettings = true
	return err
}

// OnTrialSettings reports whether a study, and not the script, has chosen the steps of the model or of its host.
func (m *Model) OnTrialSettings() bool {
	return m.onTrialSettings || m.Host() != nil && m.Host().OnTrialSettings()
}

// LimitEvaluations returns a context that also ends, with the given error, once the model has made more than so many
// evaluations since its reset. Only Err shows that, and the model polls it at each step.
func LimitEvaluations(ctx context.Context, m *Model, most int, exceeded error) context.Context {
	return evaluationLimit{ctx, m, most, exceeded}
}

type evaluationLimit struct {
	context.Context
	model    *Model
	most     int
	exceeded error
}

func (l evaluationLimit) Err() error {
	if l.model.stats.Evaluations > l.most {
		return l.exceeded
	}
	return l.Context.Err()
}

// Trials is a series of runs that a study or a fit makes for its own purposes.
type Trials struct {
	model                  *Model
	rows                   map[*Sampler][][]float64
	settings               Settings
	dtChosen, methodChosen bool
}

// BeginTrials runs the Init hooks that have not run, which may choose the model's settings, and resets it.
func (m *Model) BeginTrials(ctx context.Context) (*Trials, error) {
	if err := m.checkUnattached("study"); err != nil {
		return nil, err
	}
	if m.InOtherCallback() {
		m.useForTrials()
	}
	if err := m.initialize(ctx); err != nil {
		return nil, err
	}
	t := &Trials{model: m, rows: map[*Sampler][][]float64{}}
	for _, each := range m.family() {
		for _, sampler := range each.samplers.all {
			for _, column := range sampler.columns {
				t.rows[sampler] = append(t.rows[sampler], column.Numbers)
			}
		}
	}
	err := m.Reset(ctx)
	t.settings = m.Settings()
	m.attachments.dtBeforeTrials = m.dt
	t.dtChosen = m.dtChosen
	t.methodChosen = m.methodChosen
	if err != nil {
		t.RestoreRecordings()
	}
	return t, err
}

// RestoreSettings takes back every Apply since the trials began.
func (t *Trials) RestoreSettings() error {
	err := t.model.Apply(t.settings)
	t.model.dtChosen, t.model.methodChosen = t.dtChosen, t.methodChosen
	t.model.onTrialSettings = false
	return err
}

// RestoreRecordings gives the recordings of a model that has been reset the rows that they had before the trials.
// Those stay until the next run starts, or the next reset.
func (t *Trials) RestoreRecordings() {
	for sampler, rows := range t.rows {
		for i, numbers := range rows {
			sampler.columns[i].Numbers = numbers
		}
	}
}
