package library

import (
	"os"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// IO is the io library, less its Streams.
func (s *System) IO() Functions {
	return Functions{
		"close": func(L *glua.LState) int {
			if L.GetTop() == 0 {
				L.Push(s.output.handle)
			}
			return s.closeMethod(L)
		},
		"flush": func(L *glua.LState) int { return fileResult(L, s.output.name, s.output.usable(L).flush()) },
		"input": func(L *glua.LState) int { return s.redirect(L, &s.input, "r") },
		"lines": func(L *glua.LState) int {
			if L.Get(1) == glua.LNil {
				return s.lines(L, s.input.usable(L), false)
			}
			return s.lines(L, s.mustOpen(L, "r"), true)
		},
		"open": func(L *glua.LState) int {
			f, err := s.open(L, Text(L, 1), OptionalText(L, 2, "r"))
			return s.opened(L, f, err)
		},
		"output":  func(L *glua.LState) int { return s.redirect(L, &s.output, "w") },
		"popen":   s.popen,
		"read":    func(L *glua.LState) int { return s.input.usable(L).read(L, 1) },
		"tmpfile": s.temporary,
		"type": func(L *glua.LState) int {
			switch f := asFile(L.CheckAny(1)); {
			case f == nil:
				return Return(L, glua.LNil)
			case f.closed:
				return returnText(L, "closed file")
			}
			return returnText(L, "file")
		},
		"write": func(L *glua.LState) int { return s.output.usable(L).write(L, 1) },
	}
}

// FileMethods are the members of a file's metatable, which is its own __index.
func (s *System) FileMethods() Functions {
	return Functions{
		"__tostring": func(L *glua.LState) int {
			if f := asFile(L.Get(1)); f != nil && f.closed {
				return returnText(L, "file (closed)")
			}
			return returnText(L, "file ("+checkFile(L).name+")")
		},
		"close":   s.closeMethod,
		"flush":   func(L *glua.LState) int { return fileResult(L, checkFile(L).name, checkFile(L).flush()) },
		"lines":   func(L *glua.LState) int { return s.lines(L, checkFile(L), false) },
		"read":    func(L *glua.LState) int { return checkFile(L).read(L, 2) },
		"seek":    func(L *glua.LState) int { return checkFile(L).seek(L) },
		"setvbuf": func(L *glua.LState) int { return checkFile(L).setBuffering(L) },
		"write":   func(L *glua.LState) int { return checkFile(L).write(L, 2) },
	}
}

func (s *System) closeMethod(L *glua.LState) int {
	f := checkFile(L)
	return fileResult(L, f.name, s.close(f))
}

func (s *System) open(L *glua.LState, name, mode string) (*file, error) {
	flag, ok := map[string]int{
		"r": os.O_RDONLY, "w": os.O_WRONLY | os.O_CREATE | os.O_TRUNC, "a": os.O_WRONLY | os.O_CREATE | os.O_APPEND,
		"r+": os.O_RDWR, "w+": os.O_RDWR | os.O_CREATE | os.O_TRUNC, "a+": os.O_RDWR | os.O_CREATE | os.O_APPEND,
	}[strings.NewReplacer("b", "", "t", "").Replace(mode)]
	if !ok {
		L.ArgError(2, "invalid mode '"+mode+"'; use r, w or a")
	}
	disk, err := s.paths.Open(name, flag)
	f := onDisk(name, disk, flag)
	f.onRead = func() { s.paths.OnRead(disk.Name()) }
	return f, err
}

func (s *System) opened(L *glua.LState, f *file, err error) int {
	if err != nil {
		return fileResult(L, f.name, err)
	}
	return Return(L, s.register(f).handle)
}

func (s *System) mustOpen(L *glua.LState, mode string) *file {
	f, err := s.open(L, Text(L, 1), mode)
	if err != nil {
		L.ArgError(1, explain(f.name, err))
	}
	return s.register(f)
}

func (s *System) redirect(L *glua.LState, current **file, mode string) int {
	if _, named := AsText(L.Get(1)); named {
		*current = s.mustOpen(L, mode)
	} else if L.Get(1) != glua.LNil {
		*current = checkFile(L)
	}
	return Return(L, (*current).handle)
}

func (s *System) lines(L *glua.LState, f *file, closeAtEnd bool) int {
	return Return(L, L.NewFunction(func(L *glua.LState) int {
		check(L, f.usable(L).startReading())
		line, err := f.readLine(false)
		check(L, err)
		if line == glua.LNil && closeAtEnd {
			check(L, s.close(f))
		}
		return Return(L, line)
	}))
}

func (s *System) temporary(L *glua.LState) int {
	disk, release, err := s.paths.Temporary()
	f := onDisk("temporary file", disk, os.O_RDWR)
	f.release = release
	return s.opened(L, f, err)
}
