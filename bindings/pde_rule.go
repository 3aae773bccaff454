package bindings

import (
	"errors"
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// nodeRule is a pde.Rule that is a script's function: a rate, fn(t, p), or a number, fn(p).
type nodeRule struct {
	pde.Rule
	model    *pdeModel
	compiled *lower.Rule
	isRate   bool

	// For the interpreter:
	p       *glua.LTable // is empty, so that every access comes to its metatable
	columns map[glua.LValue]*pde.Column
	node    int // −1 outside a call
}

func (m *pdeModel) newRule(fn *glua.LFunction, isRate bool) *nodeRule {
	r := &nodeRule{model: m, isRate: isRate, node: -1}
	r.Apply = r.apply
	if isRate {
		r.compiled = m.w.compiler.NodeRate(m.PDE, &r.Rule, fn)
	} else {
		r.compiled = m.w.compiler.NodeFunction(m.PDE, &r.Rule, fn)
	}
	return r
}

// evaluate is fn(p) at each node. The compiled code of a few functions is cached, since a recording asks for the same ones at each frame.
func (m *pdeModel) evaluate(fn *glua.LFunction) ([]float64, error) {
	const maxCached = 8
	r := m.functions[fn]
	if r == nil || r.node >= 0 { // A function that calls itself through the model needs a second rule.
		if len(m.functions) == maxCached {
			clear(m.functions)
		}
		r = m.newRule(fn, false)
		m.functions[fn] = r
	}
	return m.Evaluate(&r.Rule)
}

func (r *nodeRule) apply() (err error) {
	m := r.model
	first := r.compiled.Run(r.Nodes, m.Random(), m.Model)
	if first == r.Nodes {
		return nil
	}
	raised := m.w.runInModel(m, func(L *glua.LState) { err = r.interpret(L, first) })
	if failure := scriptError(raised); failure != nil {
		r.explain(failure)
	}
	r.node = -1
	if raised != nil {
		return raised
	}
	return m.w.host.Blame(r.compiled.Function(), err)
}

// explain adds the place, and the likely cause if the function's parameters are the wrong ones.
func (r *nodeRule) explain(failure *lua.Error) {
	fn := r.compiled.Function()
	misread := strings.Contains(failure.Message, "attempt to index")
	switch {
	case misread && !fn.IsG && r.isRate && fn.Proto.NumParameters == 1:
		failure.Hint = "the node is the second argument: write rate = function(t, p)"
	case misread && !fn.IsG && !r.isRate && fn.Proto.NumParameters == 2:
		failure.Hint = "the node is the only argument: write function(p)"
	case !strings.HasPrefix(failure.Message, "p"): // A misuse of p is the same at every node.
		failure.Append(", at " + r.model.Grid.Place(r.node))
	}
}

func (r *nodeRule) interpret(L *glua.LState, first int) error {
	if r.p == nil {
		r.makeArgument(L)
	}
	arguments := [2]glua.LValue{r.p, glua.LNil}
	if r.isRate {
		arguments = [2]glua.LValue{glua.LNumber(r.Time), r.p}
	}
	for r.node = first; r.node < r.Nodes; r.node++ {
		result := callOnce(L, r.compiled.Function(), arguments[0], arguments[1])
		if err := r.store(result); err != nil {
			return missingReturn(result, err)
		}
	}
	return nil
}

func (r *nodeRule) makeArgument(L *glua.LState) {
	host := r.model.w.host
	r.columns = map[glua.LValue]*pde.Column{}
	r.p = L.NewTable()
	meta := L.NewTable()
	r.p.Metatable = meta
	meta.RawSetString("__index", host.Function(func(L *glua.LState) int {
		value, err := r.read(L.Get(2))
		if err != nil {
			host.Raise(L, err)
		}
		L.Push(glua.LNumber(value))
		return 1
	}))
	meta.RawSetString("__newindex", host.Function(func(L *glua.LState) int {
		host.Raise(L, errors.New("p cannot be changed; use a local variable for working, and change the state with set, in an event or between runs"))
		return 0
	}))
}

func (r *nodeRule) read(key glua.LValue) (_ float64, err error) {
	if r.node < 0 {
		return 0, errors.New("p is good only while its function runs; afterwards use value(name, x)")
	}
	column := r.columns[key]
	if column == nil {
		field, found := r.model.FindField(key.String())
		if !found {
			return 0, r.unknownField(key.String())
		}
		column, err = r.Column(field)
		if err != nil {
			return 0, err
		}
		r.columns[key] = column
	}
	return column.Values()[r.node], nil
}

func (r *nodeRule) unknownField(name string) error {
	plane := r.model.Definition
	plane.Grid[1].Cells = 1
	if _, found := plane.FindField(name); found {
		return fmt.Errorf("p.%s needs two dimensions, and this equation has only x; give it y = { 0, 1 } and cells = { nx, ny }", name)
	}
	return fmt.Errorf("p has no field '%s'%s", name, declare.Hint(name, r.model.FieldNames()))
}

func (r *nodeRule) store(result glua.LValue) error {
	m := r.model
	if !r.isRate {
		number, ok := result.(glua.LNumber)
		if !ok {
			return fmt.Errorf("a function of p must return a number, not %s, at %s", m.w.registry.Describe(result), m.Grid.Place(r.node))
		}
		r.Results[r.node] = float64(number)
		return nil
	}
	rates, ok := result.(*glua.LTable)
	if !ok {
		return fmt.Errorf("rate must return a table like %s, not %s", m.rateSyntax(), m.w.registry.Describe(result))
	}
	for key := range declare.Pairs(rates) {
		if name, named := key.(glua.LString); !named {
			return fmt.Errorf("what rate returns has an entry with no name; write it as %s", m.rateSyntax())
		} else if m.Find(string(name)) < 0 {
			return fmt.Errorf("what rate returns has %w", m.unknownVariable(string(name)))
		}
	}
	for i, v := range m.Variables {
		rate := rates.RawGetString(v.Name)
		number, ok := rate.(glua.LNumber)
		if !ok {
			return fmt.Errorf("what rate returns must have a number for %q, not %s, at %s; give every variable, as in %s",
				v.Name, m.w.registry.DescribeNonNumber(rate), m.Grid.Place(r.node), m.rateSyntax())
		}
		r.Results[i*r.Nodes+r.node] = float64(number)
	}
	return nil
}

func (m *pdeModel) rateSyntax() string {
	return "{ " + strings.Join(m.Names(), " = …, ") + " = … }"
}
