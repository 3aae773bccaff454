package bindings

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// beginnerWarnings tracks common mistakes that are not errors, and so would silently give a wrong answer or none.
type beginnerWarnings struct {
	largeAngles  bool // the script has used an angle beyond a turn; only its first is checked for degrees
	figureMade   bool
	figureOutput bool
	shortRuns    []shortRun // one for each line of the script
}

// shortRun is a model whose whole run so far is less than one frame of the default dt.
type shortRun struct {
	model    *engine.Model
	place    string
	duration float64
}

// declareDegreeWarnings makes the standard trigonometric functions look out for degrees.
func declareDegreeWarnings(w *Workbench) {
	L := w.host.State()
	for _, name := range []string{"sin", "cos", "tan"} {
		fn := L.GetField(L.GetGlobal("math"), name).(*glua.LFunction)
		plain := fn.GFunction
		fn.GFunction = func(L *glua.LState) int {
			if x, ok := L.Get(1).(glua.LNumber); ok && w.inDegrees(float64(x), commonAngle) {
				w.warnOfDegrees(w.host.Where(L), float64(x))
			}
			return plain(L)
		}
	}
}

// angle is a number of radians, with a warning if it looks like degrees.
func (w *Workbench) angle(number declare.Type[float64]) declare.Type[float64] {
	return declare.Map(number, func(x float64) (float64, error) {
		w.checkAngle(x)
		return x, nil
	}).Back(func(x float64) any { return x })
}

func (w *Workbench) checkAngle(x float64) {
	if w.inDegrees(x, roundAngle) {
		w.warnOfDegrees(w.where(), x)
	}
}

// commonAngle is the strict test, for sin, cos and tan, where another round number may well be a phase, as in cos(20).
func commonAngle(degrees float64) bool {
	return slices.Contains([]float64{30, 45, 60, 90, 180, 270, 360}, degrees)
}

// roundAngle is the loose test, for a direction or a rotation.
func roundAngle(degrees float64) bool { return degrees <= 360 && math.Mod(degrees, 5) == 0 }

func (w *Workbench) isFirstLargeAngle(x float64) bool {
	size := math.Abs(x)
	return size > 2*math.Pi && !w.mistakes.largeAngles && !math.IsInf(size, 0)
}

// inDegrees reports whether x is the script's first angle beyond a turn, and looks like degrees.
func (w *Workbench) inDegrees(x float64, likely func(degrees float64) bool) bool {
	if !w.isFirstLargeAngle(x) {
		return false
	}
	w.mistakes.largeAngles = true
	return likely(math.Abs(x))
}

func (w *Workbench) warnOfDegrees(place string, x float64) {
	w.warnIn(place, "angles are in radians, so %g is %.3g turns; if degrees are meant, write math.rad(%g)", x, math.Abs(x)/(2*math.Pi), x)
}

func (w *Workbench) warnOfUnusedFigures() {
	if w.mistakes.figureMade && !w.mistakes.figureOutput && !w.options.InSweep && (!w.live.IsOpen() || !w.finished) {
		w.warn(`a figure was made but never used; end it with :save("name.png") or :show()`)
	}
}

// noteRun is called after each run. A short one is only noted, since the script may be a loop of many such runs.
func (w *Workbench) noteRun(m model, duration float64) {
	core := m.Core()
	if core.Frames() > 1 {
		w.mistakes.shortRuns = slices.DeleteFunc(w.mistakes.shortRuns, func(run shortRun) bool { return run.model == core })
		return
	}
	if core.Frames() == 0 || duration >= core.DT() || !core.DTIsDefault() || core.Integrator() == nil || core.Integrator().Adaptive {
		return
	}
	if m, isWorld := m.(*world.World); isWorld && len(m.Forces()) == 0 { // one step is exact
		return
	}
	place := w.where()
	if !slices.ContainsFunc(w.mistakes.shortRuns, func(run shortRun) bool { return run.place == place }) {
		w.mistakes.shortRuns = append(w.mistakes.shortRuns, shortRun{core, place, duration})
	}
}

func (w *Workbench) warnOfShortRuns() {
	for _, run := range w.mistakes.shortRuns {
		w.warnIn(run.place, "this run of %g is shorter than the default dt, so it was a single step, "+
			"which passes over whatever happens within it; give a dt such as %.3g", run.duration, run.duration/1000)
	}
	w.mistakes.shortRuns = nil
}
