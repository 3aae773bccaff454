package lower

import (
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
	c.standard[count], c.standard[next] = ipairsIterator, nextIterator
	natives := map[string]Native{
		"assert": assert, "type": typeOf, "unpack": unpack, "table.unpack": unpack, "next": nextIterator,
		"table.insert": insert, "table.remove": remove, "setmetatable": setMetatable, "getmetatable": getMetatable, "rawget": rawGet,
		"error":    func(b *Builder, _ []Value) []Value { b.Fail("it raises an error"); return nil },
		"ipairs":   iterate("__ipairs", count, glua.LNumber(0)),
		"pairs":    iterate("__pairs", next, glua.LNil),
		"math.max": extreme(opMax), "math.min": extreme(opMin), "math.random": random, "math.modf": modf,
	}
	for _, title := range []string{"tonumber", "tostring", "math.frexp", "math.ldexp", "string.byte", "string.char", "string.find",
		"string.format", "string.len", "string.lower", "string.match", "string.rep", "string.reverse", "string.sub", "string.upper"} {
		natives[title] = pureForPrimitives(functions[title])
	}
	natives["string.sub"] = substring(natives["string.sub"])
	for name, f := range library.Formulas() {
		natives["math."+name] = formula(name, f)
	}
	for title, native := range natives {
		c.standard[functions[title]] = native
	}
}

// isNamed reports whether a Go function is a standard or a declared one, and not one of the many that such a function may make.
func (c *Compiler) isNamed(fn *glua.LFunction) bool {
	title, _ := c.registry.Title(fn)
	return title != "" || c.titles[fn] != "" || c.standard[fn] != nil
}

// nth is an argument, counted from 0. The standard functions take a missing one for nil.
func nth(arguments []Value, i int) Value {
	if i >= len(arguments) {
		return null()
	}
	return arguments[i]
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

func assert(b *Builder, arguments []Value) []Value {
	if !nth(arguments, 0).Truthy() {
		b.Fail("an assertion failed")
	}
	return arguments
}

func typeOf(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 1, 1)
	return []Value{Constant(glua.LString(arguments[0].Type().String()))}
}
