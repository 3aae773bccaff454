//go:build unix && !aix && !solaris

package sweep

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// isLockedByAnother tries to lock the file until it is closed or the process dies, and reports whether another process
// has done so first. Some clusters' file systems have no locks, which must not stop a sweep.
func isLockedByAnother(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// setOwnProcessGroup gives a command its own process group, since a terminal signals the whole of the sweep's.
func setOwnProcessGroup(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
