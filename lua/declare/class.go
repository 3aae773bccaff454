package declare

import (
	"reflect"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
)

// Class is the Lua face of the Go type T. A Go type has one class.
type Class[T any] struct {
	class *class // not embedded, or all its methods would be compiled again for each T
}

type class struct {
	registry           *Registry
	name, doc, example string
	meta               *glua.LTable
	holds              func(any) bool
	none               any // the nil pointer, if T is a pointer
	parents            []parent
	inherited          bool
	own                []string // its members' names, in the order declared
	members            map[string]member
	operators          []operator
	slot               func(any) *any
	alive              func(any) bool
	print              func(any) string
	display            func(any) error
	onWrap             func()
	length             func(any) int
	item               func(object any, index int) any
	setItem            func(object any, index int, value glua.LValue) error
	keys               func(any) []string
	getKey             func(object any, name string) (any, bool)
	setKey             func(object any, name string, value glua.LValue) error
	readOnly           string
	byNumber           string
	numberAdvice       string
}

type parent struct {
	*class
	upcast func(any) any
}

// member is a field or a method, with the way from an object to the value that its declaring class expects.
type member struct {
	field  *setting
	method *Func
	upcast func(any) any
}

// NewClass declares the class of T, which may be an interface if the class is only for others to [Inherit].
func NewClass[T any](r *Registry, name, doc string) *Class[T] {
	c := ClassOf[T](r)
	if c.class.name != "" {
		panic("declare: " + name + " and " + c.class.name + " have one Go type")
	}
	c.class.name, c.class.doc = name, doc
	return c
}

// ClassOf is the class of T, for adding members from elsewhere, before or after its [NewClass].
func ClassOf[T any](r *Registry) *Class[T] {
	goType := reflect.TypeFor[T]()
	c := r.byType[goType]
	if c == nil {
		c = &class{registry: r, meta: r.host.State().NewTable(), members: map[string]member{},
			holds: func(value any) bool { _, ok := value.(T); return ok }}
		if goType.Kind() == reflect.Pointer {
			c.none = *new(T)
		}
		r.byType[goType] = c
		r.byMeta[c.meta] = c
		r.classes = append(r.classes, c)
	}
	return &Class[T]{c}
}

// Inherit gives heir the fields and methods of from that it does not declare itself, and from's identity, liveness and
// printer unless it has its own. An heir's object is taken wherever an [Instance] of from is.
func Inherit[T, P any](heir *Class[T], from *Class[P], upcast func(T) P) {
	from.class.inherited = true
	heir.class.parents = append(heir.class.parents, parent{from.class, func(object any) any { return upcast(object.(T)) }})
}

// Example gives the class a script that runs by itself.
func (c *Class[T]) Example(code string) *Class[T] {
	c.class.example = dedent(code)
	return c
}

// Identity names a place in the Go object for its Lua value, so that it is always the same one and dies with it.
func (c *Class[T]) Identity(slot func(T) *any) *Class[T] {
	c.class.slot = eraseType(slot)
	return c
}

// Alive makes it an error to use an object for which alive is false, except through members marked EvenRemoved.
func (c *Class[T]) Alive(alive func(T) bool) *Class[T] {
	c.class.alive = eraseType(alive)
	return c
}

// Print says what tostring and print make of an object. It is not asked about a removed one.
func (c *Class[T]) Print(text func(T) string) *Class[T] {
	c.class.print = eraseType(text)
	return c
}

// Display says what the prompt does with an object in place of printing it.
func (c *Class[T]) Display(show func(T) error) *Class[T] {
	c.class.display = eraseType(show)
	return c
}

// OnWrap calls notify each time that an object is handed to a script.
func (c *Class[T]) OnWrap(notify func()) *Class[T] {
	c.class.onWrap = notify
	return c
}

// Length gives the class the operator #.
func (c *Class[T]) Length(length func(T) int) *Class[T] {
	c.class.length = eraseType(length)
	return c
}

// Items lets objects be indexed from 1 to their [Class.Length] and walked by ipairs. get and set count from 0, are
// never out of range, and set may be nil.
func (c *Class[T]) Items(get func(T, int) any, set func(T, int, glua.LValue) error) *Class[T] {
	c.class.item = func(object any, index int) any { return get(object.(T), index) }
	if set != nil {
		c.class.setItem = func(object any, index int, value glua.LValue) error { return set(object.(T), index, value) }
	}
	return c
}

// Keys gives objects fields whose names are known only as the script runs, and which pairs walks. Declared members
// come first. set may be nil, and is called only with a name that get knows.
func (c *Class[T]) Keys(names func(T) []string, get func(T, string) (any, bool), set func(T, string, glua.LValue) error) *Class[T] {
	c.class.keys = eraseType(names)
	c.class.getKey = func(object any, name string) (any, bool) { return get(object.(T), name) }
	if set != nil {
		c.class.setKey = func(object any, name string, value glua.LValue) error { return set(object.(T), name, value) }
	}
	return c
}

// ReadOnly says what to do instead, after a refused assignment.
func (c *Class[T]) ReadOnly(advice string) *Class[T] {
	c.class.readOnly = "; " + advice
	return c
}

// AsNumber says how to make a number of an object, after it is given where a declaration wants one.
func (c *Class[T]) AsNumber(advice string) *Class[T] {
	c.class.numberAdvice = advice
	return c
}

// NotANumber says what to do instead, after an object is used where Lua wants a number.
func (c *Class[T]) NotANumber(advice string) *Class[T] {
	c.class.meta.RawSetString(lua.NotANumber, glua.LString(advice))
	return c
}

// NotAList says what to do instead, after an object without [Class.Items] is indexed by a number.
func (c *Class[T]) NotAList(advice string) *Class[T] {
	c.class.byNumber = "; " + advice
	return c
}

// Operator defines one of + - * / % ^ == < <= and "unary -". Either operand may be the object.
func (c *Class[T]) Operator(symbol string, apply func(a, b glua.LValue) (any, error)) *Class[T] {
	c.class.operators = append(c.class.operators, operator{symbol: symbol, apply: apply})
	return c
}

// Refuse explains why an operator, which may also be #, does not apply.
func (c *Class[T]) Refuse(symbol string, why error) *Class[T] {
	c.class.operators = append(c.class.operators, operator{symbol: symbol, unsupported: why})
	return c
}

// TypeOf takes the live objects of a class and of its heirs.
func TypeOf[T any](c *Class[T]) Type[T] {
	if c.class.name == "" {
		panic("declare: TypeOf is called before NewClass; use Instance")
	}
	return Instance[T](c.class.name)
}

// Wrap is the object as a Lua value.
func (c *Class[T]) Wrap(object T) glua.LValue { return c.class.wrap(object) }

func eraseType[T, R any](f func(T) R) func(any) R {
	return func(object any) R { return f(object.(T)) }
}

func (c *Class[T]) settings() []*setting { return c.class.settings() }

func (c *class) reserveName(name string, m member) {
	if slices.Contains(c.own, name) {
		panic("declare: " + c.name + "." + name + " is declared twice")
	}
	m.upcast = same[any]
	c.own = append(c.own, name)
	c.members[name] = m
}

func (c *class) add(name, doc string, params []*param, run func(call) (any, error)) *Func {
	f := c.registry.newFunc(name, name, doc, params, run)
	f.first = 2
	f.class = c
	c.reserveName(name, member{method: f})
	return f
}

// names lists the members, its own first.
func (c *class) names() []string {
	names := slices.Clone(c.own)
	for _, p := range c.parents {
		for _, name := range p.names() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (c *class) settings() []*setting {
	var settings []*setting
	for _, name := range c.names() {
		if s := c.members[name].field; s != nil && s.set != nil && !s.fieldOnly {
			settings = append(settings, s)
		}
	}
	return settings
}

// inherit copies down what the parents have, so that no access has to search.
func (c *class) inherit() {
	for _, p := range c.parents {
		p.inherit()
		for name, m := range p.members {
			if _, own := c.members[name]; !own {
				c.members[name] = member{m.field, m.method, viaParent(p, m.upcast)}
			}
		}
		if c.slot == nil {
			c.slot = viaParent(p, p.slot)
		}
		if c.alive == nil {
			c.alive = viaParent(p, p.alive)
		}
		if c.print == nil {
			c.print = viaParent(p, p.print)
		}
	}
}

func viaParent[R any](p parent, f func(any) R) func(any) R {
	if f == nil {
		return nil
	}
	return func(object any) R { return f(p.upcast(object)) }
}

func (c *class) wrap(object any) glua.LValue {
	if c.none != nil && object == c.none {
		return glua.LNil
	}
	if c.onWrap != nil {
		c.onWrap()
	}
	if c.slot == nil {
		return &glua.LUserData{Value: object, Metatable: c.meta}
	}
	slot := c.slot(object)
	wrapper, ok := (*slot).(*glua.LUserData)
	if !ok {
		wrapper = &glua.LUserData{Value: object, Metatable: c.meta}
		*slot = wrapper
	}
	return wrapper
}

func (c *class) isAlive(object any) bool { return c.alive == nil || c.alive(object) }

func (c *class) text(object any) string {
	switch {
	case !c.isAlive(object):
		return c.name + " (removed)"
	case c.print != nil:
		return c.print(object)
	}
	return c.name
}

// object is the class and the Go value of a Lua value. The class is nil if it has none.
func (r *Registry) object(value glua.LValue) (*class, any) {
	if wrapper, ok := value.(*glua.LUserData); ok {
		return r.byMeta[wrapper.Metatable], wrapper.Value
	}
	return nil, nil
}

func (r *Registry) classFor(object any) *class {
	for _, c := range r.wrappers {
		if c.holds(object) {
			return c
		}
	}
	return nil
}

// as is the object, or the first of its parents' views of it, that is a T.
func as[T any](c *class, object any) (T, bool) {
	converted, ok := object.(T)
	for i := 0; !ok && i < len(c.parents); i++ {
		converted, ok = as[T](c.parents[i].class, c.parents[i].upcast(object))
	}
	return converted, ok
}

// self is the object on which a method was called.
func self[T any](in call) (converted T) {
	wrapper, ok := in.state.Get(1).(*glua.LUserData)
	c := in.class
	if ok && wrapper.Metatable != glua.LValue(c.meta) {
		c, _ = in.registry.object(wrapper)
	}
	ok = ok && c != nil
	if ok {
		converted, ok = as[T](c, wrapper.Value)
	}
	if !ok {
		in.fail(" is a method: call it with a colon, as x:%s(…), not with a dot", in.name)
	}
	if !in.evenRemoved && !c.isAlive(wrapper.Value) {
		in.fail(": this %s %w", c.name, ErrRemoved)
	}
	return converted
}

// Displayer is what the value's class does at the prompt in place of printing it, or nil.
func (r *Registry) Displayer(value glua.LValue) func() error {
	if c, object := r.object(value); c != nil && c.display != nil {
		return func() error { return c.display(object) }
	}
	return nil
}
