package bindings

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// resume runs a script that saves "run", and then in a new workbench one that finds that file as `saved`.
func resume(t *testing.T, first, second string) *bench {
	saver, heir := newBench(t), newBench(t)
	saver.mustRun(first)
	heir.mustRun(fmt.Sprintf("saved = %q ", filepath.Join(saver.out, "run")) + second)
	return heir
}

func TestARestoreNamesEachChangedStartingSetting(t *testing.T) {
	const (
		pair = `m = sim.world{} a, b = m:body{ name = "ball" }, m:body{ pos = vec(1, 0) } `
		ode  = `m = sim.ode{ state = { x = 1 }, rate = function(_, s) return { x = -s.x } end } `
	)
	for want, model := range map[string]string{
		"gravity of the world was vec(0, -1, 0), and is now vec(0, -2, 0)": `m = sim.world{ gravity = vec(0, -X) }`,
		"mass of body 1 (ball) was 1, and is now 2":                        pair + `a.mass = X`,
		"vel of body 2 was vec(0, 0, 0), and is now vec(1, 0, 0)":          pair + `b.vel = vec(X - 1, 0)`,
		"dt was 0.1, and is now 0.2":                                       pair + `m.dt = X / 10`,
		`seed was "1", and is now "2"`:                                     pair + `m.seed = X`,
		"k of spring 1 was 1, and is now 2":                                pair + `m:spring{ a, b, k = X }`,
		"speed of rule 1 was 1, and is now 2":                              pair + `m:flock{ radius = 1, speed = X }`,
		"point of plane 1 was":                                             pair + `m:plane{ point = vec(0, -X) }`,
		"rate of emitter 1 was 1, and is now 2":                            pair + `m:emitter{ rate = X }`,
		"time of timer 1 was 1, and is now 2":                              pair + `m:at(X, function() end)`,
		"body 2's data.fuel was 1, and is now 2":                           pair + `b.data.fuel = X`,
		"data.gains[2] was 1, and is now 2":                                ode + `m.data.gains = { 5, X }`,
		"data.new has changed":                                             ode + `m.data.new = X == 2 or nil`,
		"the starting x was 1, and is now 2":                               ode + `m.state.x = X`,
		`integrator was "euler", and is now "rk4"`:                         ode + `m.integrator = ({ "euler", "rk4" })[X]`,
		`rule of the grid was "B1/S23", and is now "B2/S23"`:               `m = sim.grid{ rule = "BX/S23" }`,
		"the starting pattern has changed":                                 `m = sim.grid{} m:set(X, 1, 1)`,
		"diffusion of the grid was 0.1, and is now 0.2":                    `m = sim.field{ width = 3, height = 3, diffusion = 0.X }`,
	} {
		first := strings.ReplaceAll(model, "X", "1") + ` m:step(3) m:save("run")`
		log := resume(t, first, strings.ReplaceAll(model, "X", "2")+` m:restore(saved)`).stderr.String()
		if !strings.Contains(log, want) || strings.Count(log, "\n") != 2 {
			t.Errorf("got %q, want only %q", log, want)
		}
	}
}

func TestAChangedStartIsNamedBrieflyAndAtEveryResume(t *testing.T) {
	const model = `m = sim.world{} for i = 1, 100 do m:body{ pos = vec(i, X) } end m:drag{ linear = X } `
	edited := strings.ReplaceAll(model, "X", "2")
	heir := resume(t, strings.ReplaceAll(model, "X", "1")+`m:save("run")`, edited+`m:restore(saved) m:step() m:save("second")`)
	heir.mustRun(edited + `m:restore("second") m:restore("second") m:reset() m:save("afresh")` + edited + `m:restore("afresh")`)
	log := heir.stderr.String()
	if strings.Count(log, "linear of drag 1") != 2 || strings.Count(log, "and 93 more") != 2 || strings.Count(log, "\n") != 20 {
		t.Error(log)
	}
}

func TestWhatARunChangesIsNoChangeOfItsStart(t *testing.T) {
	const model = `m = sim.world{ gravity = vec(0, -1) } b = m:body{} s = m:spring{ b, vec(1, 0), k = 1 } m.data.n = 0
		m:at(0.01, function() m.gravity, s.k = vec(0, -2), 2 end) other = sim.grid{ width = 9, height = 9 } `
	const changes = `m.gravity, m.dt, m.seed, s.k, b.mass, b.pos, m.data.n = vec(0, 0), 0.3, 7, 3, 3, vec(5, 5), 1 `
	const goOn = `m:restore(saved) m.dt = 0.1 m:step() m:save("next") other:fill(0.5) other:save("filled") `
	heir := resume(t, model+`m:step(5) `+changes+`m:save("run")`, model+goOn+model+`m:restore("next") other:restore("filled")`)
	if heir.stderr.Len() > 0 {
		t.Error(heir.stderr.String())
	}
	for _, name := range sceneNames(t) {
		b := sceneBench(t)
		b.mustRun(fmt.Sprintf(`local m = scenes.make(%q, 1) m:step(30) m:save("run") scenes.make(%[1]q, 1):restore("run")`, name))
		if strings.Contains(b.stderr.String(), "script's start") {
			t.Errorf("%s: %s", name, &b.stderr)
		}
	}
}

func TestARestoreBringsBackTheScriptsRandomNumbers(t *testing.T) {
	const draw = ` print(math.random(), sim.world{}.seed) `
	const first = `m = sim.world{}` + draw + `m:save("run")`
	unbroken := newBench(t)
	unbroken.mustRun(first + draw)
	heir := resume(t, first, `m = sim.world{} m:restore(saved)`+draw)
	if _, want, _ := strings.Cut(unbroken.stdout.String(), "\n"); heir.stdout.String() != want || heir.stderr.Len() > 0 {
		t.Errorf("got %q and %q, want %q", &heir.stdout, &heir.stderr, want)
	}
	for trial, repeats := range map[string]bool{
		`m:restore(saved) math.random()`:                        true,
		`math.randomseed(i + 1) m:restore(saved) math.random()`: true,
		`m:restore(saved) math.randomseed(i + 1) math.random()`: false,
		`m:restore(saved) m:step()`:                             false,
	} {
		log := resume(t, first, `m = sim.world{} for i = 1, 3 do `+trial+` end`).stderr.String()
		if strings.Contains(log, "math.randomseed after restore") != repeats {
			t.Errorf("%s gave %q", trial, log)
		}
	}
}
