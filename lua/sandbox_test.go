package lua_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/lua"
)

// inSandbox has private/ beside script/ and out/, each of which holds links to it.
func inSandbox(t *testing.T, out string) *lua.Host {
	inFolder(t, map[string]string{
		"script/mine.lua": "return 'mine'", "script/deep/data": "deep", "out/old": "old",
		"private/note.lua": "return 'private'", "here.lua": "return 'private'",
	})
	for _, folder := range []string{"script", "out"} {
		for link, target := range map[string]string{"door": "../private", "link.lua": "../private/note.lua", "dangling": "../private/new"} {
			if err := os.Symlink(target, filepath.Join(folder, link)); err != nil {
				t.Skip("no symbolic links here:", err)
			}
		}
	}
	t.Cleanup(func() {
		note, _ := os.ReadFile("private/note.lua")
		mine, _ := os.ReadFile("script/mine.lua")
		if left, _ := os.ReadDir("private"); len(left) != 1 || string(note) != "return 'private'" || string(mine) != "return 'mine'" {
			t.Errorf("the sandbox let files change: %v, %q and %q", left, note, mine)
		}
	})
	return newHost(t, lua.Options{ScriptDir: "script", OutDir: out, Sandbox: true})
}

func refused(t *testing.T, h *lua.Host, code, want string) {
	t.Helper()
	if _, err := h.Eval(t.Context(), code); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s gave %v, want %q", code, err, want)
	}
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSandboxAllowsOrdinaryWork(t *testing.T) {
	h := inSandbox(t, "out")
	t.Setenv("TMPDIR", absolute(t, "missing"))
	converse(t, h,
		"function first(name) return io.lines(name)() end", "",
		"require'mine', first'deep/data', first'deep/../deep/data', first'old', first[["+absolute(t, "script/deep/data")+"]]",
		"mine deep deep old deep",
		"io.open('a', 'w'):write('new'):close(), os.rename('a', 'b'), first'b', first'out/b', os.remove'b'", "true true new new true",
		"f = io.tmpfile() f:write('kept') f:seek('set')", "0",
		"f:read'*a', io.open(os.tmpname(), 'w'):close()", "kept true",
	)
	for range 2 {
		if _, err := h.Files().Write("deep/er/file", func(io.Writer) error { return nil }); err != nil {
			t.Error(err)
		}
	}
}

func TestSandboxKeepsFilesOutOfReach(t *testing.T) {
	h := inSandbox(t, "out")
	outside := []string{"../private/note.lua", "deep/../../private/note.lua", absolute(t, "private/note.lua"), "link.lua", "door/note.lua"}
	for _, name := range outside {
		for _, code := range []string{"assert(io.open(@))", "io.lines(@)",
			"io.input(@)", "dofile(@)", "assert(loadfile(@))", "package.path = @ require'x'"} {
			refused(t, h, strings.ReplaceAll(code, "@", "[["+name+"]]"), "--sandbox reads only")
		}
		if _, err := h.Files().Open(name); err == nil {
			t.Errorf("%s was opened", name)
		}
	}
	refused(t, h, "dofile'here.lua'", "cannot open")
	refused(t, h, "assert(io.open('mine.lua', 'r+'))", "--sandbox writes only")
	refused(t, h, "io.output'dangling'", "--sandbox writes only")

	for _, name := range append(outside, "../script/mine.lua", "door/new") {
		codes := []string{"assert(io.open(@, 'w'))", "assert(io.open(@, 'a+'))", "io.output(@)"}
		if name != "link.lua" { // The link itself is under out/.
			codes = append(codes, "assert(os.remove(@))", "assert(os.rename(@, 'taken'))", "assert(os.rename('old', @))")
		}
		for _, code := range codes {
			refused(t, h, strings.ReplaceAll(code, "@", "[["+name+"]]"), "--sandbox writes only")
		}
		if _, err := h.Files().Write(name, func(io.Writer) error { return nil }); err == nil || !strings.Contains(err.Error(), "--sandbox") {
			t.Errorf("writing %s gave %v", name, err)
		}
	}
}

func TestSandboxHasNoCommandsEnvironmentOrDefaultOutput(t *testing.T) {
	h := inSandbox(t, "")
	t.Setenv("SIMSH_TEST", "private")
	refused(t, h, "os.execute'exit'", "no commands")
	refused(t, h, "require'io'.popen'exit'", "no commands")
	refused(t, h, "io.output'new'", "add --out")
	refused(t, h, "assert(io.tmpfile())", "add --out")
	converse(t, h,
		"os.getenv'SIMSH_TEST'", "nil",
		// The library's own functions, which know of no sandbox, are in a table of globals that nothing leads to.
		"for _, m in pairs(package.loaded) do for _, f in pairs(m) do assert(type(f) ~= 'function' or debug.getfenv(f) == _G) end end", "",
		"getfenv(0) == _G, debug.getfenv(coroutine.create(print)) == _G", "true true",
	)
}

func TestOnInputHearsOfEveryPlaceTried(t *testing.T) {
	inFolder(t, map[string]string{"a": ""})
	var paths []string
	h := newHost(t, lua.Options{ScriptDir: "script", OutDir: "out", OnInput: func(path string) { paths = append(paths, path) }})
	converse(t, h, "dofile'a' io.open('b', 'w'):close() dofile'b'", "")
	if !slices.Equal(paths, []string{filepath.Join("script", "a"), "a"}) {
		t.Errorf("got %q", paths)
	}
}
