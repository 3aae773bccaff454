package lower

import (
	"math"
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
)

// registerLibrary finds the standard functions, and gives natives to those that a rule may call.
func (c *Compiler) registerLibrary() {
	L := c.host.State()
	functions := map[string]*glua.LFunction{}
	c.titles = map[*glua.LFunction]string{}
	c.standard = map[*glua.LFunction]Native{}
	for _, module := range []string{"coroutine", "debug", "io", "math", "os", "string", "table", "_G"} {
		L.GetGlobal(module).(*glua.LTable).ForEach(func(name, value glua.LValue) {
			if fn, ok := value.(*glua.LFunction); ok {
				title := module + "." + name.String()
				if module == "_G" {
					title = name.String()
				}
				if declared, _ := c.registry.Title(fn); declared == "" {
					functions[title] = fn
					c.titles[fn] = title
				}
			}
		})
	}
	iterator := func(maker string) *glua.LFunction {
		L.Push(functions[maker])
		L.Push(L.NewTable())
		L.Call(1, 1)
		defer L.Pop(1)
		return L.Get(-1).(*glua.LFunction)
	}
	count, next := iterator("ipairs"), iterator("pairs")
	c.standard[count], c.standard[next] = ipairsIterator(count), nextIterator(next)
	natives := map[string]Native{
		"assert": assert, "type": typeOf, "unpack": unpack, "table.unpack": unpack, "table.insert": insert, "next": nextIterator(next),
		"error":    func(b *Builder, _ []Value) []Value { b.Fail("it raises an error"); return nil },
		"ipairs":   iterate("__ipairs", count, glua.LNumber(0)),
		"pairs":    iterate("__pairs", next, glua.LNil),
		"math.max": extreme(1), "math.min": extreme(-1), "math.random": random, "math.modf": modf,
	}
	for _, title := range []string{"tonumber", "tostring", "math.frexp", "math.ldexp"} {
		natives[title] = pureForPrimitives(functions[title])
	}
	for name, f := range library.Formulas() {
		natives["math."+name] = formula(f)
	}
	for title, native := range natives {
		c.standard[functions[title]] = native
	}
}

// nth is an argument, counted from 0. The standard functions take a missing one for nil.
func nth(arguments []Value, i int) Value {
	if i >= len(arguments) {
		return null()
	}
	return arguments[i]
}

func formula(f library.Formula) Native {
	return func(b *Builder, arguments []Value) []Value {
		if f.TakesTwo(len(arguments)) {
			return []Value{b.apply2(f.Two, nth(arguments, 0), nth(arguments, 1))}
		}
		return []Value{b.apply1(f.One, nth(arguments, 0))}
	}
}

// pureForPrimitives calls a function that is pure as long as no argument can have a metatable of the script's.
func pureForPrimitives(fn *glua.LFunction) Native {
	return func(b *Builder, arguments []Value) []Value {
		for _, v := range arguments {
			if v.kind != constantKind && v.kind != numberKind && v.kind != textKind && v.kind != vectorKind {
				b.Refuse("it converts %v to text or to a number", v)
			}
		}
		return b.callBoxed(fn, arguments)
	}
}

func extreme(sign float64) Native {
	better := func(best, x float64) float64 {
		if sign*x > sign*best {
			return x
		}
		return best
	}
	return func(b *Builder, arguments []Value) []Value {
		best := b.Number(nth(arguments, 0)).Value()
		for _, v := range arguments[1:] {
			best = b.apply2(better, best, v)
		}
		return []Value{best}
	}
}

func modf(b *Builder, arguments []Value) []Value {
	x, whole, fraction := b.Number(nth(arguments, 0)), b.NewNumber(), b.NewNumber()
	b.Do(func(m *Machine) bool {
		m.numbers[whole], m.numbers[fraction] = math.Modf(m.numbers[x])
		return !math.IsInf(m.numbers[whole], 0)
	})
	return []Value{whole.Value(), fraction.Value()}
}

func random(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 0, 2)
	b.Alone()
	r := b.NewNumber()
	if len(arguments) == 0 {
		b.Do(func(m *Machine) bool {
			m.numbers[r] = rand.New(m.random()).Float64()
			return true
		})
		return []Value{r.Value()}
	}
	first, last := b.Number(Constant(glua.LNumber(1))), b.Number(arguments[len(arguments)-1])
	if len(arguments) == 2 {
		first = b.Number(arguments[0])
	}
	b.Do(func(m *Machine) bool {
		const largest = 1 << 53
		low, high := math.Trunc(m.numbers[first]), math.Trunc(m.numbers[last])
		if sound := -largest <= low && low <= high && high <= largest; !sound {
			return false
		}
		m.numbers[r] = float64(int(low) + rand.New(m.random()).IntN(int(high)-int(low)+1))
		return true
	})
	return []Value{r.Value()}
}

func assert(b *Builder, arguments []Value) []Value {
	if !nth(arguments, 0).Truthy() {
		b.Fail("an assertion failed")
	}
	return arguments
}

func typeOf(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 1, 1)
	return []Value{Constant(glua.LString(arguments[0].luaType().String()))}
}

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
	case b.wanted >= 0 && v.kind == tableKind && v.input != nil:
		b.Do(func(m *Machine) bool { return m.table(v.at).Metatable == glua.LNil })
		b.Do(b.fitsStack(b.length(v)))
		for _, key := range indices(b.wanted) {
			results = append(results, b.read(v, element{key}))
		}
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

func insert(b *Builder, arguments []Value) []Value {
	if len(arguments) != 2 || arguments[0].kind != localTableKind {
		b.Refuse("it inserts into the middle of a list, or into one that it did not make")
	}
	b.store(arguments[0], b.successor(b.localLength(arguments[0])), arguments[1])
	return nil
}

func (b *Builder) successor(i Value) Value {
	return b.arithmetic(glua.OP_ADD, i, Constant(glua.LNumber(1)))
}

// iterate is ipairs or pairs.
func iterate(event string, step *glua.LFunction, start glua.LValue) Native {
	return func(b *Builder, arguments []Value) []Value {
		switch v := nth(arguments, 0); {
		case v.kind == tableKind:
			b.Do(func(m *Machine) bool { return metafield(m.table(v.at), event) == glua.LNil })
		case v.kind == localTableKind, v.Is("Array") && event == "__ipairs":
		default:
			b.Fail("it walks over %v", v)
		}
		return []Value{Constant(step), arguments[0], Constant(start)}
	}
}

// ipairsIterator is the iterator of ipairs.
func ipairsIterator(count *glua.LFunction) Native {
	return func(b *Builder, arguments []Value) []Value {
		b.Expect(arguments, 2, 2)
		items, last := arguments[0], arguments[1]
		if items.kind == objectKind {
			return b.callBoxed(count, arguments)
		}
		if b.wanted < 0 || items.kind != tableKind && items.kind != localTableKind {
			b.Refuse("it calls the iterator of ipairs itself")
		}
		if items.kind == localTableKind && !b.usesList(&b.tables[items.at], last, true) {
			b.knownKey(last)
		}
		i := b.successor(last)
		key := b.Number(i)
		b.Do(func(m *Machine) bool { index, fits := listKey(m.numbers[key]); return fits && index > 0 })
		if items.kind == tableKind {
			return b.Maybe(func(m *Machine) bool {
				m.fetched[0] = m.table(items.at).RawGetInt(int(m.numbers[key]))
				return m.fetched[0] != glua.LNil
			}, i, pendingValue(0))
		}
		item := b.indexLocal(items, i, true)
		if item.isNil() {
			return nil
		}
		i.nilIfTestFails = item.nilIfTestFails
		return []Value{i, item}
	}
}

// nextIterator is next.
func nextIterator(next *glua.LFunction) Native {
	return func(b *Builder, arguments []Value) []Value {
		walked, last := nth(arguments, 0), nth(arguments, 1)
		if walked.kind == localTableKind {
			return b.entryAfter(&b.tables[walked.at], last)
		}
		if walked.kind != tableKind || last.kind == vectorKind {
			b.Refuse("it walks with pairs over %v, or a table that has vecs as keys", walked)
		}
		return b.callBoxed(next, arguments)
	}
}
