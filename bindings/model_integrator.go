package bindings

import (
	"errors"
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/lua/declare"
)

func declareIntegrators(w *Workbench) {
	numbers := declare.ListOf(declare.Number)
	name := declare.Option("name", declare.String.Where("a name that is not empty", func(s string) bool { return s != "" }),
		"What `integrator` and the studies will call it. Using a name again replaces the method, for the models that choose it from then on.").
		Required()
	step := declare.Option("step",
		declare.Callback("fun(f: (fun(t: number, y: Array): Array), t: number, y: Array, dt: number, memory: table): Array"),
		"Returns the state at `t + dt`. `y` is the state at `t` as an array, and `f(t, y)` gives its rate. "+
			"`memory` is a table that lasts from step to step, and is in checkpoints. It is empty at the start, and is emptied when the state is changed from outside the integrator.")
	a := declare.Option("a", declare.ListOf(numbers), "The matrix of a Butcher tableau, as a list of rows. A row may leave out its trailing zeros. "+
		"An entry on or above the diagonal makes the method implicit.")
	b := declare.Option("b", numbers, "The weights of the tableau, which sum to 1.")
	c := declare.Option("c", numbers, "The times of the stages, as fractions of the step.").DefaultText("the sums of the rows of `a`")
	declare.Func1(w.namespace("sim"), "integrator",
		"Adds an integrator of your own, from a step function or a Butcher tableau, and returns its name.",
		declare.Options(name, step, a, b, c).Arg("options"),
		func(given *declare.Given) (_ any, err error) {
			var method *integrate.Method
			switch hasTableau := a.In(given) || b.In(given) || c.In(given); {
			case integrate.Find(integrate.Methods(), name.Of(given)) != nil:
				err = fmt.Errorf("%q is built in; give yours another name, such as %q", name.Of(given), "my_"+name.Of(given))
			case step.In(given) && !hasTableau:
				fn := step.Of(given)
				method = integrate.FromStep(name.Of(given), w.stepFunction(name.Of(given), &fn))
				if w.host.MayPrompt() {
					w.stepFunctions[method] = &fn
				}
			case !step.In(given) && a.In(given) && b.In(given):
				method, err = integrate.FromTableau(name.Of(given), integrate.Tableau{A: a.Of(given), B: b.Of(given), C: c.Of(given)})
			default:
				err = errors.New("give either step = function(f, t, y, dt), or a tableau with a and b")
			}
			if err != nil {
				return nil, prefixed(err)
			}
			if err := w.checks.marking.claimIntegrator(method.Name); err != nil {
				return nil, err
			}
			w.integrators = append(slices.DeleteFunc(w.integrators, func(old *integrate.Method) bool { return old.Name == method.Name }), method)
			return method.Name, nil
		}).Returns("string").Example(`
		sim.integrator{ name = "my_euler", step = function(f, t, y, dt) return y + dt * f(t, y) end }
		sim.integrator{ name = "ralston", a = { {}, { 2 / 3 } }, b = { 1 / 4, 3 / 4 } }
		for _, name in ipairs{ "my_euler", "ralston" } do
		  local decay = sim.ode{ state = { 1 }, rate = function(_, s) return { -s[1] } end, integrator = name }
		  decay:run(1)
		  print(name, decay.state[1] - math.exp(-1))
		end`)

	w.registry.Topic("Integrators", integrate.None().Name, integrate.None().About)
	for _, method := range integrate.Methods() {
		w.registry.Topic("Integrators", method.Name, describeIntegrator(method))
		for _, alias := range method.Aliases {
			w.registry.Topic("Integrators", alias, fmt.Sprintf("Another name for `%s`. %s", method.Name, describeIntegrator(method)))
		}
	}
}

func describeIntegrator(method *integrate.Method) string {
	kind := "explicit"
	if method.Implicit {
		kind = "implicit"
	}
	if method.Adaptive {
		kind += " and adaptive"
	}
	text := fmt.Sprintf("The %s method: order %d, %s. %s", method.Title, method.Order, kind, method.About)
	if method.Split {
		text += " In `sim.ode` it needs `velocities`."
	}
	return text
}

// stepFunction is a script's step(f, t, y, dt, memory).
func (w *Workbench) stepFunction(name string, fn **glua.LFunction) integrate.StepFunc {
	subject := fmt.Sprintf("what the step of %q returns", name)
	return func(rate func(t float64, y, dydt []float64) error, t float64, y []float64, h float64, next []float64, memory *any) error {
		if *memory == nil {
			*memory = w.host.State().CreateTable(0, 0)
		}
		stepping := true
		f := w.host.Function(func(L *glua.LState) int {
			if !stepping {
				w.host.Raise(L, errors.New("f belongs to a step that has ended; use the f that this step was given"))
			}
			dydt, err := w.stageRate(rate, len(y), L.Get(1), L.Get(2))
			if err != nil {
				w.host.Raise(L, err)
			}
			L.Push(w.registry.Value(dydt))
			return 1
		})
		value, err := w.host.Call(*fn, f, glua.LNumber(t), w.registry.Value(slices.Clone(y)), glua.LNumber(h), (*memory).(*glua.LTable))
		stepping = false
		if err != nil {
			return err
		}
		result, err := w.stateArray(subject, len(y), value)
		copy(next, result)
		return w.host.Blame(*fn, err)
	}
}

// stageRate is a step function's f(t, y).
func (w *Workbench) stageRate(rate func(t float64, y, dydt []float64) error, length int, time, state glua.LValue) ([]float64, error) {
	t, err := declare.Number.Convert(w.registry, "t in f(t, y)", time)
	if err != nil {
		return nil, err
	}
	y, err := w.stateArray("y in f(t, y)", length, state)
	if err != nil {
		return nil, err
	}
	dydt := make([]float64, length)
	return dydt, rate(t, y, dydt)
}

func (w *Workbench) stateArray(subject string, length int, value glua.LValue) ([]float64, error) {
	y, err := arrayType.Convert(w.registry, subject, value)
	if err == nil && len(y) != length {
		err = fmt.Errorf("%s must have a value for each of the state's %d, and has %d", subject, length, len(y))
	}
	return y, err
}

// integratorType is the name of a built-in integrator or of one that the script has added.
func (w *Workbench) integratorType() declare.Type[*integrate.Method] {
	methods := func() []*integrate.Method {
		return append(append(integrate.Methods(), w.integrators...), integrate.None())
	}
	names := declare.ChoiceFrom(`the name of an integrator, such as "rk4"`, func() (names []string) {
		for _, method := range methods() {
			names = append(append(names, method.Name), method.Aliases...)
		}
		return names
	})
	find := func(name string) (*integrate.Method, error) {
		method := integrate.Find(methods(), name)
		if slices.Contains(method.Aliases, name) {
			method.Title = name // for legends
		}
		return method, nil
	}
	return declare.Map(names, find).
		Back(func(method *integrate.Method) any {
			if method == nil {
				return nil
			}
			return method.Name
		})
}
