package lower

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// sideEffect leaves the path to the interpreter if it is in a rule.
func (b *Builder) sideEffect(format string, arguments ...any) {
	if !b.isScript() {
		b.Refuse(format, arguments...)
	}
}

// RequireScript leaves a rule's call of a function with a side effect to the interpreter. In a script, a native may change
// a Go object. It must do so in one step that runs no Lua and gives no warning, since the interpreter's frames are out of date.
func (b *Builder) RequireScript(title string) {
	b.sideEffect("it calls %s, which is not compiled", title)
}

// store is object[key] = v.
func (b *Builder) store(object, key, v Value) {
	if object.kind == localTableKind && b.tables[object.at].access&readOnly == 0 {
		b.storeLocal(object, key, v)
		return
	}
	b.sideEffect("it changes %v that it did not make, which is a side effect", object)
	if object.kind != tableKind {
		b.storeMember(object, key, v)
		return
	}
	if isNaN(key.known) {
		b.Fail("it uses NaN as a key")
	}
	b.asKey(key)
	b.escape(v)
	g, set := entryOf(key), b.setter(object, key, v)
	_, isField := g.(field)
	if v.isNil() || !isField && !key.isNumber() {
		b.Do(set)
	} else {
		locate := g.locate(b, object.at)
		locate.op = either(isField, opFieldToSet, opElementToSet)
		locate.step = set
		b.withFallback(locate, func() { b.fillSlot(v) })
	}
	b.forgetEntries(key)
	b.learn(object.at, g, v)
}

// storeMember assigns to a field of a Go object. Its native has a title such as "Body.vel=", and takes the object and the value.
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

// forgetEntries forgets what a store under a key may have changed, in any table.
func (b *Builder) forgetEntries(key Value) {
	b.forget(func(f fact) bool {
		switch g := f.getter.(type) {
		case field:
			return key.kind == textKind || key.known == glua.LString(g)
		case element:
			return g.Type() == key.Type()
		}
		return f.getter == stringIndex{}
	})
}

// setter is the general case of a store. It leaves __newindex and errors to the interpreter.
func (b *Builder) setter(object, key, v Value) Step {
	L := b.compiler.host.State()
	return func(m *Machine) bool {
		t, value := m.table(object.at), m.existing(&v)
		k := m.existing(&key)
		if value != glua.LNil && vm.Replace(t, k, value) {
			return true
		}
		if !vm.IsPlainStore(t, k) || metafield(t, "__newindex") != glua.LNil && t.RawGet(k) == glua.LNil {
			return false
		}
		length := len(vm.Array(t))
		vm.RawSet(L, t, k, value)
		m.countdown -= (len(vm.Array(t)) - length) >> 4 // so that --max-memory is not outrun
		return true
	}
}

func metafield(t *glua.LTable, event string) glua.LValue {
	if meta, ok := t.Metatable.(*glua.LTable); ok {
		return meta.RawGetString(event)
	}
	return glua.LNil
}

// fillSlot stores a value that has escaped.
func (b *Builder) fillSlot(v Value) {
	switch {
	case v.isNumber():
		b.emit(instruction{op: opStoreNumber, b: int32(b.Number(v))})
	case v.kind == constantKind:
		b.emit(instruction{op: opStoreConstant, constant: v.known})
	case v.kind == objectKind:
		b.Do(func(m *Machine) bool {
			*m.slot = m.existing(&v)
			return true
		})
	default:
		b.emit(instruction{op: opStoreRef, b: either(v.kind == vectorKind, v.wrapper, v.at), constant: typeExamples[v.Type()]})
	}
}

func (b *Builder) storeUpvalue(index int, v Value) {
	fn := b.frame().fn
	b.sideEffect("it assigns to '%s', a variable outside the function, which is a side effect", fn.proto.DbgUpvalues[index])
	b.escape(v)
	b.emit(upvalue(index).locate(b, fn.at))
	b.fillSlot(v)
	b.forgetUpvalues()
	b.learn(fn.at, upvalue(index), v)
	b.unloadCaptured()
}

func (b *Builder) forgetUpvalues() {
	b.forget(func(f fact) bool {
		_, isUpvalue := f.getter.(upvalue)
		return isUpvalue
	})
}
