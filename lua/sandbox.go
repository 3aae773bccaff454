package lua

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
)

// A sandboxError is the sandbox's reason for keeping a script from a file.
type sandboxError string

func (r sandboxError) Error() string      { return string(r) }
func (sandboxError) Is(target error) bool { return target == fs.ErrPermission }

const (
	cannotRead  sandboxError = "--sandbox reads only beside the script and under --out"
	cannotWrite sandboxError = "--sandbox writes only under --out"
	noOutput    sandboxError = "--sandbox writes only under --out, and none was given; add --out DIR"
)

// sandbox is the disk of a script that is not trusted. A path's text only chooses
// the folder; what keeps links from leading out of it is os.Root.
type sandbox struct{ script, out folder }

// A folder is known by its absolute path, and by that with links resolved. One with no names holds nothing.
type folder []string

func newFolder(path string) (names folder) {
	absolute, err := filepath.Abs(path)
	if path == "" || err != nil {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return folder{absolute, resolved}
	}
	return folder{absolute}
}

// local gives a path as seen from the folder, if it lies there.
func (f folder) local(path string) (name string, inside bool) {
	absolute, err := filepath.Abs(path)
	for i := 0; err == nil && path != "" && i < len(f); i++ {
		if name, err := filepath.Rel(f[i], absolute); err == nil && filepath.IsLocal(name) {
			return name, true
		}
	}
	return "", false
}

func (f folder) holds(path string) bool {
	_, inside := f.local(path)
	return inside
}

// within acts on a path through the folder's root, or gives the reason for refusing it.
func (f folder) within(path string, reason sandboxError, act func(root *os.Root, name string) error) error {
	refused := &fs.PathError{Op: "open", Path: path, Err: reason}
	name, inside := f.local(path)
	if !inside {
		return refused
	}
	root, err := os.OpenRoot(f[0])
	if err != nil {
		return err
	}
	defer root.Close()
	err = act(root, name)
	// Package os does not export its error for a path that escapes, but it alone does not come from the system.
	if _, fromSystem := errors.AsType[syscall.Errno](err); err != nil && !fromSystem {
		return refused
	}
	return err
}

func (s sandbox) change(path string, act func(root *os.Root, name string) error) error {
	if s.out == nil {
		return s.out.within(path, noOutput, act)
	}
	if err := os.MkdirAll(s.out[0], 0o777); err != nil {
		return err
	}
	return s.out.within(path, cannotWrite, act)
}

func (s sandbox) OpenFile(path string, flag int) (file *os.File, err error) {
	open := func(root *os.Root, name string) (err error) {
		file, err = root.OpenFile(name, flag, 0o666)
		return err
	}
	switch {
	case flag != os.O_RDONLY:
		err = s.change(path, open)
	case s.out.holds(path):
		err = s.out.within(path, cannotRead, open)
	default:
		err = s.script.within(path, cannotRead, open)
	}
	return file, err
}

func (s sandbox) Stat(path string) (info fs.FileInfo, err error) {
	err = s.change(path, func(root *os.Root, name string) (err error) {
		info, err = root.Stat(name)
		return err
	})
	return info, err
}

func (s sandbox) MkdirAll(path string) error {
	return s.change(path, func(root *os.Root, name string) error { return root.MkdirAll(name, 0o777) })
}

func (s sandbox) Remove(path string) error { return s.change(path, (*os.Root).Remove) }

func (s sandbox) Rename(from, to string) error {
	return s.change(from, func(root *os.Root, name string) error {
		newName, inside := s.out.local(to)
		if !inside {
			return cannotWrite
		}
		return root.Rename(name, newName)
	})
}

func (s sandbox) TempDir() string {
	if s.out == nil {
		return ""
	}
	return s.out[0]
}

func (s sandbox) Readable(path string) bool { return s.script.holds(path) || s.out.holds(path) }

// sandboxedLibraries gives the members of the io and os libraries that take the place of those that reach outside.
func (h *Host) sandboxedLibraries() (io, system library.Functions) {
	refuse := func(name string) glua.LGFunction {
		return func(L *glua.LState) int {
			L.RaiseError("%s cannot be used: --sandbox allows no commands", name)
			return 0
		}
	}
	var once sync.Once
	return library.Functions{"popen": refuse("io.popen")}, library.Functions{
		"execute": refuse("os.execute"),
		"getenv": func(L *glua.LState) int {
			once.Do(func() { fmt.Fprintln(h.stderr, "warning: os.getenv gives nil: --sandbox hides the environment") })
			return library.Return(L, glua.LNil)
		},
		"tmpname": func(L *glua.LState) int { return library.Return(L, glua.LString("tmp-"+rand.Text())) },
	}
}
