package lua

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func makeFile(name, text string) error { return os.WriteFile(name, []byte(text), 0o666) }

func link(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no symbolic links here:", err)
	}
}

func wantContent(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func save(f *Files, name, text string, overwrite bool) error {
	draft, err := f.Draft(name, overwrite, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err != nil {
		return err
	}
	return draft.Commit()
}

func load(f *Files, name string) error {
	file, err := f.Open(name)
	if err != nil {
		return err
	}
	return file.Close()
}

func wantRefusal(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInputsAreKeptUnderEveryName(t *testing.T) {
	for want, protect := range map[error]func(*Host) error{
		errLoaded:   func(h *Host) error { return load(h.files, "lab/raw") },
		errScript:   func(h *Host) error { return h.Run(t.Context(), "-e", []byte("dofile'soft'"), nil) },
		errReadOnly: func(*Host) error { return os.Chmod("lab/raw", 0o444) },
	} {
		folder := t.TempDir()
		t.Chdir(folder)
		check(t, os.MkdirAll("lab/deep", 0o777), makeFile("lab/raw", "-- mine"), os.Link("lab/raw", "hard"))
		link(t, "lab/raw", "soft")
		link(t, "lab/deep", "door")
		link(t, "../raw", "lab/deep/up")
		h := New(Options{})
		check(t, protect(h))
		for _, name := range []string{"lab/raw", "./lab//deep/../raw", filepath.Join(folder, "lab/raw"), "soft", "hard", "door/up"} {
			wantRefusal(t, save(h.files, name, "lost", false), want)
			wantContent(t, name, "-- mine")
		}
		if err := save(h.files, "soft", "new", true); errors.Is(want, errLoaded) {
			check(t, err, save(h.files, "lab/raw", "newer", false))
			wantContent(t, "soft", "newer")
		} else {
			wantRefusal(t, err, want)
		}
	}
}

func TestARunMayReplaceOnlyWhatItWrote(t *testing.T) {
	t.Chdir(t.TempDir())
	h := New(Options{})
	f := h.files
	check(t, makeFile("appended", "mine"), makeFile("logged", "1"), save(f, "saved", "a", false), save(f, "filled", "a", false))
	check(t, h.Run(t.Context(), "-e", []byte(`
		for _, name in ipairs{ "appended", "new", "saved" } do io.open(name, "a"):write("more"):close() end
		io.open("draft", "w"):close()
		os.rename("draft", "renamed")`), nil))
	check(t, makeFile("filled", "by a person"))
	for name, want := range map[string]error{"saved": nil, "new": nil, "renamed": nil, "appended": errLoaded, "filled": errLoaded} {
		check(t, load(f, name))
		wantRefusal(t, save(f, name, "b", false), want)
	}
	check(t, load(f, "logged"), makeFile("next", "1 2"), os.Rename("next", "logged"))
	wantRefusal(t, save(f, "logged", "b", false), errLoaded)
}

func TestAFileThatIoHasReadIsKept(t *testing.T) {
	for script, want := range map[string]error{
		`for _ in io.lines("raw") do end`:               errLoaded,
		`io.open("raw"):read("*a")`:                     errLoaded,
		`io.open("raw", "r+"):lines()()`:                errLoaded,
		`io.input("raw") io.read("*n")`:                 errLoaded,
		`io.open("raw"):close()`:                        nil,
		`io.open("raw", "w"):close() io.lines("raw")()`: nil,
	} {
		for _, sandbox := range []bool{false, true} {
			t.Chdir(t.TempDir())
			check(t, os.Mkdir("lab", 0o777), makeFile("lab/raw", "1 2"))
			h := New(Options{ScriptDir: "lab", OutDir: "lab", Sandbox: sandbox})
			check(t, h.Run(t.Context(), "-e", []byte(script), nil))
			wantRefusal(t, save(h.files, "raw", "lost", false), want)
			h.Close()
		}
	}
}

func TestADanglingLinkIsWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("a/b", 0o777))
	link(t, "a/b", "door")
	link(t, "../result", "a/b/second")
	link(t, "door/second", "first")
	link(t, "loop", "loop")
	f := NewFiles(Options{})
	check(t, save(f, "first", "text", false))
	wantContent(t, "a/result", "text")
	if save(f, "loop", "text", false) == nil {
		t.Error("a loop of links was replaced")
	}
}

func TestDescriptorsAreWrittenInOrder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no /dev/fd here")
	}
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	check(t, err)
	defer log.Close()
	var out, complaints strings.Builder
	h := New(Options{Stdout: &out, Stderr: &complaints})
	name := fmt.Sprint("/dev/fd/", log.Fd())
	link(t, "/dev/stdout", "linked.png")
	fmt.Fprint(log, "1")
	check(t, save(h.files, name, "2", false), h.Run(t.Context(), "-e", []byte(`io.open(..., "w"):write(3):close()`), []string{name}))
	fmt.Fprint(log, "4")
	wantContent(t, "log", "1234")
	check(t, save(h.files, "/dev/stdout", "a", false), save(h.files, "linked.png", "b", false), save(h.files, "/dev/stderr", "c", false))
	if out.String() != "ab" || complaints.String() != "c" {
		t.Errorf("the streams have %q and %q", &out, &complaints)
	}
	wantRefusal(t, save(NewFiles(Options{Sandbox: true, OutDir: "."}), name, "5", false), fs.ErrPermission)
}

type failingSync syscall.Errno

func (f failingSync) Sync() error { return &fs.PathError{Op: "sync", Err: syscall.Errno(f)} }

func TestOnlyAnUnsupportedSyncIsForgiven(t *testing.T) {
	for code, want := range map[syscall.Errno]error{
		syscall.EINVAL: nil, syscall.ENOTSUP: nil, syscall.ENOSYS: nil, syscall.EDQUOT: syscall.EDQUOT, syscall.EIO: syscall.EIO,
	} {
		wantRefusal(t, syncFile(failingSync(code)), want)
	}
}
