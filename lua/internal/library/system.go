package library

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	glua "github.com/yuin/gopher-lua"
)

// Paths is how a script's file names reach the disk.
type Paths struct {
	Open      func(name string, flag int) (*os.File, error)
	Remove    func(name string) error
	Rename    func(from, to string) error
	Temporary func() (file *os.File, release func() error, err error)
	// OnRead is told the path of a file that a script starts to read. Opening one, to see if it exists, does not count.
	OnRead func(path string)
}

// A System holds the streams and open files behind the io and os libraries.
type System struct {
	paths                 Paths
	commands              Commands
	metatable             *glua.LTable
	stdin, stdout, stderr *file
	input, output         *file
	unclosed              []*file // those that need more than the garbage collector does
}

// NewSystem gives its files the metatable, whose members are FileMethods.
func NewSystem(stdin io.Reader, stdout, stderr io.Writer, paths Paths, commands Commands, metatable *glua.LTable) *System {
	s := &System{paths: paths, commands: commands, metatable: metatable}
	s.stdin = s.register(&file{name: "stdin", reader: bufio.NewReader(stdin)})
	s.stdin.onRead = func() { paths.OnRead(os.Stdin.Name()) } // as in "simsh fit.lua < data.csv"
	s.stdout = s.register(&file{name: "stdout", writer: stdout})
	s.stderr = s.register(&file{name: "stderr", writer: stderr})
	s.input, s.output = s.stdin, s.stdout
	return s
}

// Streams are io.stdin, io.stdout and io.stderr.
func (s *System) Streams() map[string]glua.LValue {
	return map[string]glua.LValue{"stdin": s.stdin.handle, "stdout": s.stdout.handle, "stderr": s.stderr.handle}
}

// Stdin is the standard input, less what scripts have read.
func (s *System) Stdin() io.Reader { return s.stdin.reader }

// Flush writes out what open files have buffered.
func (s *System) Flush() (err error) {
	for _, f := range s.unclosed {
		err = errors.Join(err, f.flush())
	}
	return err
}

// Close closes the files that scripts left open.
func (s *System) Close() (err error) {
	for len(s.unclosed) > 0 {
		err = errors.Join(err, s.close(s.unclosed[0]))
	}
	return err
}

func (s *System) register(f *file) *file {
	f.handle = &glua.LUserData{Value: f, Metatable: s.metatable}
	if f.release != nil && (f.writer != nil || f.disk == nil) {
		s.unclosed = append(s.unclosed, f)
	}
	return f
}

func (s *System) close(f *file) error {
	if f.release == nil {
		return errors.New("cannot close a standard file")
	}
	f.closed = true
	s.unclosed = slices.DeleteFunc(s.unclosed, func(other *file) bool { return other == f })
	return errors.Join(f.flush(), f.release())
}

// OS holds the members of the os library that differ from gopher-lua's, less exit.
func (s *System) OS() Functions {
	return Functions{
		"date":    date,
		"execute": s.execute,
		"time":    osTime,
		"remove":  func(L *glua.LState) int { return fileResult(L, Text(L, 1), s.paths.Remove(Text(L, 1))) },
		"rename":  func(L *glua.LState) int { return fileResult(L, Text(L, 1), s.paths.Rename(Text(L, 1), Text(L, 2))) },
	}
}

// fileResult returns true, or nil, a message and an error number.
func fileResult(L *glua.LState, name string, err error) int {
	if err == nil {
		return Return(L, glua.LTrue)
	}
	var code syscall.Errno
	errors.As(err, &code)
	return Return(L, glua.LNil, glua.LString(explain(name, err)), glua.LNumber(code))
}

func explain(name string, err error) string {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	return fmt.Sprintf("%s: %v", name, err)
}
