package bindings

import (
	"errors"
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/declare"
)

// pdeModel is a PDE whose functions are a script's.
type pdeModel struct {
	*pde.PDE
	w          *Workbench
	rate       *glua.LFunction
	functions  map[*glua.LFunction]*nodeRule // see evaluate
	conditions []heldFunction                // the boundary's functions, which are read before the model exists
}

var (
	sourceType = declare.OneOf(declare.Loose(declare.Number), declare.Loose(declare.Callback("fun(x: number, y: number): number"))).
			Described("a finite number, or a function of (x, y), which data.interpolate can make of an array")
	timedSourceType = declare.OneOf(declare.Loose(declare.Number), declare.Loose(declare.Callback("fun(t: number, x: number, y: number): number"))).
			Described("a finite number, or a function of (t, x, y)")
	gridCellsType = declare.OneOf(
		declare.Map(declare.Count, func(n int) ([]int, error) { return []int{n}, nil }),
		declare.ListOf(declare.Count).Where("", func(cells []int) bool { return len(cells) == 1 || len(cells) == 2 }),
	).Described("a whole number that is 2 or more, or two of them such as { 40, 20 }")
)

func declarePDE(w *Workbench) {
	class := declare.NewClass[*pdeModel](w.registry, "PDE",
		"Partial differential equations on a uniform grid in one or two dimensions, solved by the method of lines.").
		Print(func(m *pdeModel) string {
			return fmt.Sprintf("PDE (%s) of %s on %v", modelSummary(m), strings.Join(m.Names(), ", "), m.Grid)
		})
	inheritModel(w, class)
	rate := declare.Field(class, "rate", declare.Callback("fun(t: number, p: table): table"),
		"Returns the rate of change of each variable at one node. `p` has the position `x` and `y`, the spacings `dx` and `dy`, "+
			"and for each variable `u` its value `u`, its central differences `u_x`, `u_y`, `u_xx`, `u_yy` and `u_xy`, "+
			"and the one-sided `u_x_backward`, `u_x_forward`, `u_y_backward` and `u_y_forward`.",
		func(m *pdeModel) *glua.LFunction { return m.rate },
		func(m *pdeModel, fn *glua.LFunction) error {
			engine.Set(m.Model, &m.rate, fn)
			m.SetRate(&m.newRule(fn, true).Rule)
			return nil
		}).Required()

	ends := arrayType.Where("its two ends, such as { 0, 1 }", func(ends []float64) bool { return len(ends) == 2 && finite(ends[0]+ends[1]) })
	x := declare.Option("x", ends, "The ends of the domain.").Required()
	y := declare.Option("y", ends, "The ends of a second axis, which makes it two-dimensional.")
	cells := declare.Option("cells", gridCellsType, "The number of intervals, or in two dimensions `{ nx, ny }`. "+
		"An axis of n cells has n + 1 nodes, or n if it is periodic.").Required()
	state := declare.Option("state", declare.NamedOf(sourceType).Described("a table of starting values, such as { u = 0 }"),
		"For each variable its starting value: a number, or a function of `(x, y)`.").Required()
	boundary := declare.Option("boundary", boundaryType, "`\"periodic\"`, or for each variable one condition or a table of "+
		"`left`, `right`, `bottom` and `top`. A condition is a value, a function of `(t, x, y)`, `{ slope = }` with a value or a function, "+
		"or `\"periodic\"` on both sides of an axis. A slope is the derivative along the axis, not along the outward normal. Reading a derivative that needs a missing condition is an error.")
	velocities := declare.Option("velocities", declare.NamedOf(declare.String).Described(`a table such as { u = "v" }`),
		"Says which variable is the rate of which, as `{ u = \"v\" }`, for the integrators that need it. Where a boundary or a hold fixes `u`, `v` is the rate of change of that fixed value.")

	declare.Func1(w.namespace("sim"), "pde", "A model that follows partial differential equations.",
		declare.Options(x, y, cells, state, boundary, rate, velocities, class).Arg("options"),
		func(given *declare.Given) (_ any, err error) {
			m := &pdeModel{w: w, functions: map[*glua.LFunction]*nodeRule{}}
			var d pde.Definition
			for _, start := range state.Of(given) {
				values, _ := m.source("state."+start.Name, start.Value, false)
				d.Variables = append(d.Variables, pde.Variable{Name: start.Name, Start: values})
			}
			d.Grid, err = newPDEGrid(x.Of(given), y.Of(given), cells.Of(given))
			if err == nil && len(d.Variables) > 0 {
				err = errors.Join(m.readBoundary(&d, boundary.Of(given)), readPDEVelocities(&d, velocities.Of(given)))
			}
			if err == nil {
				m.PDE, err = pde.New(d)
			}
			if err != nil {
				return nil, prefixed(err)
			}
			if _, err := w.registerModel(m, given); err != nil {
				return nil, err
			}
			w.hold(m, nil, m.conditions...)
			return m, prefixed(m.Start())
		}).Returns("PDE").Example(`
		local rod = sim.pde{
		  x = { 0, 1 }, cells = 20, dt = 0.001,
		  state = { u = function(x) return math.sin(math.pi * x) end },
		  boundary = { u = 0 },
		  rate = function(_, p) return { u = p.u_xx } end,
		}
		rod:run(0.1)
		print(rod:value("u", 0.5), math.exp(-math.pi ^ 2 * 0.1))`)
	declarePDEValues(class)
	declareHold(w, class)
	declareSteady(w, class)
	declareGridStudies(w)
}

func newPDEGrid(x, y []float64, cells []int) (g pde.Grid, _ error) {
	g[0] = pde.Axis{Low: x[0], High: x[1], Cells: cells[0]}
	switch {
	case y == nil && len(cells) == 2:
		return g, fmt.Errorf("cells has two numbers, but there is no y; give y = { 0, 1 } for two dimensions, or cells = %d for one", cells[0])
	case y != nil && len(cells) == 1:
		return g, fmt.Errorf("with y there are two dimensions, so cells needs a number for each; write cells = { %d, %[1]d }", cells[0])
	case y != nil:
		g[1] = pde.Axis{Low: y[0], High: y[1], Cells: cells[1]}
	}
	return g, nil
}

func readPDEVelocities(d *pde.Definition, pairs []declare.Named[string]) error {
	for _, pair := range pairs {
		for _, name := range [...]string{pair.Name, pair.Value} {
			if d.Find(name) < 0 {
				return fmt.Errorf("velocities names %w", unknownVariable(d, name))
			}
		}
		d.Velocities = append(d.Velocities, pde.Pair{Position: d.Find(pair.Name), Velocity: d.Find(pair.Value)})
	}
	return nil
}

// unknownVariable is the end of a message.
func unknownVariable(d *pde.Definition, name string) error {
	return fmt.Errorf("%q, which is not a variable of the state%s", name, declare.Hint(name, d.Names()))
}

func (m *pdeModel) unknownVariable(name string) error { return unknownVariable(&m.Definition, name) }

// variable is the place of the one that a script names.
func (m *pdeModel) variable(name string) (int, error) {
	if i := m.Find(name); i >= 0 {
		return i, nil
	}
	return 0, declare.Errorf("it names %v", m.unknownVariable(name))
}

// source takes a value of sourceType or, if it is timed, of timedSourceType. For a function it also gives the heldFunction.
func (m *pdeModel) source(subject string, given any, timed bool) (pde.Source, []heldFunction) {
	fn, isFunction := given.(*glua.LFunction)
	if !isFunction {
		constant, _ := given.(float64)
		return pde.Source{Constant: constant}, nil
	}
	at := func(t, x, y float64) (float64, error) {
		arguments := []glua.LValue{glua.LNumber(t), glua.LNumber(x), glua.LNumber(y)}[:1+m.Grid.Dims()]
		if !timed {
			arguments = arguments[1:]
		}
		result, err := m.callAt(fn, arguments)
		if number, ok := result.(glua.LNumber); err != nil || ok && finite(float64(number)) {
			return float64(number), err
		}
		place := strings.Join(xslices.Map(arguments, glua.LValue.String), ", ")
		return 0, m.w.host.Blame(fn, missingReturn(result, fmt.Errorf("the function for %s must return a finite number, but for (%s) it returned %s",
			subject, place, m.w.registry.Describe(result))))
	}
	return pde.Source{Func: at}, []heldFunction{{fn: &fn, role: subject}}
}

// callAt calls a function of a position, with math.random drawing from the model's stream.
func (m *pdeModel) callAt(fn *glua.LFunction, arguments []glua.LValue) (glua.LValue, error) {
	host := m.w.host
	defer host.UseRandom(host.UseRandom(m.Random()))
	result, err := host.Call(fn, arguments...)
	wantsMore := !fn.IsG && int(fn.Proto.NumParameters) > len(arguments)
	if failure := scriptError(err); failure != nil && wantsMore && strings.Contains(failure.Message, "nil") {
		failure.Hint = fmt.Sprintf("this equation is in %s, so the function is given only %s",
			english.Count(m.Grid.Dims(), "dimension"), english.Count(len(arguments), "argument"))
	}
	return result, err
}
