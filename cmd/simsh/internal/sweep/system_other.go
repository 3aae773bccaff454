//go:build (!unix && !windows) || aix || solaris

package sweep

import (
	"os"
	"os/exec"
)

func isLockedByAnother(*os.File) bool { return false }

func setOwnProcessGroup(*exec.Cmd) {}
