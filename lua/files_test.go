package lua_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simsh/simsh/lua"
)

// inFolder makes a current folder with files in it, and a host whose script is in script/ and output in out/.
func inFolder(t *testing.T, files map[string]string) *lua.Host {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return newHost(t, lua.Options{ScriptDir: "script", OutDir: "out"})
}

func TestInputOrder(t *testing.T) {
	h := inFolder(t, map[string]string{"script/a": "script", "a": "here", "out/a": "old", "b": "here", "out/b": "old", "out/c": "old"})
	converse(t, h,
		"function first(name) return io.lines(name)() end", "",
		"first'a', first'b', first'c'", "script here old",
		"io.open('a', 'w'):write('left open')", "file (a)",
		"first'a'", "left open",
		"os.rename('a', 'b'), first'b', first'a'", "true left open script",
		"os.remove('b'), first'b', (os.remove('b')), (io.open('none'))", "true here nil nil",
	)
	if _, err := h.Files().Open("none"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), filepath.Join("script", "none")) {
		t.Errorf("got %v", err)
	}
}

func TestWriteIsWholeOrNothing(t *testing.T) {
	files := inFolder(t, nil).Files()
	full := errors.New("the disk is full")
	for _, want := range []error{nil, full} {
		_, err := files.Write("deep/a.txt", func(w io.Writer) error {
			if want != nil {
				_, _ = w.Write(make([]byte, 1e5))
				return want
			}
			_, err := io.WriteString(w, "whole")
			return err
		})
		text, _ := os.ReadFile("out/deep/a.txt")
		left, _ := os.ReadDir("out/deep")
		if !errors.Is(err, want) || string(text) != "whole" || len(left) != 1 {
			t.Errorf("got %v, %.20q and %v", err, text, left)
		}
	}
	if _, err := files.Write("deep", func(io.Writer) error { return nil }); err == nil {
		t.Error("a folder was overwritten")
	}
}

func TestEveryLoaderUsesOurCompiler(t *testing.T) {
	const swap = "local a, b = 1, 2 a, b = b, a return a .. b"
	h := inFolder(t, map[string]string{
		"script/swap.lua": "\ufeff#!shell\r\n" + swap, "script/pack/init.lua": swap,
		"script/ring.lua": "require 'ring'", "script/bad.lua": "\nx += 1",
		"script/shy.lua": "assert(ready) return {}",
	})
	converse(t, h,
		"dofile'swap.lua', loadfile'swap.lua'(), require'swap', require'pack', load'"+swap+"'(), loadstring'"+swap+"'()", "21 21 21 21 21 21",
		"pcall(require, 'ring')", "false ring.lua:1: module 'ring' requires itself, directly or through another",
		"pcall(require, 'bad')", "false bad.lua:2: unexpected symbol '+='",
		"pcall(require, 'shy')", "false shy.lua:1: assertion failed!",
		"ready = true; require'shy' == require'shy', require'math' == math", "true true",
		"package.preload.made = function(name) return name end; require'made'", "made",
	)
}

func TestAScriptOverTheLimitIsRefused(t *testing.T) {
	h := inFolder(t, map[string]string{"big.lua": "return 1"})
	if err := os.Truncate("big.lua", 1<<28+1); err != nil {
		t.Fatal(err)
	}
	converse(t, h,
		"select(2, pcall(dofile, 'big.lua')):match'over %d+ MB'", "over 256 MB",
		"select(2, pcall(require, 'big')):match'over %d+ MB'", "over 256 MB",
	)
}
