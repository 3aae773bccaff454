package lower

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
)

func (m *Machine) table(r int32) *glua.LTable { return m.refs[r].(*glua.LTable) }

// index is object[key].
func (b *Builder) index(object, key Value) Value {
	switch object.kind {
	case tableKind:
		return b.indexTable(object, key)
	case localTableKind:
		return b.indexLocal(object, key, false)
	case vectorKind, objectKind, specialKind:
		if key.kind == textKind {
			b.specialize(key, nil)
		}
		if name, named := key.known.(glua.LString); named {
			return b.member(object, string(name))
		}
		if object.kind == objectKind && key.isNumber() {
			return b.readBoxed(object, key)
		}
	}
	b.Fail("it indexes %v with %v", object, key)
	return null()
}

func (b *Builder) indexTable(object, key Value) Value {
	switch key.kind {
	case constantKind:
		if name, named := key.known.(glua.LString); named {
			return b.read(object, field(name))
		}
		return b.read(object, element{key.known})
	case numberKind:
		return b.Fetch(func(m *Machine) glua.LValue {
			t, x := m.table(object.at), m.numbers[key.at]
			if x >= 1 && x < float64(glua.MaxArrayIndex) && x == float64(int(x)) {
				if value := t.RawGetInt(int(x)); value != glua.LNil || t.Metatable == glua.LNil {
					return value
				}
			}
			return element{glua.LNumber(x)}.get(t)
		})
	case vectorKind, localTableKind:
		b.Refuse("it uses %v as a key", key)
	case objectKind:
		b.Alone() // Its Lua value may have to be made.
	}
	boxed := b.box(key, nil)
	return b.Fetch(func(m *Machine) glua.LValue { return element{boxed(m)}.get(m.refs[object.at]) })
}

// member is a field or a method of a vec, an object or a special value.
func (b *Builder) member(object Value, name string) Value {
	class, native := object.class, Native(nil)
	switch object.kind {
	case specialKind:
		native = object.special.Fields[name]
		if native == nil {
			b.Fail("it reads a field '%s' that is not there", name)
		}
		return native(b, []Value{object})[0]
	case vectorKind:
		if axis := strings.Index("xyz", name); axis >= 0 && len(name) == 1 {
			return Vec(object.at).Component(axis).Value()
		}
		class = b.compiler.vecs
	}
	method, computed := class.Member(name)
	native = b.native(class.Name() + "." + name)
	switch {
	case method != nil:
		return Constant(method)
	case native != nil:
		return native(b, []Value{object})[0]
	case computed:
		b.Refuse("it reads %s.%s, which may call other functions of the script", class.Name(), name)
	case object.kind == vectorKind:
		b.Fail("it reads a field '%s' that is not there", name)
	}
	return b.readBoxed(object, Constant(glua.LString(name)))
}

func (b *Builder) readBoxed(object, key Value) Value {
	boxed := b.Box(key)
	return b.Fetch(func(m *Machine) glua.LValue { return object.class.Read(m.refs[object.at], boxed(m)) })
}
