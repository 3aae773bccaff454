package declare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Listing is what scripts can rely on, sorted, one "name: fact" a line and without the descriptions.
// A new function, field, choice, unit, optional argument or optional option only adds lines.
func (r *Registry) Listing() []string {
	l := &listing{registry: r}
	for _, n := range r.namespaces {
		for _, c := range n.constants {
			l.add(n.qualify(c.name), "= %v", l.literal(c.value))
		}
		for _, f := range n.allFunctions() {
			l.function(f.title, f)
		}
	}
	for _, c := range r.classes {
		l.class(c)
	}
	slices.Sort(l.lines)
	return slices.Compact(l.lines)
}

type listing struct {
	registry *Registry
	lines    []string
}

func (l *listing) add(name, format string, arguments ...any) {
	l.lines = append(l.lines, name+": "+fmt.Sprintf(format, arguments...))
}

// literal keeps all the digits of a number.
func (l *listing) literal(value any) string {
	if x, ok := value.(float64); ok {
		return fmt.Sprint(x)
	}
	return strings.Trim(l.registry.source(value), "`")
}

func (l *listing) class(c *class) {
	l.add(c.name, "class")
	for _, op := range c.operators {
		if op.unsupported == nil {
			l.add(c.name, "operator %s", op.symbol)
		}
	}
	for ability, has := range map[string]bool{
		"operator #": c.length != nil, "items": c.item != nil, "items writable": c.setItem != nil,
		"keys": c.getKey != nil, "keys writable": c.setKey != nil,
	} {
		if has {
			l.add(c.name, "%s", ability)
		}
	}
	// Inherited members count as its own, since a script cannot tell them apart.
	for _, name := range c.names() {
		m := c.members[name]
		if m.method != nil {
			l.function(c.name+":"+name, m.method)
			continue
		}
		l.setting(c.name+"."+name, m.field)
		if m.field.set != nil {
			l.add(c.name+"."+name, "writable")
		}
	}
}

func (l *listing) function(title string, f *Func) {
	needed := 0
	for i, p := range f.params {
		name, notes := fmt.Sprintf("%s(%d)", title, i+1), ""
		if p.variadic {
			notes = ", repeated"
		}
		if p.fallback != nil {
			notes += ", default " + l.literal(p.fallback)
		}
		if !p.mayBeLeftOut() {
			needed = i + 1
		}
		l.measured(name, p.shape, p.unit, notes)
	}
	l.add(title, "function, needs %d", needed)
	for i, result := range f.returns {
		l.add(title, "result %d %s", i+1, result)
	}
}

func (l *listing) setting(name string, s *setting) {
	notes := ""
	if s.hasFallback {
		notes += ", default " + l.literal(s.shownFallback)
	}
	l.measured(name, s.shape, s.unit, notes)
}

// measured lists a value without its unit too, so that giving it one later changes no line.
func (l *listing) measured(name string, t shape, unit, notes string) {
	l.value(name, t, notes)
	if unit != "" {
		l.value(name, t, ", in "+unit+notes)
	}
}

func (l *listing) value(name string, t shape, notes string) {
	luaType := t.lua
	if t.choices != nil && t.lua != Any.lua {
		for _, choice := range t.choices() {
			l.add(name, "%q", choice)
			luaType = strings.Replace(luaType, strconv.Quote(choice), "string", 1)
		}
		luaType = strings.Join(slices.Compact(strings.Split(luaType, "|")), "|")
	}
	l.add(name, "%s%s", luaType, notes)
	if t.options != nil {
		l.options(name, t.options)
	}
}

// options has the required ones on one line, which a new one changes.
func (l *listing) options(name string, set *optionSet) {
	var required []string
	place := 0
	for _, s := range set.all() {
		l.setting(name+"."+s.name, s)
		if s.required {
			required = append(required, s.name)
		}
		if s.gathers {
			l.add(name+"."+s.name, "unnamed from %d on", place+1)
		} else if s.positional {
			place++
			l.add(name+"."+s.name, "unnamed at %d", place)
		}
	}
	slices.Sort(required)
	l.add(name, "needs {%s}", strings.Join(required, ", "))
}
