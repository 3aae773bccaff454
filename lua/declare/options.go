package declare

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/foreign"
)

// Setting is an option, a field, or both, whose Go value is a V.
type Setting[V any] struct {
	setting
	back func(V) any
}

type setting struct {
	shape
	name, doc, unit, example string
	convert                  func(*Registry, glua.LValue) (any, error)
	fallback                 any // a V, if hasFallback
	shownFallback            any // what Registry.Value makes the default from
	hasFallback              bool
	fallbackText             string
	required                 bool
	positional, gathers      bool
	fieldOnly, evenRemoved   bool
	computed                 bool
	class                    *class // of a field
	get                      func(object any) (any, error)
	set                      func(object, value any) error
}

// Option declares an entry of an options table.
func Option[V any](name string, t Type[V], doc string) *Setting[V] {
	return &Setting[V]{back: t.back, setting: setting{shape: t.shape, name: name, doc: doc,
		convert: func(r *Registry, value glua.LValue) (any, error) { return t.from(r, value) }}}
}

// Field declares a field, which is also an option wherever it or its class is listed in [Options].
// With a nil set it is read-only, and an option only where it is listed itself.
func Field[T, V any](class *Class[T], name string, t Type[V], doc string, get func(T) V, set func(T, V) error) *Setting[V] {
	s := Option(name, t, doc)
	s.class = class.class
	s.get = func(object any) (any, error) { return t.back(get(object.(T))), nil }
	if set != nil {
		s.set = func(object, value any) error {
			converted, _ := value.(V) // a nil interface stays nil
			return set(object.(T), converted)
		}
	}
	class.class.reserveName(name, member{field: &s.setting})
	return s
}

// Getter declares a read-only field.
func Getter[T, V any](class *Class[T], name string, t Type[V], doc string, get func(T) V) *Setting[V] {
	return Field(class, name, t, doc, get, nil)
}

// Computed declares a read-only field whose working out can fail or call a script.
func Computed[T, V any](class *Class[T], name string, t Type[V], doc string, get func(T) (V, error)) *Setting[V] {
	s := Field(class, name, t, doc, nil, nil)
	s.computed = true
	s.get = func(object any) (any, error) {
		value, err := get(object.(T))
		return t.back(value), err
	}
	return s
}

// Stored declares a field that is kept in a Go variable and needs no check beyond its type's.
func Stored[T, V any](class *Class[T], name string, t Type[V], doc string, place func(T) *V) *Setting[V] {
	return Field(class, name, t, doc, func(object T) V { return *place(object) }, func(object T, value V) error {
		*place(object) = value
		return nil
	})
}

// Default is what [Setting.Of] gives and [Given.Apply] sets when the option is left out.
func (s *Setting[V]) Default(value V) *Setting[V] {
	s.fallback = value
	s.shownFallback = s.back(value)
	s.hasFallback = true
	return s
}

// DefaultText says in words, for help only, what happens when the option is left out.
func (s *Setting[V]) DefaultText(text string) *Setting[V] { s.fallbackText = text; return s }

// Required makes it an error to leave the option out.
func (s *Setting[V]) Required() *Setting[V] { s.required = true; return s }

// Positional lets the option be given without its name, like a and b in w:spring{ a, b, k = 1 }.
func (s *Setting[V]) Positional() *Setting[V] { s.positional = true; return s }

// Gathers gives the option, a [ListOf], all the remaining entries that have no name.
func (s *Setting[V]) Gathers() *Setting[V] { s.gathers = true; return s.Positional() }

// FieldOnly keeps a field out of the options of its class.
func (s *Setting[V]) FieldOnly() *Setting[V] { s.fieldOnly = true; return s }

// EvenRemoved lets the field be read from an object that is no longer alive.
func (s *Setting[V]) EvenRemoved() *Setting[V] { s.evenRemoved = true; return s }

// Example gives a field a script that runs by itself.
func (s *Setting[V]) Example(code string) *Setting[V] { s.example = dedent(code); return s }

// Of is the option's value: the one given, else its default, else the zero V.
func (s *Setting[V]) Of(given *Given) V {
	value, _ := s.Lookup(given)
	return value
}

// In reports whether the script gave the option.
func (s *Setting[V]) In(given *Given) bool {
	_, ok := s.Lookup(given)
	return ok
}

// Lookup is [Setting.Of] and [Setting.In] together.
func (s *Setting[V]) Lookup(given *Given) (V, bool) {
	found, ok := given.lookup(&s.setting)
	value, _ := found.(V)
	return value, ok
}

// Entry is what [Options] lists: a [Setting], or a [Class], which stands for its writable fields and those it inherits.
type Entry interface{ settings() []*setting }

func (s *setting) settings() []*setting { return []*setting{s} }

type optionSet struct {
	entries  []Entry
	resolved []*setting
}

const optionsType = "table"

func (s *shape) isOptions() bool { return s.options != nil && s.lua == optionsType }

// Options is the type of an options table. Of two entries with one name, the first counts.
func Options(entries ...Entry) Type[*Given] {
	set := &optionSet{entries: entries}
	if !slices.ContainsFunc(entries, func(e Entry) bool { _, ok := e.(interface{ Kind() Kind }); return ok }) {
		set.all() // settled now, so that workbenches running side by side can share it
	}
	t := NewType(optionsType, "a table of options in { }", set.read)
	t.options = set
	return t
}

// all is worked out at first use, when the classes have all their fields.
func (o *optionSet) all() []*setting {
	if o.resolved == nil {
		for _, entry := range o.entries {
			for _, s := range entry.settings() {
				if !slices.ContainsFunc(o.resolved, func(other *setting) bool { return other.name == s.name }) {
					o.resolved = append(o.resolved, s)
				}
			}
		}
	}
	return o.resolved
}

func (o *optionSet) find(name string) *setting {
	for _, s := range o.all() {
		if s.name == name {
			return s
		}
	}
	return nil
}

func (o *optionSet) names() []string {
	var names []string
	for _, s := range o.all() {
		names = append(names, s.name)
	}
	return names
}

func (o *optionSet) hasRequired() bool {
	return slices.ContainsFunc(o.all(), func(s *setting) bool { return s.required })
}

// outline is the entries that a signature shows.
func (o *optionSet) outline() []string {
	var parts []string
	for _, s := range o.all() {
		switch {
		case s.gathers:
			parts = append(parts, s.name+"...")
		case s.positional:
			parts = append(parts, s.name)
		case s.required:
			parts = append(parts, s.name+" =")
		}
	}
	if len(parts) < len(o.all()) {
		parts = append(parts, "…")
	}
	return parts
}

// Given is a checked options table. A nil *Given is one in which nothing was given.
type Given struct {
	registry *Registry
	set      *optionSet
	values   []givenValue
	room     [4]givenValue // for the first of those, which saves allocations
}

type givenValue struct {
	setting *setting
	value   any
}

// IsEmpty reports whether no option was given.
func (g *Given) IsEmpty() bool { return g == nil || len(g.values) == 0 }

func (g *Given) lookup(s *setting) (any, bool) {
	if g != nil {
		for _, entry := range g.values {
			if entry.setting == s {
				return entry.value, true
			}
		}
	}
	return s.fallback, false
}

func (o *optionSet) read(r *Registry, value glua.LValue) (*Given, error) {
	table, ok := value.(*glua.LTable)
	if !ok {
		return nil, ErrMismatch
	}
	given := &Given{registry: r, set: o}
	given.values = given.room[:0]
	placed, err := given.takeUnnamed(table)
	if err != nil {
		return nil, err
	}
	for key, entry := range Pairs(table) {
		name, named := key.(glua.LString)
		if !named {
			if index, err := Count.from(r, key); err == nil && index <= placed {
				continue
			}
			return nil, Errorf("%s has no name; write name = value, choosing from %s", r.Describe(entry), strings.Join(o.names(), ", "))
		}
		s := o.find(string(name))
		if s == nil {
			return nil, Errorf("there is no option %s%s", quote(string(name)), memberHint(foreign.Option, string(name), o.names()))
		}
		if err := given.take(s, entry); err != nil {
			return nil, err
		}
	}
	for _, s := range o.all() {
		if !s.required {
			continue
		}
		if _, ok := given.lookup(s); !ok {
			return nil, &argumentError{"." + s.name, " is missing; it must be " + s.want}
		}
	}
	return given, nil
}

// takeUnnamed gives the table's list part to the positional options, and counts the places that they cover.
func (g *Given) takeUnnamed(table *glua.LTable) (placed int, err error) {
	for _, s := range g.set.all() {
		if !s.positional {
			continue
		}
		placed++
		entry := table.RawGetInt(placed)
		if entry == glua.LNil {
			continue
		}
		if s.gathers {
			list := g.registry.host.State().NewTable()
			for ; table.RawGetInt(placed) != glua.LNil; placed++ {
				list.Append(table.RawGetInt(placed))
			}
			entry = list
		}
		if err := g.take(s, entry); err != nil {
			return 0, err
		}
	}
	return placed, nil
}

func (g *Given) take(s *setting, entry glua.LValue) error {
	if _, twice := g.lookup(s); twice {
		return &argumentError{"." + s.name, " is given twice, with its name and without"}
	}
	converted, err := s.convert(g.registry, entry)
	if err != nil {
		return g.registry.refuse("."+s.name, s.want, entry, err)
	}
	g.values = append(g.values, givenValue{s, converted})
	return nil
}

// Apply sets, in the order of their declaration, the object's writable fields that were given or have a default.
func (g *Given) Apply(object any) error {
	if g == nil {
		return nil
	}
	c := g.registry.classFor(object)
	for _, s := range g.set.all() {
		value, ok := g.lookup(s)
		if s.set == nil || !ok && !s.hasFallback {
			continue
		}
		if m, has := c.members[s.name]; has && m.field == s {
			if err := s.set(m.upcast(object), value); err != nil {
				return settingError(s.name, err)
			}
		}
	}
	return nil
}

// settingError makes sure that a setter's error names its field.
func settingError(name string, err error) error {
	if strings.Contains(err.Error(), name) {
		return Errorf("%v", err)
	}
	return &argumentError{name, fmt.Sprintf(": %v", err)}
}
