package declare

import (
	"errors"
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/quantity"
)

// Unit names the unit of the numbers, such as "m/s". A script may then also give a quantity, or its text, of that dimension:
// in place of the whole value, or of any number in a list.
func (s *Setting[V]) Unit(unit string) *Setting[V] {
	s.unit = unit
	s.convert = takingQuantities(s.convert, unit)
	return s
}

// Unit is [Setting.Unit] for an argument.
func (p Param[T]) Unit(unit string) Param[T] {
	p.unit = unit
	p.from = takingQuantities(p.from, unit)
	return p.AnyUnit()
}

// AnyUnit tells editors that the argument's own type takes quantities.
func (p Param[T]) AnyUnit() Param[T] {
	p.quantities = true
	return p
}

// takingQuantities looks for quantities only in what convert refuses, so plain numbers cost nothing more.
func takingQuantities[T any](convert func(*Registry, glua.LValue) (T, error), unit string) func(*Registry, glua.LValue) (T, error) {
	return func(r *Registry, value glua.LValue) (T, error) {
		converted, refusal := convert(r, value)
		if refusal == nil {
			return converted, nil
		}
		const listsOfVecs = 2
		numbers, err := r.inUnit(value, unit, listsOfVecs)
		switch {
		case err != nil:
			return converted, err
		case numbers == value:
			return converted, refusal
		}
		return convert(r, numbers)
	}
}

// QuantityOf reads a quantity, or text that starts with a number. For any other value it gives [ErrMismatch].
func QuantityOf(value glua.LValue) (quantity.Quantity, error) {
	switch v := value.(type) {
	case *glua.LUserData:
		if q, ok := v.Value.(quantity.Quantity); ok {
			return q, nil
		}
	case glua.LString:
		if !quantity.LooksLike(string(v)) {
			break
		}
		q, err := quantity.Parse(string(v))
		if err != nil {
			return q, fmt.Errorf("in %s, %w", cut(quote(string(v)), briefWidth), err)
		}
		return q, nil
	}
	return quantity.Quantity{}, ErrMismatch
}

// inUnit returns a value with numbers in place of its quantities, down to a depth of lists. If it has none it is the same value.
func (r *Registry) inUnit(value glua.LValue, unit string, depth int) (glua.LValue, error) {
	if list, ok := value.(*glua.LTable); ok && depth > 0 {
		return r.listInUnit(list, unit, depth-1)
	}
	q, err := QuantityOf(value)
	if errors.Is(err, ErrMismatch) {
		return value, nil
	}
	if err != nil {
		return nil, Errorf("%v", err)
	}
	parts, err := q.To(unit)
	switch {
	case err != nil:
		return nil, &argumentError{problem: fmt.Sprintf(" must be in %s or a unit like it, not %s: %v", unit, r.Describe(value), err)}
	case q.IsVector():
		return r.Value(List(parts)), nil
	}
	return glua.LNumber(parts[0]), nil
}

func (r *Registry) listInUnit(list *glua.LTable, unit string, depth int) (glua.LValue, error) {
	copied, changed := r.host.State().NewTable(), false
	for key, entry := range Pairs(list) {
		if key.Type() != glua.LTNumber {
			return list, nil // Options have units of their own.
		}
		numbers, err := r.inUnit(entry, unit, depth)
		if err != nil {
			return nil, r.refuse("["+r.Describe(key)+"]", "", entry, err)
		}
		copied.RawSet(key, numbers)
		changed = changed || numbers != entry
	}
	if !changed {
		return list, nil
	}
	return copied, nil
}

// measuredType is what editors are told that an option or an argument takes, with its quantities if it has any.
func measuredType(luaType string, quantities bool) string {
	switch {
	case !quantities || strings.HasPrefix(luaType, "fun("):
		return luaType
	case strings.HasSuffix(luaType, ")[]"):
		return luaType + "|(Vec|Quantity|string|(number|Quantity|string)[])[]"
	case strings.Contains(luaType, "[]"):
		return luaType + "|Quantity|string|(number|Quantity|string)[]"
	}
	return luaType + "|Quantity|string"
}
