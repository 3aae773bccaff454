//go:build !unix || aix || solaris

package sweep

import (
	"os"
	"os/exec"
)

func taken(*os.File) bool { return false }

func shieldFromCtrlC(*exec.Cmd) {}
