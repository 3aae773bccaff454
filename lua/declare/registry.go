// Package declare is the one registry of what a script can call. A declaration gives a name, a description, typed
// parameters and a Go function; from it come the installation in Lua, argument checks, "did you mean", help,
// completion, the reference page and the editor stubs.
//
// A function, and a method:
//
//	declare.Func2(r.Namespace("vec"), "polar", "The vector with a length and a direction.",
//		declare.Number.Arg("length"), declare.Number.Arg("angle").Default(0),
//		func(length, angle float64) (any, error) { return vec.Polar(length, angle), nil },
//	).Returns("Vec").Example(`print(vec.polar(2, math.pi))`)
//
//	body := declare.NewClass[*Body](r, "Body", "A point or a solid.").
//		Identity((*Body).Wrapper).Alive((*Body).Alive)
//	declare.Action0(body, "remove", "Takes it out of the world.", (*Body).Remove).EvenRemoved()
//
// A field is also an option of whatever function lists it, or its class, among its [Options]:
//
//	declare.Field(body, "mass", declare.Positive, "Inertia.", (*Body).Mass, (*Body).SetMass).Unit("kg").Default(1)
//	radius := declare.Option("radius", declare.Positive, "Makes it a sphere.").Unit("m")
//	declare.Method1(world, "body", "Adds a body.", declare.Options(body, radius).Arg("options"),
//		func(w *World, given *declare.Given) (any, error) {
//			b := w.NewBody(radius.Of(given))
//			return b, given.Apply(b)
//		}).Returns("Body")
//
// What a Go function returns is converted by [Registry.Value]. A mistake in a declaration panics at start-up.
package declare

import (
	"fmt"
	"reflect"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
)

// Registry holds the declarations of one Lua host.
type Registry struct {
	// BeforeAssign, if not nil, may refuse a script's assignment to any field or item of an object.
	BeforeAssign func(object any) error

	host       *lua.Host
	namespaces []*Namespace // the globals first
	classes    []*class     // in the order of their first mention
	wrappers   []*class     // heirs before the classes they inherit from
	topics     []*Topic
	byType     map[reflect.Type]*class
	byMeta     map[glua.LValue]*class
	functions  map[*glua.LFunction]*Func
}

// New is an empty registry for host.
func New(host *lua.Host) *Registry {
	r := &Registry{
		host:      host,
		byType:    map[reflect.Type]*class{},
		byMeta:    map[glua.LValue]*class{},
		functions: map[*glua.LFunction]*Func{},
	}
	r.namespaces = []*Namespace{{registry: r, table: host.State().G.Global}}
	return r
}

// Install makes the declarations available to scripts. Call it once, after the last of them.
func (r *Registry) Install() {
	var parents []*class
	for _, c := range r.classes {
		c.install()
		if c.inherited {
			parents = append(parents, c)
		} else {
			r.wrappers = append(r.wrappers, c)
		}
	}
	r.wrappers = append(r.wrappers, parents...)
	for _, n := range r.namespaces {
		n.install()
	}
}

// Results is several results of one call.
type Results []any

// Record becomes a Lua table with these names, in this order.
type Record []Named[any]

// List makes a slice of any convertible values into what [Registry.Value] turns into a Lua list.
func List[T any](values []T) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}

// Value converts a Go value for Lua. It takes nil, Lua values, float64, int, int64, uint64, bool, string, []string,
// []any (see [List]), [Record], and a value of any class, of which a nil pointer becomes nil.
func (r *Registry) Value(value any) glua.LValue {
	converted := r.convert(value)
	if converted == nil {
		panic(fmt.Sprintf("declare: no class for %T", value))
	}
	return converted
}

// convert is nil for a value of an unknown type.
func (r *Registry) convert(value any) glua.LValue {
	switch v := value.(type) {
	case nil:
		return glua.LNil
	case float64:
		return glua.LNumber(v)
	case int:
		return glua.LNumber(v)
	case int64:
		return glua.LNumber(v)
	case uint64:
		return glua.LNumber(v)
	case bool:
		return glua.LBool(v)
	case string:
		return glua.LString(v)
	case *glua.LFunction:
		return orNil(v)
	case *glua.LTable:
		return orNil(v)
	case glua.LValue:
		return v
	case []string:
		return r.Value(List(v))
	case []any:
		list := r.host.State().CreateTable(len(v), 0)
		for i, item := range v {
			list.RawSetInt(i+1, r.Value(item))
		}
		return list
	case Record:
		record := r.host.State().CreateTable(0, len(v))
		for _, entry := range v {
			record.RawSetString(entry.Name, r.Value(entry.Value))
		}
		return record
	}
	if c := r.classFor(value); c != nil {
		return c.wrap(value)
	}
	return nil
}

func orNil[T interface {
	comparable
	glua.LValue
}](pointer T) glua.LValue {
	var none T
	if pointer == none {
		return glua.LNil
	}
	return pointer
}

// Topic is a page of help that belongs to no Lua value.
type Topic struct{ group, name, doc, example string }

// Topic declares what help(name) says. Topics are listed under their group, such as "Integrators".
func (r *Registry) Topic(group, name, doc string) *Topic {
	topic := &Topic{group: group, name: name, doc: doc}
	r.topics = append(r.topics, topic)
	return topic
}

// Example gives the topic a script that runs by itself.
func (t *Topic) Example(code string) *Topic {
	t.example = dedent(code)
	return t
}

// dedent drops the indentation that a raw string has from the Go code around it.
func dedent(code string) string {
	lines := strings.Split(strings.TrimRight(strings.TrimLeft(code, "\n"), " \t\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "\t")
	}
	return strings.Join(lines, "\n")
}
