package library

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shell hands over the text as it is, like the C library. Go would write each quote in it as \", which cmd.exe does not read.
func shell(ctx context.Context, text string) *exec.Cmd {
	program := cmp.Or(os.Getenv("COMSPEC"), "cmd.exe")
	command := exec.CommandContext(ctx, program)
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(program) + " /c " + text}
	return command
}
