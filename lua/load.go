package lua

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/limited"
	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
)

func (h *Host) compile(source *chunk.Source, isMain bool) (*glua.LFunction, error) {
	h.debugger.prepare(source)
	proto, failure := chunk.Compile(source, h.helpers, isMain && source.Inspectable)
	if failure != nil {
		return nil, syntaxError(failure)
	}
	return h.newFunction(proto), nil
}

func (h *Host) compileFile(name string) (*glua.LFunction, error) {
	candidates := h.files.candidates(name)
	for _, path := range candidates {
		h.files.onScript(path)
	}
	file, path, err := h.files.openFirst(candidates, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	h.files.ProtectScript(path)
	return h.compileFrom(name, file)
}

// ReadScript reads Lua source, unless there is more than a string may hold.
func ReadScript(from io.Reader) ([]byte, error) {
	tooLarge := fmt.Errorf("the file is over %d MB, which is too large for a script; read data with data.load", library.LongestString>>20)
	return limited.ReadAll(from, library.LongestString, tooLarge)
}

func (h *Host) compileFrom(name string, from io.Reader) (*glua.LFunction, error) {
	text, err := ReadScript(from)
	if err != nil {
		return nil, err
	}
	return h.compile(chunk.Decode(name, text), false)
}

func (h *Host) loaders(packages, loaded *glua.LTable) library.Functions {
	m := &modules{Host: h, packages: packages, loaded: loaded, loading: map[string]bool{}}
	return library.Functions{
		"dofile": h.doFile, "load": h.load, "loadstring": h.load, "require": m.require,
		"loadfile": func(L *glua.LState) int {
			fn, err := h.fileArgument(L)
			return loadResult(L, fn, err, 3)
		},
	}
}

// loadResult returns a function with the environment that is argument env, if given; or nil and a message.
func loadResult(L *glua.LState, fn *glua.LFunction, err error, env int) int {
	if err != nil {
		return library.Return(L, glua.LNil, glua.LString(err.Error()))
	}
	fn.Env = L.OptTable(env, fn.Env)
	return library.Return(L, fn)
}

func (h *Host) load(L *glua.LState) int {
	var text string
	if L.Get(1).Type() == glua.LTFunction {
		var err error
		text, err = h.readChunk(L)
		if err != nil {
			return loadResult(L, nil, err, 0)
		}
	} else {
		text = library.Text(L, 1)
	}
	fn, err := h.compile(chunk.NewSource(chunkName(library.OptionalText(L, 2, text)), text), false)
	return loadResult(L, fn, err, 4)
}

// readChunk joins the pieces that load's reader function gives.
func (h *Host) readChunk(L *glua.LState) (string, error) {
	var text strings.Builder
	for {
		value, failure := h.call(L.Get(1))
		if failure != nil {
			h.catch(L, failure)
			return "", h.toGoError(failure)
		}
		piece, isText := library.AsText(value)
		if !isText && value != glua.LNil {
			return "", errors.New("reader function must return a string")
		}
		if piece == "" {
			return text.String(), nil
		}
		library.CheckLength(L, float64(text.Len()+len(piece)))
		text.WriteString(piece)
	}
}

func chunkName(name string) string {
	if strings.IndexAny(name, "=@") == 0 {
		return name[1:]
	}
	first, _, _ := strings.Cut(name, "\n")
	first = fmt.Sprintf("%.40s", first)
	if first != name {
		first += "..."
	}
	return `[string "` + first + `"]`
}

func (h *Host) fileArgument(L *glua.LState) (*glua.LFunction, error) {
	if L.Get(1) == glua.LNil {
		return h.compileFrom("stdin", h.system.Stdin())
	}
	name := library.Text(L, 1)
	fn, err := h.compileFile(name)
	return fn, cannotOpen(name, h.files.candidates(name), err)
}

func (h *Host) doFile(L *glua.LState) int {
	fn, err := h.fileArgument(L)
	if err != nil {
		h.Raise(L, err)
	}
	return callChunk(L, fn)
}

// callChunk calls fn with no arguments, and returns all its results.
func callChunk(L *glua.LState, fn *glua.LFunction) int {
	L.SetTop(0)
	L.Push(fn)
	L.Call(0, glua.MultRet)
	return L.GetTop()
}

type modules struct {
	*Host
	packages, loaded *glua.LTable
	loading          map[string]bool
}

// require forgets a module that failed, so that it can be fixed and tried again at the prompt.
func (m *modules) require(L *glua.LState) int {
	name := library.Text(L, 1)
	if module := m.loaded.RawGetString(name); glua.LVAsBool(module) {
		return library.Return(L, module)
	}
	if m.loading[name] {
		L.RaiseError("module '%s' requires itself, directly or through another", name)
	}
	m.loading[name] = true
	defer delete(m.loading, name)
	library.Return(L, m.find(L, name), glua.LString(name))
	L.Call(1, 1)
	if module := L.Get(-1); module != glua.LNil {
		m.loaded.RawSetString(name, module)
	} else if m.loaded.RawGetString(name) == glua.LNil {
		m.loaded.RawSetString(name, glua.LTrue)
	}
	return library.Return(L, m.loaded.RawGetString(name))
}

func (m *modules) find(L *glua.LState, name string) glua.LValue {
	if loader := L.GetField(m.packages.RawGetString("preload"), name); loader != glua.LNil {
		return loader
	}
	var tried []string
	for template := range strings.SplitSeq(glua.LVAsString(m.packages.RawGetString("path")), ";") {
		if template == "" {
			continue
		}
		file := strings.ReplaceAll(template, "?", strings.ReplaceAll(name, ".", "/"))
		fn, err := m.compileFile(file)
		if err == nil {
			return fn
		}
		if systemCause(err) == nil || errors.Is(err, fs.ErrPermission) {
			m.Raise(L, err)
		}
		tried = append(tried, m.files.candidates(file)...)
	}
	e := m.errorAt(L, fmt.Sprintf("module '%s' not found; tried %s", name, strings.Join(tried, ", ")))
	if bare, ok := strings.CutSuffix(name, ".lua"); ok {
		e.Hint = fmt.Sprintf("leave out the extension: require(%q)", bare)
	}
	m.throw(L, e)
	return glua.LNil
}
