package declare

import (
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
)

// Func is a declared function or method.
type Func struct {
	registry    *Registry
	name        string // "body"
	title       string // "World:body"
	doc         string
	example     string
	returns     []string
	params      []*param
	first       int          // where on the stack the first parameter is
	variadic    bool         // the last parameter takes all that is left
	owner       *glua.LTable // the namespace, to notice sim:world{}
	class       *class       // of a method
	evenRemoved bool
	pure        bool
	behindKeys  bool
	run         func(call) (any, error)
	value       *glua.LFunction
}

// Returns names the types of the results, in lua-language-server's notation.
func (f *Func) Returns(luaTypes ...string) *Func {
	f.returns = luaTypes
	return f
}

// Example gives the function a script that runs by itself. Tabs that start its lines are dropped.
func (f *Func) Example(code string) *Func {
	f.example = dedent(code)
	return f
}

// EvenRemoved lets the method be called on an object that is no longer alive.
func (f *Func) EvenRemoved() *Func {
	f.evenRemoved = true
	return f
}

// Pure says that a call changes nothing, prints nothing and calls no script, so that compiled rules may make it.
func (f *Func) Pure() *Func {
	f.pure = true
	return f
}

// BehindKeys lets one of an object's [Class.Keys] hide the method, so that adding it breaks no script that has a key of its name.
func (f *Func) BehindKeys() *Func {
	f.behindKeys = true
	return f
}

// Param is a parameter whose Go value is a T.
type Param[T any] struct {
	param
	from     func(*Registry, glua.LValue) (T, error)
	back     func(T) any
	fallback T
	special  func(call, int) T // reads the stack in a way of its own
}

type param struct {
	shape
	name, unit         string
	optional, variadic bool
	hidden             bool
	quantities         bool // it takes them, for the editor stubs
	fallback           any  // for help
}

// Arg is a required parameter of this type. An options table may always be left out, and then counts as empty.
func (t Type[T]) Arg(name string) Param[T] {
	return Param[T]{param: param{shape: t.shape, name: name}, from: t.from, back: t.back}
}

// Optional lets the argument be left out, which gives the zero T. [OrNil] tells that from a given zero.
func (p Param[T]) Optional() Param[T] {
	p.optional = true
	return p
}

// Default is the value when the argument is left out.
func (p Param[T]) Default(value T) Param[T] {
	p.optional = true
	p.fallback = value
	p.param.fallback = p.back(value)
	return p
}

// Rest is a last parameter that takes all the remaining arguments.
func Rest[T any](t Type[T], name string) Param[[]T] {
	each := t.Arg(name)
	return Param[[]T]{param: param{shape: t.shape, name: name, optional: true, variadic: true},
		special: func(c call, position int) []T {
			var values []T
			for ; c.first+position <= c.state.GetTop(); position++ {
				values = append(values, each.read(c, position))
			}
			return values
		}}
}

// Caller is a last parameter that scripts do not see: the calling Lua thread, to ask the host where the script is.
var Caller = Param[*glua.LState]{param: param{hidden: true}, special: func(c call, _ int) *glua.LState { return c.state }}

// call is one call in progress.
type call struct {
	*Func
	state *glua.LState
}

func (c call) fail(format string, arguments ...any) {
	c.registry.raise(c.state, fmt.Errorf(c.title+format, arguments...))
}

func (p *Param[T]) read(c call, position int) T {
	if p.special != nil {
		return p.special(c, position)
	}
	value := c.state.Get(c.first + position)
	if _, isTable := value.(*glua.LTable); isTable || value == glua.LNil && c.first+position <= c.state.GetTop() && p.mayBeLeftOut() {
		c.registry.host.RefuseUnset(c.state, c.title, p.name, position, c.class != nil)
	}
	if value == glua.LNil {
		switch {
		case p.optional:
			return p.fallback
		case p.isOptions():
			value = c.state.NewTable()
		}
	}
	converted, err := p.from(c.registry, value)
	if err != nil {
		c.refuseArgument(&p.param, position, value, err)
	}
	return converted
}

func (c call) refuseArgument(p *param, position int, value glua.LValue, err error) {
	if c.first+position > c.state.GetTop() && value == glua.LNil {
		colon := ""
		if c.class != nil && c.registry.classNamed(c.params[0].lua) == c.class { // a.dot(b) took b for the object
			colon = ", with a colon"
		}
		c.fail(": %s is missing; it must be %s. Call it as %s%s", p.name, p.want, c.signature(), colon)
	}
	subject := p.name
	if _, isTable := value.(*glua.LTable); isTable && p.isOptions() {
		subject = "" // "mass", not "options.mass"
	}
	c.fail(": %w", c.registry.refuse(subject, p.want, value, err))
}

func (r *Registry) newFunc(name, title, doc string, params []*param, run func(call) (any, error)) *Func {
	f := &Func{registry: r, name: name, title: title, doc: doc, first: 1, run: run}
	for _, p := range params {
		if !p.hidden {
			f.params = append(f.params, p)
			f.variadic = p.variadic
		}
	}
	f.value = r.host.Function(f.invoke)
	r.functions[f.value] = f
	return f
}

func (f *Func) invoke(L *glua.LState) int {
	c := call{f, L}
	if f.owner != nil && L.Get(1) == glua.LValue(f.owner) {
		c.fail(" is called with a dot, not a colon: write %s", f.signature())
	}
	for extra := f.first + len(f.params); extra <= L.GetTop() && !f.variadic; extra++ {
		if L.Get(extra) != glua.LNil {
			c.refuseExtra(L.GetTop() - f.first + 1)
		}
	}
	result, err := f.run(c)
	if err != nil {
		return f.registry.raise(L, prefixWithName(f.title, err))
	}
	if result != nil && lua.WantsNothing(L) {
		if class := f.registry.classFor(result); class != nil && class.slot != nil {
			return 0 // Its Lua value would last as long as it does, and a script may make a million.
		}
	}
	switch results := result.(type) {
	case nil:
		return 0
	case Results:
		for _, each := range results {
			L.Push(f.registry.Value(each))
		}
		return len(results)
	}
	L.Push(f.registry.Value(result))
	return 1
}

func (c call) refuseExtra(given int) {
	c.fail(" was given too many arguments (%d); call it as %s", given, c.signature())
}

// signature is how the function is called: "Vec:rotate(angle [, axis])", "sim.world{ … }".
func (f *Func) signature() string {
	if len(f.params) == 1 && f.params[0].isOptions() {
		return f.title + "{ " + strings.Join(f.params[0].options.outline(), ", ") + " }"
	}
	list := ""
	for i, p := range f.params {
		name := p.name
		if p.variadic {
			name += "..."
		}
		if i > 0 {
			name = ", " + name
		}
		if p.mayBeLeftOut() {
			name = " [" + name + "]"
		}
		list += name
	}
	return f.title + "(" + strings.TrimSpace(list) + ")"
}

func (p *param) mayBeLeftOut() bool { return p.optional || p.isOptions() && !p.options.hasRequired() }

// Errorf is an error of a Go function that is shown after the function's name: "Array:slice: …".
// Any other error is shown as it is.
func Errorf(format string, arguments ...any) error {
	return &argumentError{problem: ": " + fmt.Sprintf(format, arguments...)}
}
