package bindings

import (
	"bytes"
	"fmt"
	"io"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

func declareCheckpoints(w *Workbench) {
	restored := map[lua.RandomState]bool{}
	restore := func(m model, name string) (any, error) { return nil, w.restoreCheckpoint(m, name, restored) }
	class := w.modelClass()
	declare.Method2(class, "save", "Writes a checkpoint of the whole state, with `data` and the recordings, and returns its path. "+
		"Call it between runs. Lua variables are not saved.", declare.String.Arg("path"), saveOptions, w.saveCheckpoint).Returns("string")
	declare.Method1(class, "restore", "Takes the state from a checkpoint. In a model built by the same script, the run goes on bit for bit. "+
		"It warns of any starting settings that the script has changed since the checkpoint was saved. "+
		"A damaged file, or one of another model, is refused and changes nothing.", declare.String.Arg("path"), restore).Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local ball = world:body{}
		world:run(1)
		world:save("fall.checkpoint")
		world:run(5)
		world:restore("fall.checkpoint")
		print(world.t, ball.y)`)
}

func (w *Workbench) saveCheckpoint(m model, name string, given *declare.Given) (any, error) {
	// The opening hooks may run, and write files of their own, so this one is opened after them.
	var content bytes.Buffer
	if err := m.Core().Save(w.host.Context(), &content, w.checkpointExtras(m, nil)); err != nil {
		return nil, err
	}
	return w.save(newDestination(name, given), func(file io.Writer) error {
		_, err := content.WriteTo(file)
		return err
	})
}

func (w *Workbench) restoreCheckpoint(m model, name string, restored map[lua.RandomState]bool) error {
	file, path, err := w.host.Files().OpenSaved(name)
	if err != nil {
		return prefixed(err)
	}
	defer file.Close()
	extras := w.checkpointExtras(m, func(changes []checkpoint.Change) { w.warnOfChangedStart(name, changes) })
	before := w.host.RandomState()
	if err := m.Core().Restore(w.host.Context(), file, extras); err != nil {
		return fmt.Errorf("cannot restore %s: %w", name, err)
	}
	if own := w.host.Files().Output(name); path != own {
		w.log.Info(fmt.Sprintf("restored from %s, since there is no %s", path, own))
	}
	w.warnOfRepeatedDraws(before, restored)
	return nil
}

// warnOfRepeatedDraws catches a loop of trials that each restore one checkpoint and then draw the same random numbers.
func (w *Workbench) warnOfRepeatedDraws(before lua.RandomState, restored map[lua.RandomState]bool) {
	now := w.host.RandomState()
	now.Seeds = 0
	reseededEachTrial := before.Seed != now.Seed && !before.JustSeeded()
	if restored[now] && before.Stream != now.Stream && !reseededEachTrial {
		w.warnOnce("restore has taken math.random back to the same numbers as before; for trials that differ, call math.randomseed after restore")
	}
	restored[now] = true
}

func (w *Workbench) exchangeRandom(r *checkpoint.Record) {
	if r.Restoring() && !r.Has("script_random") {
		return
	}
	r = r.Child("script_random")
	state := w.host.RandomState()
	r.Stream("stream", &state.Stream)
	r.Seed("seed", &state.Seed)
	r.Seed("seeds_given", &state.Seeds)
	r.Later(func() { w.host.SetRandomState(state) })
}

// checkpointExtras adds the script's own state to modelExtras.
func (w *Workbench) checkpointExtras(m model, changed func([]checkpoint.Change)) engine.Extras {
	extras := w.modelExtras(m, changed)
	own := extras.Data
	extras.Data = func(r *checkpoint.Record) {
		own(r)
		w.exchangeRandom(r)
		w.exchangeParams(r.Child("parameters"))
	}
	return extras
}

func (w *Workbench) modelExtras(m model, changed func([]checkpoint.Change)) engine.Extras {
	return engine.Extras{
		Methods: w.integrators, Changed: changed,
		DescribeStart: func(start *checkpoint.Start) { luadata.DescribeStart(m.Core(), start) },
		Attached:      func(other *engine.Model) engine.Extras { return w.modelExtras(modelOf(other), changed) },
		Data: func(r *checkpoint.Record) {
			luadata.Exchange(w.host.State(), w.registry, m.Core(), r)
			if equation, isEquation := m.(equationKind); isEquation {
				equation.shared().trail.Exchange(r)
			}
		},
	}
}

// exchangeParams only compares. A parameter's value lives in Lua variables, which a restore cannot reach.
func (w *Workbench) exchangeParams(r *checkpoint.Record) {
	for _, p := range w.params {
		now := settingOf(p.present())
		saved := now
		r.Text(p.name, &saved)
		if r.Has(p.name) && saved != now {
			r.Later(func() {
				w.warn("the checkpoint was saved with %s = %s, and now it is %s: the model's state and settings are the saved ones, "+
					"but its functions see the new value; give --set %[1]s=%[2]s to go on with the same run", p.name, saved, now)
			})
		}
	}
}
