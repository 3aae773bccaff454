package bindings

import (
	"errors"
	"fmt"
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// reactionsModel has an equation's state, with whole counts. It has no rate: its law serves only to make the propensities' argument.
type reactionsModel struct {
	*equationModel
	timeWasRead  bool // the propensity being evaluated has read m.t
	propensities []heldFunction
}

func (m *reactionsModel) shared() *equationModel { return m.equationModel }

func declareReactions(w *Workbench) {
	start := declare.Option("state", startingState.Described("a table of starting counts, such as { X = 100 }"),
		"The counts at the start, by name or as a list. Each is a whole number, or an array of them.").Required()
	propensity := declare.Option("propensity",
		declare.Callback("fun(t: number, s: table): number").Described("a function, such as function(t, s) return 0.1 * s.X end"),
		"The probability per unit time that the reaction happens. It may depend on the time.").Required()
	change := declare.Option("change", declare.Table.Described("a table such as { X = -1, Y = 1 }"),
		"What it adds to each count that it changes. For an array, give a table by index, as `{ u = { [3] = -1 } }`.").Required()
	list := declare.Option("reactions",
		declare.ListOf(declare.Options(propensity, change)).Described("a list of reactions, such as { { propensity = fn, change = { X = -1 } } }"),
		"Each has a `propensity`, a function of `(t, s)` that gives its probability per unit time, and a `change`, such as `{ X = -1, Y = 1 }`.").Required()

	class := equationClass[*reactionsModel](w, "Reactions", "Whole counts that change by reactions at random times.")
	// A propensity that reads the time from the model varies with it, like one that uses its first argument.
	declare.Getter(class, "t", declare.Number, "The present time. Inside an event's callback it is the time of the event.", func(m *reactionsModel) float64 {
		m.timeWasRead = true
		return m.Time()
	}).Unit("s")
	declareEquationTrail[*reactionsModel](w)

	declare.Func1(w.namespace("sim"), "reactions",
		"A model of whole counts, simulated exactly, one reaction at a time, by Gillespie's method. `dt` sets only the interval between frames.",
		declare.Options(start, list, class).Arg("options"),
		func(given *declare.Given) (any, error) {
			m := &reactionsModel{equationModel: newEquationModel(w, start.Of(given), "propensity")}
			var reactions []equation.Reaction
			for i, entry := range list.Of(given) {
				reaction, err := m.newReaction(fmt.Sprintf("reactions[%d]", i+1), propensity.Of(entry), change.Of(entry))
				if err != nil {
					return nil, err
				}
				reactions = append(reactions, reaction)
			}
			network, err := equation.NewReactions(reactions, start.Of(given).numbers...)
			if err != nil {
				return nil, prefixed(err)
			}
			m.bind(network.Model, network.State)
			w.hold(m, nil, m.propensities...)
			return w.registerModel(m, given)
		}).Returns("Reactions").Example(`
		local sample = sim.reactions{
		  state = { parent = 1000, daughter = 0 },
		  reactions = { { propensity = function(_, s) return 0.1 * s.parent end, change = { parent = -1, daughter = 1 } } },
		}
		sample:run(10)
		print(sample.state)`)
}

func (m *reactionsModel) newReaction(name string, fn *glua.LFunction, change *glua.LTable) (equation.Reaction, error) {
	locate := func(err error) error { return m.w.host.Blame(fn, err) }
	changes, err := m.readChanges("the change of "+name, change)
	p := &propensityFunction{model: m, subject: "the propensity of " + name}
	p.set(fn)
	m.propensities = append(m.propensities, heldFunction{fn: &fn, role: p.subject, install: func() error {
		p.set(fn)
		return nil
	}})
	return equation.Reaction{Propensity: p.evaluate, Changes: changes, Locate: locate}, locate(err)
}

func (m *reactionsModel) readChanges(subject string, table *glua.LTable) (changes []equation.Change, _ error) {
	r := m.w.registry
	add := func(slot lower.Slot, index int, value glua.LValue) error {
		by, isNumber := value.(glua.LNumber)
		if !isNumber {
			return fmt.Errorf("%s must have a whole number for %s, not %s", subject, slotLabel(slot), r.Describe(value))
		}
		changes = append(changes, equation.Change{Place: slot.First + index, By: float64(by)})
		return nil
	}
	for key, value := range declare.Pairs(table) {
		slot, found := m.find(key)
		if !found || slot.Key != key {
			return nil, fmt.Errorf("%s has %s", subject, m.describeUnknownKey(r, key))
		}
		if slot.Kind == lower.NumberSlot {
			if err := add(slot, 0, value); err != nil {
				return nil, err
			}
			continue
		}
		entries, isTable := value.(*glua.LTable)
		if !isTable {
			return nil, fmt.Errorf("%s must have a table by index for %s, such as { [1] = -1 }, not %s", subject, slotLabel(slot), r.Describe(value))
		}
		for key, value := range declare.Pairs(entries) {
			index, err := declare.IntegerBetween(1, slot.Size).Convert(r, "an index of "+slotLabel(slot)+" in "+subject, key)
			if err == nil {
				err = add(slot, index-1, value)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return changes, nil
}

// propensityFunction is a script's function from a time and the counts to a number.
type propensityFunction struct {
	model    *reactionsModel
	subject  string
	fn       *lower.Equation
	usesTime bool // as its first argument
	result   [1]float64
	stream   rand.PCG // stays zero unless the function draws from it, which is an error
}

func (p *propensityFunction) set(fn *glua.LFunction) {
	m := p.model
	p.usesTime = lower.MayUseFirstArgument(fn)
	p.fn = m.w.compiler.Scalar(fn, lower.State{Slots: m.slots, Size: m.size})
}

var errRandomPropensity = errors.New("a propensity cannot draw random numbers, since it is asked many times between two reactions; " +
	"for a rate that wanders, draw it in an event, such as every(), and keep it in the model's data")

// evaluate is an equation.Reaction's Propensity.
func (p *propensityFunction) evaluate(t float64, counts []float64) (rate float64, usedTime bool, err error) {
	m := p.model
	m.timeWasRead = false
	if !p.fn.Call(t, counts, p.result[:], &p.stream) {
		p.result[0], err = p.interpret(t, counts)
	}
	if p.stream != (rand.PCG{}) {
		p.stream = rand.PCG{}
		err = m.w.host.Blame(p.fn.Function(), errRandomPropensity)
	}
	return p.result[0], p.usesTime || m.timeWasRead, err
}

func (p *propensityFunction) interpret(t float64, counts []float64) (float64, error) {
	w, law := p.model.w, p.model.law
	fn := p.fn.Function()
	defer w.host.UseRandom(w.host.UseRandom(&p.stream))
	argument := law.argument(counts)
	rate, err := callFor(w, declare.AnyNumber, p.subject, fn, glua.LNumber(t), argument)
	if err != nil {
		return 0, law.withArgumentHint(fn, err)
	}
	return rate, law.checkUnchanged(fn, argument, counts)
}
