package bindings

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
)

// bench is a workbench that keeps what it prints and writes its files in a temporary folder.
type bench struct {
	*Workbench
	t              testing.TB
	stdout, stderr strings.Builder
	out            string
}

func newBench(t testing.TB, set ...Setting) *bench {
	b := &bench{t: t, out: t.TempDir()}
	b.Workbench = New(Options{Set: set, Options: lua.Options{Stdout: &b.stdout, Stderr: &b.stderr, Seed: 1, ScriptDir: "testdata", OutDir: b.out}})
	t.Cleanup(func() { _ = b.Finish(t.Context(), true) })
	return b
}

func (b *bench) run(source string) error {
	return b.host.Run(b.t.Context(), "test.lua", []byte(source), nil)
}

func (b *bench) mustRun(source string) {
	b.t.Helper()
	if err := b.run(source); err != nil {
		b.t.Fatal(err)
	}
}

var directive = regexp.MustCompile(`-- (error|finish|warning|set): (.*)`)

// TestScripts runs each testdata/*.lua. A line that starts with "--- " opens a chunk and names it. Each chunk runs in
// a workbench of its own, after the lines that stand before the first chunk. A comment in a chunk can say:
//
//	-- error: TEXT       the chunk stops at this line, with TEXT in the message
//	-- finish: TEXT      Finish fails, with TEXT in the message
//	-- warning: TEXT     the only warning left unread after Finish is of this line, with TEXT in it
//	-- set: NAME=VALUE   as with --set
//
// require("expect") gives the assertions of testdata/lib/expect.lua.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.lua")
	if err != nil || len(paths) == 0 {
		t.Fatal("no scripts:", err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(string(source), "\n")
		var starts []int
		for i, line := range lines {
			if strings.HasPrefix(line, "--- ") {
				starts = append(starts, i)
			}
		}
		if starts == nil {
			starts = []int{0}
		}
		for i, start := range starts {
			chunk := slices.Clone(lines[:append(starts, len(lines))[i+1]])
			clear(chunk[starts[0]:start]) // blank, so that line numbers stay those of the file
			t.Run(filepath.Base(path)+"/"+strings.TrimLeft(lines[start], "- "), func(t *testing.T) {
				t.Parallel()
				runChunk(t, filepath.Base(path), chunk)
			})
		}
	}
}

func runChunk(t *testing.T, name string, lines []string) {
	var set []Setting
	var wantError, wantFinish []string
	var wantWarning string
	for i, line := range lines {
		switch match := directive.FindStringSubmatch(line); {
		case match == nil:
		case match[1] == "set":
			key, value, _ := strings.Cut(match[2], "=")
			set = append(set, Setting{key, value})
		case match[1] == "error":
			wantError = append(wantError, name+":"+strconv.Itoa(i+1)+":", match[2])
		case match[1] == "warning":
			wantWarning = name + ":" + strconv.Itoa(i+1) + ": " + match[2]
		default:
			wantFinish = append(wantFinish, match[2])
		}
	}
	b := newBench(t, set...)
	b.provideExpect()
	err := b.host.Run(t.Context(), name, []byte(strings.Join(lines, "\n")), nil)
	wantFailure(t, "the script", err, wantError)
	wantFailure(t, "Finish", b.Finish(t.Context(), err != nil), wantFinish)
	if got := b.stderr.String(); wantWarning != "" && (strings.Count(got, "\n") != 1 || !strings.Contains(got, wantWarning)) {
		t.Errorf("got the warnings %q; want only %q", got, wantWarning)
	}
}

// provideExpect preloads the assertions, and gives them what only Go can see.
func (b *bench) provideExpect() {
	L := b.host.State()
	load, err := L.LoadFile("testdata/lib/expect.lua")
	if err != nil {
		b.t.Fatal(err)
	}
	expect, err := b.host.Call(load)
	if err != nil {
		b.t.Fatal(err)
	}
	for name, stream := range map[string]*strings.Builder{"printed": &b.stdout, "logged": &b.stderr} {
		L.SetField(expect, name, L.NewFunction(func(L *glua.LState) int {
			L.Push(glua.LString(stream.String()))
			stream.Reset()
			return 1
		}))
	}
	L.SetField(L.GetField(L.GetGlobal("package"), "loaded"), "expect", expect)
}

func wantFailure(t *testing.T, what string, err error, texts []string) {
	t.Helper()
	if (err == nil) != (texts == nil) {
		t.Fatalf("%s gave the error %v; want %q", what, err, texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%s gave the error %v; want %q in it", what, err, text)
		}
	}
}
