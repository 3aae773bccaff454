package library

import (
	"bufio"
	"io"
	"os/exec"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/stack"
)

// Commands configure os.execute and io.popen.
type Commands struct {
	Stdin   io.Reader // an *os.File, or nil for no input
	Output  func() (stdout, stderr io.Writer)
	OnStart func(text string, answerUsed bool)
}

// Where output must be copied through a pipe, a command that was left in the background holds the script up for only this long.
const backgroundWait = time.Second

func (s *System) execute(L *glua.LState) int {
	if L.Get(1) == glua.LNil {
		return returnNumber(L, 1)
	}
	command := s.command(L, stack.ResultsUsed(L))
	_ = command.Run() // The status says it all: -1 if the command did not run.
	return returnNumber(L, command.ProcessState.ExitCode())
}

func (s *System) popen(L *glua.LState) int {
	mode := OptionalText(L, 2, "r")
	if mode != "r" && mode != "w" {
		L.ArgError(2, "invalid mode; use r or w")
	}
	command := s.command(L, mode == "r")
	f := &file{name: Text(L, 1)}
	var pipe io.Closer
	var err error
	if mode == "r" {
		var from io.ReadCloser
		command.Stdout = nil
		from, err = command.StdoutPipe()
		pipe = from
		f.reader = bufio.NewReader(from)
	} else {
		var to io.WriteCloser
		command.Stdin = nil
		to, err = command.StdinPipe()
		pipe = to
		f.writer = to
	}
	if err == nil {
		err = command.Start()
	}
	f.release = func() error {
		err := pipe.Close()
		_ = command.Wait() // Lua 5.1 does not report the command's status.
		return err
	}
	return s.opened(L, f, err)
}

// command prepares the first argument to run in a shell that inherits the script's streams.
func (s *System) command(L *glua.LState, answerUsed bool) *exec.Cmd {
	text := Text(L, 1)
	check(L, s.Flush())
	if s.commands.OnStart != nil {
		s.commands.OnStart(text, answerUsed)
	}
	command := shell(contextOf(L), text)
	command.Stdin = s.commands.Stdin
	command.Stdout, command.Stderr = s.stdout.writer, s.stderr.writer
	if s.commands.Output != nil {
		command.Stdout, command.Stderr = s.commands.Output()
	}
	command.WaitDelay = backgroundWait
	return command
}
