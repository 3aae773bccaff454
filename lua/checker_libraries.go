package lua

import (
	"math/rand/v2"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/vm"
)

// A libraryMember is a function in one of the check's libraries, as it was last seen.
type libraryMember struct {
	own, answers *glua.LTable
	key, value   glua.LValue
}

// eachPair goes in the order of pairs, which ForEach does not.
func eachPair(table *glua.LTable, visit func(key, value glua.LValue)) {
	for key, value, _ := vm.Next(table, glua.LNil); key != glua.LNil; key, value, _ = vm.Next(table, key) {
		visit(key, value)
	}
}

func tableIn(table *glua.LTable, name string) *glua.LTable {
	return table.RawGetString(name).(*glua.LTable)
}

// memberAt finds the table that holds a dotted name, such as "io.open".
func memberAt(globals *glua.LTable, path string) (table *glua.LTable, name string) {
	if first, rest, isDotted := strings.Cut(path, "."); isDotted {
		return memberAt(tableIn(globals, first), rest)
	}
	return globals, path
}

// copyLibraries makes the check's globals. Its _G and package.loaded stay the answer's, since a check uses them to reach the answer.
func (c *Checker) copyLibraries() {
	L := c.host.main
	loaded := tableIn(tableIn(c.answerGlobals, "package"), "loaded")
	copies := map[glua.LValue]glua.LValue{c.answerGlobals: c.answerGlobals, loaded: loaded}
	c.globals = L.NewTable()
	eachPair(c.answerGlobals, func(name, value glua.LValue) { c.globals.RawSet(name, c.deepCopy(value, copies)) })
	c.globals.Metatable = c.host.fill(L.NewTable(), members{"__index": c.answerGlobals})
	for original, copied := range copies {
		if original != copied {
			c.originals[copied] = original
		}
	}

	c.ownModules = &modules{Host: c.host, packages: tableIn(c.globals, "package"), loaded: L.NewTable(), loading: map[string]bool{}}
	eachPair(loaded, func(name, module glua.LValue) { c.ownModules.loaded.RawSet(name, copies[module]) })

	c.replaceable = []libraryMember{{c.globals, c.answerGlobals, glua.LString("print"), c.globals.RawGetString("print")}}
	for _, name := range []string{"io", "sim", "plot"} {
		if own, exists := c.globals.RawGetString(name).(*glua.LTable); exists {
			eachPair(own, func(key, value glua.LValue) {
				c.replaceable = append(c.replaceable, libraryMember{own, tableIn(c.answerGlobals, name), key, value})
			})
		}
	}
}

// override gives the check its own copy of a function, with a body that only the check's calls reach.
func (c *Checker) override(path string, body func(L *glua.LState, original glua.LGFunction) int) {
	table, name := memberAt(c.globals, path)
	original := table.RawGetString(name).(*glua.LFunction)
	own := c.host.main.NewFunction(func(L *glua.LState) int {
		if !c.IsTrusted() {
			return original.GFunction(L)
		}
		return body(L, original.GFunction)
	})
	own.Env = c.globals
	table.RawSetString(name, own)
	c.originals[own] = original
	c.host.names[own] = name
}

// passReplacements gives the answer the functions with which the check has replaced print, sim.world and the like,
// to watch what the answer does. A replacement for a privileged function is not passed on.
func (c *Checker) passReplacements() {
	for i, member := range c.replaceable {
		now := member.own.RawGet(member.key)
		if now != member.value && now.Type() == glua.LTFunction && c.originals[now] == nil && !c.isOverridden(member.value) {
			member.answers.RawSet(member.key, now)
			c.replaceable[i].value = now
		}
	}
}

func (c *Checker) isOverridden(fn glua.LValue) bool {
	for _, original := range c.originals {
		if original == fn {
			return true
		}
	}
	return false
}

// installLoaders makes the Lua files of the check's own folder part of the check. All other code that it loads is the answer's.
func (c *Checker) installLoaders() {
	h := c.host
	c.override("dofile", func(L *glua.LState, _ glua.LGFunction) int {
		fn, err := h.fileArgument(L)
		if err != nil {
			h.Raise(L, err)
		}
		c.classify(fn)
		return callChunk(L, fn)
	})
	c.override("loadfile", func(L *glua.LState, _ glua.LGFunction) int {
		fn, err := h.fileArgument(L)
		if err == nil {
			c.classify(fn)
		}
		c.swapLibraries(L.Get(3))
		return loadResult(L, fn, err, 3)
	})
	for name, environment := range map[string]int{"load": 4, "loadstring": 4, "setfenv": 2, "debug.setfenv": 2} {
		c.override(name, func(L *glua.LState, original glua.LGFunction) int {
			c.passReplacements()
			c.swapLibraries(L.Get(environment))
			return original(L)
		})
	}
	answers := *c.ownModules
	answers.loaded = tableIn(c.ownModules.packages, "loaded")
	c.override("require", func(L *glua.LState, _ glua.LGFunction) int {
		name := library.Text(L, 1)
		if c.ownModules.loaded.RawGetString(name) == glua.LNil {
			loader, isFunction := c.ownModules.find(L, name).(*glua.LFunction)
			if !isFunction || loader.IsG || !c.classify(loader) {
				return answers.require(L)
			}
			tableIn(c.ownModules.packages, "preload").RawSetString(name, loader)
		}
		return c.ownModules.require(L)
	})
}

// classify makes a file that the check has loaded part of the check or of the answer, and reports whether it is the check's.
func (c *Checker) classify(fn *glua.LFunction) bool {
	if fn.Env != c.globals && !c.isOwnFile(fn.Proto.SourceName) {
		c.passReplacements()
		return false
	}
	c.trust(fn)
	chunk.Walk(fn.Proto, func(owner *glua.FunctionProto, in chunk.Instruction) {
		if in.Op() == glua.OP_SETGLOBAL {
			c.moduleGlobals[owner.Constants[in.Bx()].String()] = true
		}
	})
	return true
}

// swapLibraries puts the answer's libraries in place of the check's, in an environment such as { math = math }.
func (c *Checker) swapLibraries(environment glua.LValue) {
	for table := range c.host.IndexChain(environment) {
		if c.originals[table] != nil {
			continue
		}
		eachPair(table, func(key, value glua.LValue) {
			if original := c.originals[value]; original != nil {
				table.RawSet(key, original)
			}
		})
	}
}

// installRandom gives the check a stream that the answer can neither move nor repeat, so that every answer gets the same test values.
// The check's math.randomseed seeds both streams alike, which is how it repeats an answer's draws.
func (c *Checker) installRandom(names []string) {
	h := c.host
	c.random = RandomState{Stream: *rand.NewPCG(splitMix64(h.seed), ^h.seed), Seed: h.seed}
	for _, name := range append(names, "math.random") {
		c.override(name, func(L *glua.LState, original glua.LGFunction) int {
			if h.stream == &h.ownStream { // and not a model's
				defer h.UseRandom(h.UseRandom(&c.random.Stream))
			}
			return original(L)
		})
	}
	c.override("math.randomseed", func(L *glua.LState, original glua.LGFunction) int {
		results := original(L)
		if h.stream == &h.ownStream {
			c.random = h.RandomState()
		}
		return results
	})
}

// restrictAnswer takes from the answer each way to the check's functions, and to the metatables that the two share.
func (c *Checker) restrictAnswer() {
	h, L := c.host, c.host.main
	builtin := func(path string) glua.LGFunction {
		table, name := memberAt(c.answerGlobals, path)
		return table.RawGetString(name).(*glua.LFunction).GFunction
	}
	getfenv, setfenv, getinfo := builtin("getfenv"), builtin("setfenv"), builtin("debug.getinfo")
	environment := func(L *glua.LState) glua.LValue {
		getfenv(L)
		defer L.Pop(1)
		return L.Get(-1)
	}
	h.fill(c.answerGlobals, members{"newproxy": glua.LNil}, library.Functions{
		"getfenv": func(L *glua.LState) int {
			if found := environment(L); found != c.globals {
				return library.Return(L, found)
			}
			return library.Return(L, c.answerGlobals)
		},
		"setfenv": func(L *glua.LState) int {
			if environment(L) == c.globals {
				L.RaiseError("the environment of the check cannot be changed in marking")
			}
			return setfenv(L)
		},
	})
	// A check could hand its own environment to the answer by mistake, so it does not get that either.
	h.fill(c.globals, members{"getfenv": c.answerGlobals.RawGetString("getfenv"), "setfenv": c.answerGlobals.RawGetString("setfenv")})

	debug := tableIn(c.answerGlobals, "debug")
	for _, name := range h.keys(debug) {
		if name != "traceback" {
			debug.RawSetString(name, glua.LNil)
		}
	}
	h.fill(debug, nil, library.Functions{"getinfo": func(L *glua.LState) int {
		results := getinfo(L)
		if info := L.ToTable(-1); info != nil {
			info.RawSetString("func", glua.LNil)
		}
		return results
	}})
	h.fill(tableIn(c.answerGlobals, "os"), nil, library.Functions{"exit": func(L *glua.LState) int {
		L.RaiseError("an answer cannot call os.exit, which would end the check; use return")
		return 0
	}})

	// A string's methods are the check's, and then any that the answer adds to its own library.
	answerStrings := h.fill(L.NewTable(), members{"__index": c.answerGlobals.RawGetString("string")})
	tableIn(c.globals, "string").Metatable = answerStrings
	h.fill(L.GetMetatable(glua.LString("")).(*glua.LTable), members{
		"__index": c.globals.RawGetString("string"), "__metatable": h.fill(L.NewTable(), members{"__index": answerStrings.RawGetString("__index")}),
	})
	file := L.GetMetatable(tableIn(c.answerGlobals, "io").RawGetString("stdout")).(*glua.LTable)
	h.fill(file, members{"__index": h.fill(L.NewTable(), nil, h.system.FileMethods()), "__metatable": glua.LString("file")})
}
