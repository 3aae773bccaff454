package declare

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
)

// Namespace is a table of functions, constants and other namespaces, such as sim or sim.log.
type Namespace struct {
	registry  *Registry
	path, doc string
	example   string
	table     *glua.LTable
	call      *Func // what calling the namespace itself does
	functions []*Func
	constants []constant
	names     []string
}

type constant struct {
	name, doc string
	value     any
}

// Namespace finds or makes the namespace with a dotted path. The path "" is the globals.
func (r *Registry) Namespace(path string) *Namespace {
	for _, n := range r.namespaces {
		if n.path == path {
			return n
		}
	}
	dot := strings.LastIndex(path, ".")
	parent := r.Namespace(path[:max(dot, 0)])
	name := path[dot+1:]
	n := &Namespace{registry: r, path: path, table: r.host.State().NewTable()}
	parent.reserveName(name)
	parent.table.RawSetString(name, n.table)
	r.namespaces = append(r.namespaces, n)
	return n
}

// namespaceOf is the namespace that value is, or nil. The globals do not count.
func (r *Registry) namespaceOf(value glua.LValue) *Namespace {
	for _, n := range r.namespaces[1:] {
		if value == glua.LValue(n.table) {
			return n
		}
	}
	return nil
}

// Doc says what the namespace is for.
func (n *Namespace) Doc(doc string) *Namespace {
	n.doc = doc
	return n
}

// Example gives the namespace a script that runs by itself.
func (n *Namespace) Example(code string) *Namespace {
	n.example = dedent(code)
	return n
}

// Constant declares a value, of any kind that [Registry.Value] takes.
func (n *Namespace) Constant(name string, value any, doc string) {
	n.reserveName(name)
	n.constants = append(n.constants, constant{name, doc, value})
}

func (n *Namespace) reserveName(name string) {
	if slices.Contains(n.names, name) {
		panic("declare: " + n.qualify(name) + " is declared twice")
	}
	n.names = append(n.names, name)
}

func (n *Namespace) qualify(name string) string {
	if n.path == "" || name == "" {
		return n.path + name
	}
	return n.path + "." + name
}

func (n *Namespace) add(name, doc string, params []*param, run func(call) (any, error)) *Func {
	f := n.registry.newFunc(name, n.qualify(name), doc, params, run)
	if name == "" {
		f.first = 2 // Lua passes the called table first
		n.call = f
		return f
	}
	n.reserveName(name)
	if n.path != "" {
		f.owner = n.table
	}
	n.functions = append(n.functions, f)
	return f
}

func (n *Namespace) install() {
	host := n.registry.host
	for _, f := range n.functions {
		n.table.RawSetString(f.name, f.value)
	}
	for _, c := range n.constants {
		n.table.RawSetString(c.name, n.registry.Value(c.value))
	}
	if n.path == "" {
		return
	}
	unknown := host.Function(func(L *glua.LState) int {
		name := lua.ToString(L, L.Get(2))
		return n.registry.raise(L, fmt.Errorf("%s has no %q%s", n.path, name, memberHint(n.path, name, n.names)))
	})
	meta := host.State().NewTable()
	meta.RawSetString("__index", unknown)
	meta.RawSetString("__newindex", unknown)
	if n.call != nil {
		meta.RawSetString("__call", n.call.value)
	}
	n.table.Metatable = meta
}
