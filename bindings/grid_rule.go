package bindings

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/natives"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/declare"
)

// cellCaller calls a script's function for cell after cell under one Protect, and adds the cell to any error.
type cellCaller struct {
	w     *Workbench
	fn    *glua.LFunction
	title string
	x, y  int
}

func (c *cellCaller) protect(m model, run func(L *glua.LState) error) (err error) {
	raised := c.w.runInModel(m, func(L *glua.LState) { err = run(L) })
	if raised == nil {
		return err
	}
	if failure := scriptError(raised); failure != nil {
		failure.Append(fmt.Sprintf(", at cell (%d, %d)", c.x, c.y))
	}
	return raised
}

func (c *cellCaller) call(L *glua.LState, x, y int, first, second glua.LValue) (float64, error) {
	c.x, c.y = x, y
	result := callOnce(L, c.fn, first, second)
	if number, ok := result.(glua.LNumber); ok && finite(float64(number)) {
		return float64(number), nil
	}
	what, advice := c.w.registry.Describe(result), "it must return a number"
	switch result.Type() {
	case glua.LTNil:
		what = "nothing"
		advice = "every path through it must return a number, also where the cell stays as it is"
	case glua.LTBool:
		advice += `, so follow a condition with "and 1 or 0"`
	case glua.LTNumber:
		advice = "look for a division by zero, or growth without limit"
	}
	return 0, c.w.host.Blame(c.fn, fmt.Errorf("%s returned %s for cell (%d, %d); %s", c.title, what, x, y, advice))
}

// cellRule is a grid.Rule that is a script's function.
type cellRule struct {
	cellCaller
	model  model
	cursor *grid.Cursor // nil between frames

	// neighbors is the function's second argument: a plain table, which the interpreter reads fastest.
	// A number is kept up to date in it only once the function has asked for it.
	neighbors *glua.LTable
	wanted    []natives.CellField

	compiled *natives.CellRule
}

func (w *Workbench) newCellRule(m model, fn *glua.LFunction) *cellRule {
	state := w.host.State()
	r := &cellRule{cellCaller: cellCaller{w: w, fn: fn, title: "the rule"}, model: m, neighbors: state.NewTable()}
	r.compiled = w.compiler.CellRule(m, fn)
	meta := state.NewTable()
	meta.RawSetString("__index", w.host.Function(r.index))
	r.neighbors.Metatable = meta
	r.neighbors.RawSetString("count", w.host.Function(r.count))
	r.neighbors.RawSetString("at", w.host.Function(r.at))
	return r
}

// Apply implements grid.Rule.
func (r *cellRule) Apply(cursor *grid.Cursor) error {
	first := r.compiled.Run(cursor)
	if first == cursor.Len() {
		return nil
	}
	r.cursor = cursor
	defer func() { r.cursor = nil }()
	return r.protect(r.model, func(L *glua.LState) error {
		for cell := first; cell < cursor.Len(); cell++ {
			cursor.Seek(cell)
			for _, number := range r.wanted {
				r.neighbors.RawSetString(number.Name, glua.LNumber(number.Of(cursor)))
			}
			value, err := r.call(L, cursor.X, cursor.Y, glua.LNumber(cursor.Value), r.neighbors)
			if err == nil {
				err = cursor.Put(value)
			}
			if err != nil {
				return r.w.host.Blame(r.fn, err)
			}
		}
		return nil
	})
}

// currentCursor checks a use of the second argument, and returns the cursor of the frame in progress.
func (r *cellRule) currentCursor(L *glua.LState) *grid.Cursor {
	if r.cursor == nil {
		r.w.host.Raise(L, errors.New("a rule's second argument is good only while the rule runs; afterwards use get(x, y)"))
	}
	if L.Get(1) != r.neighbors {
		r.w.host.Raise(L, errors.New("count and at are methods: write n:count(value) or n:at(dx, dy), with a colon"))
	}
	return r.cursor
}

func (r *cellRule) index(L *glua.LState) int {
	cursor, key := r.currentCursor(L), L.Get(2)
	for _, number := range natives.CellFields {
		if key == glua.LString(number.Name) {
			value := glua.LNumber(number.Of(cursor))
			r.wanted = append(r.wanted, number)
			r.neighbors.RawSetString(number.Name, value)
			L.Push(value)
			return 1
		}
	}
	r.w.host.Raise(L,
		fmt.Errorf("a rule's second argument has no field '%s'%s", key, declare.Hint(key.String(), []string{"sum", "count", "at", "x", "y"})))
	return 0
}

func (r *cellRule) count(L *glua.LState) int {
	cursor := r.currentCursor(L)
	value, ok := L.Get(2).(glua.LNumber)
	if !ok {
		r.w.host.Raise(L, fmt.Errorf("n:count needs the value to count, as in n:count(1), not %s", r.w.registry.Describe(L.Get(2))))
	}
	L.Push(glua.LNumber(cursor.Count(float64(value))))
	return 1
}

func (r *cellRule) at(L *glua.LState) int {
	cursor := r.currentCursor(L)
	value, err := cursor.At(r.offset(L, 2, "n:at's dx"), r.offset(L, 3, "n:at's dy"))
	if err != nil {
		r.w.host.Raise(L, err)
	}
	L.Push(glua.LNumber(value))
	return 1
}

func (r *cellRule) offset(L *glua.LState, position int, subject string) int {
	offset, err := declare.Integer.Convert(r.w.registry, subject, L.Get(position))
	if err != nil {
		r.w.host.Raise(L, err)
	}
	return offset
}
