package declare

import (
	glua "github.com/yuin/gopher-lua"
)

// Kind is a class as the rule compiler sees it, which holds objects without their Lua values where it can.
type Kind struct{ class *class }

// Kind is the class without its type.
func (c *Class[T]) Kind() Kind { return Kind{c.class} }

// KindOf is the class of a Lua value, if it has one.
func (r *Registry) KindOf(value glua.LValue) (Kind, bool) {
	c, _ := r.object(value)
	return Kind{c}, c != nil
}

// Title is the full name of a declared function, such as "Vec:len", or "" for any other.
func (r *Registry) Title(fn *glua.LFunction) (title string, pure bool) {
	if f := r.functions[fn]; f != nil {
		return f.title, f.pure
	}
	return "", false
}

// Name is the class's name.
func (k Kind) Name() string { return k.class.name }

// HasIdentity reports whether an object always has the same Lua value.
func (k Kind) HasIdentity() bool { return k.class.slot != nil }

// Unwrap takes a Lua value of the class. It gives the Go object if that has an identity, and otherwise the value itself.
func (k Kind) Unwrap(value glua.LValue) (held any, ok bool) {
	wrapper, ok := value.(*glua.LUserData)
	switch {
	case !ok || wrapper.Metatable != glua.LValue(k.class.meta):
		return nil, false
	case k.HasIdentity():
		return wrapper.Value, true
	}
	return wrapper, true
}

// Wrap is the reverse of Unwrap.
func (k Kind) Wrap(held any) glua.LValue {
	if k.HasIdentity() {
		return k.class.wrap(held)
	}
	return held.(*glua.LUserData)
}

func (k Kind) object(held any) any {
	if k.HasIdentity() {
		return held
	}
	return held.(*glua.LUserData).Value
}

// Member gives the method with a name, or says whether the field with it is [Computed].
// A method that a key may hide is left to [Kind.Read].
func (k Kind) Member(name string) (method *glua.LFunction, computed bool) {
	m := k.class.members[name]
	if m.method != nil && !m.method.behindKeys {
		return m.method.value, false
	}
	return nil, m.field != nil && m.field.computed
}

// Read is object[key], or Go's nil if that is an error.
func (k Kind) Read(held any, key glua.LValue) glua.LValue {
	value, err := k.class.get(k.object(held), key)
	if err != nil {
		return nil
	}
	return value
}

// Length is #object, if the class has one.
func (k Kind) Length(held any) (length int, ok bool) {
	if k.class.length == nil {
		return 0, false
	}
	return k.class.length(k.object(held)), true
}
