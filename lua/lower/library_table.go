package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/vm"
)

func unpack(b *Builder, arguments []Value) (results []Value) {
	switch v := nth(arguments, 0); {
	case len(arguments) != 1:
		b.Refuse("it unpacks part of a list; index it")
	case v.kind == localTableKind && !b.tables[v.at].hasList():
	case b.wanted >= 0 && v.kind == localTableKind:
		for _, key := range indices(b.wanted) {
			results = append(results, b.listGet(b.tables[v.at].list.at, b.Number(Constant(key)), true))
		}
		b.Do(b.fitsStack(b.localLength(v)))
		return results
	case b.wanted >= 0 && v.kind == tableKind:
		for _, key := range indices(b.wanted) {
			results = append(results, b.indexTable(v, Constant(key)))
		}
		b.Do(b.fitsStack(b.rawLength(v)))
		return results
	default:
		b.Refuse("it unpacks a list whose length can change; index it")
	}
	for _, key := range indices(int(b.localLength(arguments[0]).known.(glua.LNumber))) {
		results = append(results, b.indexLocal(arguments[0], Constant(key), true))
	}
	return results
}

// fitsStack leaves a long list to the interpreter, which may refuse to unpack it.
func (b *Builder) fitsStack(length Value) Step {
	const longest = 1000
	r := b.Number(length)
	return func(m *Machine) bool { return m.numbers[r] <= longest }
}

func (b *Builder) rawLength(v Value) Value { return b.compute(opLength, Number(v.at), 0).Value() }

func insert(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 2, 3)
	list, v := arguments[0], arguments[len(arguments)-1]
	if len(arguments) == 2 && list.kind == localTableKind && b.tables[list.at].meta.isNil() {
		b.store(list, b.successor(b.localLength(list)), v)
		return nil
	}
	b.sideEffect("it inserts into the middle of a list, or into one that it did not make")
	b.escape(v)
	if len(arguments) == 2 && list.kind == tableKind && b.read(list, metatable{}).isNil() {
		b.store(list, b.successor(b.rawLength(list)), v)
		return nil
	}
	position, L := b.listPosition(list, arguments[1:len(arguments)-1], 1), b.compiler.host.State()
	b.Do(func(m *Machine) bool {
		i, ok := position(m)
		if ok {
			vm.Insert(L, m.table(list.at), i, m.existing(&v))
		}
		return ok
	})
	return nil
}

func remove(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 1, 2)
	b.sideEffect("it removes from a list")
	list := arguments[0]
	position := b.listPosition(list, arguments[1:], 0)
	return []Value{b.Fetch(func(m *Machine) glua.LValue {
		if i, ok := position(m); ok {
			return vm.Remove(m.table(list.at), i)
		}
		return nil
	})}
}

// listPosition readies a list for a change, at a place that may be given. By default it is the last, or some way beyond that.
func (b *Builder) listPosition(list Value, given []Value, beyond int) func(*Machine) (position int, isValid bool) {
	b.escape(list)
	if list.kind != tableKind {
		b.Fail("it has %v where a list is needed", list)
	}
	r := Number(noRegister)
	if len(given) > 0 {
		r = b.Number(given[0])
	}
	b.forgetEntries(Constant(zero))
	return func(m *Machine) (int, bool) {
		last := vm.Len(m.table(list.at)) + beyond
		x := float64(last)
		if r != noRegister {
			x = m.numbers[r]
			m.countdown -= last >> 10 // Moving a long list takes a while.
		}
		return int(x), x >= 1 && x <= float64(last) && last < glua.MaxArrayIndex
	}
}

func setMetatable(b *Builder, arguments []Value) []Value {
	b.sideEffect("it calls setmetatable, which is compiled only outside rules")
	b.Expect(arguments, 2, 2)
	t, meta := arguments[0], arguments[1]
	b.escape(meta)
	if t.Type() != glua.LTTable || !meta.isNil() && meta.kind != tableKind || !b.metamethod(t, "__metatable").isNil() {
		b.Fail("it cannot give %v a metatable", t)
	}
	if t.kind == localTableKind {
		b.tables[t.at].meta = meta
		return []Value{t}
	}
	b.emit(metatable{}.locate(b, t.at))
	b.fillSlot(meta)
	b.forget(func(f fact) bool { return f.getter == metatable{} })
	return []Value{t}
}

func getMetatable(b *Builder, arguments []Value) []Value {
	t := nth(arguments, 0)
	switch {
	case t.kind != tableKind && t.kind != localTableKind || !b.metamethod(t, "__metatable").isNil():
		b.Refuse("it asks for the metatable of %v", t)
	case t.kind == localTableKind:
		return []Value{b.tables[t.at].meta}
	}
	return []Value{b.read(t, metatable{})}
}

func rawGet(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 2, 2)
	switch t := arguments[0]; t.kind {
	case tableKind:
		return []Value{b.indexTable(t, arguments[1])}
	case localTableKind:
		return []Value{b.indexLocal(t, arguments[1], true)}
	}
	b.Fail("it calls rawget on %v", arguments[0])
	return nil
}

func (b *Builder) successor(i Value) Value {
	return b.arithmetic(glua.OP_ADD, i, Constant(glua.LNumber(1)))
}

// iterate is ipairs or pairs.
func iterate(event string, step *glua.LFunction, start glua.LValue) Native {
	return func(b *Builder, arguments []Value) []Value {
		v := nth(arguments, 0)
		b.escape(v)
		isWalkable := v.kind == tableKind || v.kind == localTableKind || v.Is("Array") && event == "__ipairs"
		if !isWalkable || !b.metamethod(v, event).isNil() {
			b.Fail("it walks over %v", v)
		}
		return []Value{Constant(step), v, Constant(start)}
	}
}

// ipairsIterator is the iterator of ipairs.
func ipairsIterator(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 2, 2)
	items, last := arguments[0], arguments[1]
	b.escape(items)
	if chunk.Instruction(b.here.proto.Code[b.here.pc]).Op() != glua.OP_TFORLOOP || !last.isNumber() {
		b.Refuse("it calls the iterator of ipairs itself")
	}
	if items.kind == localTableKind && !b.usesList(&b.tables[items.at], last, true) {
		b.knownKey(last)
	}
	i := b.nextIndex(last)
	var item Value
	switch {
	case items.kind == tableKind:
		item = b.indexTable(items, i)
	case items.kind == localTableKind:
		item = b.indexLocal(items, i, true)
	case items.Is("Array"):
		item = b.arrayItem(items, b.Number(i))
	default:
		b.Fail("it walks over %v", items)
	}
	if item.isNil() {
		return nil
	}
	i.nilIfTestFails = item.nilIfTestFails
	return []Value{i, item}
}

// successorOf stands for a number plus 1 among the facts, so that a restart reads the table with the same key.
type successorOf struct{ element }

// nextIndex is the index after a whole one from 0 on. The interpreter would round any other.
func (b *Builder) nextIndex(last Value) Value {
	if i := slices.IndexFunc(b.facts, func(f fact) bool { return f.getter == successorOf{element{last}} }); i >= 0 {
		return b.facts[i].value
	}
	x := b.Number(last)
	fraction := b.compute(opSubtract, x, b.compute(opFloor, b.compute(opAbs, x, x), x))
	isZero := instruction{op: opInRange, a: int32(fraction), b: int32(b.constant(-1e-300)), c: int32(b.constant(1e-300)), step: handOver}
	b.withFallback(isZero, func() {})
	i := b.successor(last)
	b.learn(noRegister, successorOf{element{last}}, i)
	return i
}

// nextIterator is next.
func nextIterator(b *Builder, arguments []Value) []Value {
	walked, last := nth(arguments, 0), nth(arguments, 1)
	b.escape(walked)
	if walked.kind == localTableKind {
		return b.entryAfter(&b.tables[walked.at], last)
	}
	if walked.kind != tableKind || b.wanted < 0 {
		b.Refuse("it walks with pairs over %v, or passes on all that next gives", walked)
	}
	b.asKey(last)
	b.RequireSerial()
	var cursor vm.Cursor
	b.Do(func(m *Machine) (isKnown bool) {
		m.fetched[0], m.fetched[1], isKnown = cursor.Next(m.table(walked.at), m.existing(&last))
		return isKnown
	})
	return []Value{pendingValue(0), pendingValue(1)}
}
