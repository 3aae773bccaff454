package declare

import (
	"cmp"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/english"
)

type operator struct {
	symbol      string
	apply       func(a, b glua.LValue) (any, error)
	unsupported error // in place of apply
}

var metamethods = map[string]string{
	"+": "__add", "-": "__sub", "*": "__mul", "/": "__div", "%": "__mod", "^": "__pow",
	"unary -": "__unm", "==": "__eq", "<": "__lt", "<=": "__le", "#": "__len",
}

func (c *class) install() {
	if c.name == "" {
		panic(fmt.Sprintf("declare: the class with members %v has no NewClass", c.own))
	}
	for _, name := range c.own {
		if f := c.members[name].method; f != nil {
			f.title = c.name + ":" + name
		}
	}
	c.inherit()
	r := c.registry
	define := func(event string, f glua.LGFunction) { c.meta.RawSetString(event, r.host.Function(f)) }
	c.meta.RawSetString("__name", glua.LString(c.name))
	c.meta.RawSetString("__metatable", glua.LString(c.name)) // keeps scripts from calling these with other values
	define("__index", c.index)
	define("__newindex", c.assign)
	define("__tostring", func(L *glua.LState) int { return push(L, glua.LString(c.text(receiver(L)))) })
	define("__concat", c.concatenate)
	define("__pairs", func(L *glua.LState) int { return c.walk(L, c.keys != nil || c.item == nil) })
	if c.item != nil {
		define("__ipairs", func(L *glua.LState) int { return c.walk(L, false) })
	}
	if c.length != nil {
		define("__len", func(L *glua.LState) int { return push(L, glua.LNumber(c.length(receiver(L)))) })
	}
	if c.none != nil {
		define("__eq", func(L *glua.LState) int { return push(L, glua.LBool(receiver(L) == L.CheckUserData(2).Value)) })
	}
	for _, op := range c.operators {
		define(metamethods[op.symbol], func(L *glua.LState) int {
			if op.unsupported != nil {
				return r.raise(L, op.unsupported)
			}
			result, err := op.apply(L.Get(1), L.Get(2))
			if err != nil {
				return r.raise(L, err)
			}
			return push(L, r.Value(result))
		})
	}
}

func push(L *glua.LState, value glua.LValue) int {
	L.Push(value)
	return 1
}

func receiver(L *glua.LState) any { return L.CheckUserData(1).Value }

func (c *class) index(L *glua.LState) int {
	value, err := c.get(receiver(L), L.Get(2))
	if err != nil {
		return c.registry.raise(L, err)
	}
	return push(L, value)
}

func (c *class) get(object any, key glua.LValue) (glua.LValue, error) {
	name, ok := key.(glua.LString)
	if !ok {
		index, err := c.place(object, key)
		if err != nil {
			return nil, err
		}
		return c.registry.Value(c.item(object, index)), nil
	}
	m, ok := c.members[string(name)]
	switch {
	case m.method != nil:
		if m.method.behindKeys {
			if value, ok := c.getKey(object, string(name)); ok {
				return c.registry.Value(value), nil
			}
		}
		return m.method.value, nil
	case ok && !m.field.evenRemoved && !c.isAlive(object):
		return nil, fmt.Errorf("cannot read %s: this %s %w", name, c.name, ErrRemoved)
	case ok:
		value, err := m.field.get(m.upcast(object))
		return c.registry.Value(value), err
	case c.getKey != nil:
		if value, ok := c.getKey(object, string(name)); ok {
			return c.registry.Value(value), nil
		}
	}
	return nil, c.unknown(object, string(name))
}

// place turns a script's index into one from 0. Out of range is an error, where nil would fail later and less clearly.
func (c *class) place(object any, key glua.LValue) (int, error) {
	if c.item == nil {
		return 0, fmt.Errorf("%s cannot be indexed with %s%s",
			english.Article(c.name), c.registry.Describe(key), cmp.Or(c.byNumber, Hint("", c.namesOf(object))))
	}
	index, err := Integer.Convert(c.registry, "an index", key)
	if err != nil {
		return 0, err
	}
	switch length := c.length(object); {
	case length == 0:
		return 0, fmt.Errorf("index %d is out of range: this %s is empty", index, c.name)
	case index < 0:
		return 0, fmt.Errorf("index %d is out of range: this %s runs from 1 to %d; the last of a is a[#a]", index, c.name, length)
	case index < 1 || index > length:
		return 0, fmt.Errorf("index %d is out of range: this %s runs from 1 to %d", index, c.name, length)
	}
	return index - 1, nil
}

func (c *class) namesOf(object any) []string {
	if c.keys != nil && object != nil {
		return append(append([]string{}, c.keys(object)...), c.names()...)
	}
	return c.names()
}

func (c *class) unknown(object any, name string) error {
	return fmt.Errorf("%s has no field %s%s", c.name, quote(name), memberHint(c.name, name, c.namesOf(object)))
}

// unassignable adds to unknown where a script's own values go: in a field named data, if the class has one.
func (c *class) unassignable(object any, name string) error {
	_, misspelt := Nearest(name, c.namesOf(object))
	advice := c.readOnly
	if c.members["data"].field != nil {
		advice = fmt.Sprintf("; keep your own values in its data table, as in x.data.%s = …", name)
	}
	switch {
	case advice == "", misspelt && advice == c.readOnly:
		return c.unknown(object, name)
	case misspelt:
		return fmt.Errorf("%w If not, %s", c.unknown(object, name), advice[len("; "):])
	}
	return fmt.Errorf("%s has no field %s%s", c.name, quote(name), advice)
}

func (c *class) assign(L *glua.LState) int {
	if err := c.set(receiver(L), L.Get(2), L.Get(3)); err != nil {
		return c.registry.raise(L, err)
	}
	return 0
}

func (c *class) set(object any, key, value glua.LValue) error {
	if check := c.registry.BeforeAssign; check != nil {
		if err := check(object); err != nil {
			return err
		}
	}
	text, ok := key.(glua.LString)
	if !ok {
		if c.item != nil && c.setItem == nil {
			return fmt.Errorf("%s cannot be changed%s", english.Article(c.name), c.readOnly)
		}
		index, err := c.place(object, key)
		if err != nil {
			return err
		}
		return c.setItem(object, index, value)
	}
	name := string(text)
	m, ok := c.members[name]
	if !ok && c.getKey != nil {
		_, ok = c.getKey(object, name)
		if ok && c.setKey != nil {
			return c.setKey(object, name, value)
		}
	}
	switch {
	case !ok:
		return c.unassignable(object, name)
	case m.method != nil:
		return fmt.Errorf("%s is a method, and cannot be assigned to", m.method.title)
	case m.field == nil || m.field.set == nil:
		return fmt.Errorf("%s.%s is read-only%s", c.name, name, c.readOnly)
	case !c.isAlive(object):
		return fmt.Errorf("cannot set %s: this %s was removed", name, c.name)
	}
	converted, err := m.field.convert(c.registry, value)
	if err != nil {
		return c.registry.refuse(c.name+"."+name, m.field.want, value, err)
	}
	if err := m.field.set(m.upcast(object), converted); err != nil {
		return settingError(name, err)
	}
	return nil
}

// concatenate lets a script write "at " .. ball.pos.
func (c *class) concatenate(L *glua.LState) int {
	text := ""
	for _, operand := range []glua.LValue{L.Get(1), L.Get(2)} {
		if other, object := c.registry.object(operand); other != nil {
			text += other.text(object)
		} else if part, ok := operand.(glua.LString); ok {
			text += string(part)
		} else if operand.Type() == glua.LTNumber {
			text += c.registry.Describe(operand)
		} else {
			return c.registry.raise(L, fmt.Errorf("cannot join %s and %s with ..", english.Article(c.name), c.registry.Describe(operand)))
		}
	}
	return push(L, glua.LString(text))
}

// walk returns an iterator over the items, or by name over the keys or else the fields that are not nil.
func (c *class) walk(L *glua.LState, byName bool) int {
	object := receiver(L)
	var names []string
	count := 0
	switch {
	case !byName:
		count = c.length(object)
	case c.keys != nil:
		names = c.keys(object)
	default:
		names = c.fieldNames()
	}
	count += len(names)
	position := 0
	return push(L, c.registry.host.Function(func(L *glua.LState) int {
		for position < count {
			position++
			key := glua.LValue(glua.LNumber(position))
			if byName {
				key = glua.LString(names[position-1])
			}
			value, err := c.walked(object, key)
			if err != nil {
				return c.registry.raise(L, err)
			}
			if value != glua.LNil {
				return push(L, key) + push(L, value)
			}
		}
		return 0
	}))
}

// walked prefers a key to a method of the same name.
func (c *class) walked(object any, key glua.LValue) (glua.LValue, error) {
	if name, ok := key.(glua.LString); ok && c.getKey != nil {
		value, _ := c.getKey(object, string(name))
		return c.registry.Value(value), nil
	}
	return c.get(object, key)
}

func (c *class) fieldNames() []string {
	var names []string
	for _, name := range c.names() {
		if c.members[name].field != nil {
			names = append(names, name)
		}
	}
	return names
}
