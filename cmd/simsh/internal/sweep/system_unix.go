//go:build unix && !aix && !solaris

package sweep

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// taken locks the file until it is closed or the process dies, and reports whether another process
// has done so first. Some clusters' file systems have no locks, which must not stop a sweep.
func taken(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// shieldFromCtrlC gives a command its own process group, since a terminal signals the whole of the sweep's.
func shieldFromCtrlC(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
