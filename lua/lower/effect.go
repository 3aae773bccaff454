package lower

import (
	glua "github.com/yuin/gopher-lua"
)

// A native of a script may change a Go object, but in one step, which runs no Lua and gives no warning:
// the interpreter's frames are out of date. The assignment to a field has a title such as "Body.vel=", and takes the object and the value.

// RequireScript leaves a rule's call of a function with a side effect to the interpreter.
func (b *Builder) RequireScript(title string) {
	b.sideEffect("it calls %s, which is not compiled", title)
}

func (b *Builder) storeMember(object, key, v Value) {
	var native Native
	if name, isName := key.known.(glua.LString); isName && object.kind == objectKind {
		native = b.native(object.class.Name() + "." + string(name) + "=")
	}
	if native == nil {
		b.Refuse("it assigns to a field of %v", object)
	}
	native(b, []Value{object, v})
}

// A NamedValue is an entry of a table of options.
type NamedValue struct {
	Name  string
	Value Value
}

// Named is the entries of a table that compiled code has made, if each has a name and none was given as nil.
func (b *Builder) Named(v Value) (entries []NamedValue, ok bool) {
	if v.kind != localTableKind {
		return nil, false
	}
	b.requireSetGlobals()
	t := &b.tables[v.at]
	for _, e := range t.fields {
		name, isName := e.key.(glua.LString)
		if !isName {
			return nil, false
		}
		entries = append(entries, NamedValue{string(name), e.value})
	}
	return entries, !t.hasList() && t.meta.isNil() && t.access&givenNil == 0
}

// Type is the value's type in Lua.
func (v Value) Type() glua.LValueType { return v.luaType() }
