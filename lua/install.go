package lua

import (
	"cmp"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
)

type members map[string]glua.LValue

// install builds the globals from our functions and the few of the library's that are sound.
func (h *Host) install(options Options) {
	L := h.main
	original := h.originalLibrary()
	globals := L.NewTable()
	L.G.Global, L.Env = globals, globals
	arithmetic := h.arithmetic()
	h.helpers = chunk.Helpers{
		chunk.Concat: L.NewFunction(h.concat), chunk.Power: L.NewFunction(arithmetic["__pow"]),
		chunk.Keep: L.NewFunction(h.keep), chunk.Truth: L.NewFunction(h.foreignTruth),
	}

	file := L.NewTable()
	paths := library.Paths{
		Open: h.files.open, Remove: h.files.remove, Rename: h.files.rename, Temporary: h.files.Temporary, OnRead: h.files.protectData,
	}
	stdin := cmp.Or[io.Reader](options.Stdin, strings.NewReader(""))
	commands := library.Commands{Stdin: commandInput(options.Stdin), Output: options.CommandOutput, OnStart: options.OnCommand}
	h.system = library.NewSystem(stdin, options.Stdout, options.Stderr, paths, commands, file)
	h.fill(file, members{"__index": file, "__name": glua.LString("file")}, h.system.FileMethods())

	table := func(values members, functions ...library.Functions) *glua.LTable {
		return h.fill(L.NewTable(), values, functions...)
	}
	var confinedIO, confinedOS library.Functions
	if options.Sandbox {
		confinedIO, confinedOS = h.sandboxedLibraries()
	}
	coroutine, yield := h.coroutineLibrary()
	loaded, packages := L.NewTable(), L.NewTable()
	modules := members{
		"_G":        globals,
		"coroutine": table(members{"yield": yield}, coroutine),
		"debug": table(nil, library.Functions{"traceback": h.traceback, "getinfo": withSource(original("debug", "getinfo")["getinfo"])},
			library.Functions{"getfenv": environmentOf}, original("debug", "getmetatable", "getupvalue", "setfenv", "setmetatable", "setupvalue")),
		"io": table(h.system.Streams(), h.system.IO(), confinedIO),
		"math": table(members{"pi": glua.LNumber(math.Pi), "huge": glua.LNumber(math.Inf(1))},
			library.Math(func() *rand.PCG { return h.stream }), library.Functions{"randomseed": h.randomSeed}),
		"os": table(nil, h.system.OS(), library.Functions{"exit": h.exitFunction, "getenv": getenv(options.OnGetenv)},
			original("os", "clock", "difftime", "setlocale", "tmpname"), confinedOS),
		"package": h.fill(packages, members{
			"loaded": loaded, "preload": L.NewTable(), "path": glua.LString("?.lua;?/init.lua"), "cpath": glua.LString(""),
			"config": glua.LString(glua.LuaDirSep + "\n;\n?\n!\n-"),
		}, original("package", "seeall")),
		"string": table(nil, library.String()),
		"table":  table(nil, library.Table(h.interpreter)),
	}
	L.G.Registry.RawSetString("_LOADED", h.fill(loaded, modules))
	L.SetMetatable(glua.LString(""), table(members{"__index": modules["string"]}, arithmetic))

	modules["_VERSION"] = glua.LString(glua.LuaVersion)
	h.fill(globals, modules, library.Base(L, options.Stdout), h.loaders(packages, loaded),
		library.Functions{"assert": h.assert, "error": h.errorFunction, "pcall": h.pcall, "xpcall": h.xpcall},
		original("_G", "getfenv", "getmetatable", "module", "newproxy", "rawequal", "rawget", "select", "setfenv", "type"))
}

// commandInput is always a real file: copying from a reader would take input that the command never asked for.
func commandInput(stdin io.Reader) io.Reader {
	if _, isFile := stdin.(*os.File); isFile || stdin == nil {
		return stdin
	}
	return os.Stdin
}

func getenv(observe func(name string)) glua.LGFunction {
	return func(L *glua.LState) int {
		name := library.Text(L, 1)
		if observe != nil {
			observe(name)
		}
		if value := os.Getenv(name); value != "" {
			return library.Return(L, glua.LString(value))
		}
		return library.Return(L, glua.LNil)
	}
}

// originalLibrary opens gopher-lua's library, and returns a way to pick functions from it.
func (h *Host) originalLibrary() func(module string, names ...string) library.Functions {
	L := h.main
	for _, open := range []glua.LGFunction{glua.OpenPackage, glua.OpenBase, glua.OpenDebug, glua.OpenOs} {
		L.Push(L.NewFunction(open))
		L.Call(0, 0)
	}
	globals := L.G.Global
	return func(module string, names ...string) library.Functions {
		picked := library.Functions{}
		for _, name := range names {
			picked[name] = L.GetField(globals.RawGetString(module), name).(*glua.LFunction).GFunction
		}
		return picked
	}
}

// fill adds members in sorted order, so that pairs lists them alike in every run.
func (h *Host) fill(table *glua.LTable, values members, functions ...library.Functions) *glua.LTable {
	all := members{}
	maps.Copy(all, values)
	bodies := library.Functions{}
	for _, group := range functions { // A later group overrides an earlier one.
		maps.Copy(bodies, group)
	}
	for name, body := range bodies {
		fn := h.main.NewFunction(body)
		all[name] = fn
		h.names[fn] = name
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		table.RawSetString(name, all[name])
	}
	return table
}

// environmentOf is debug.getfenv. The library's own gives a nil pointer for an object that Go has made.
func environmentOf(L *glua.LState) int {
	environment := L.GetFEnv(L.CheckAny(1))
	if table, isTable := environment.(*glua.LTable); isTable && table == nil {
		environment = L.G.Global
	}
	return library.Return(L, environment)
}
