package kernel

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
)

// Install tells Jupyter to start the kernel by a command, which is given the connection file as its last argument.
// It does so for the user, or with a prefix for the Python environment in that folder. It returns the folder written.
func Install(command []string, prefix string, getenv func(string) string) (folder string, err error) {
	data := filepath.Join(prefix, "share", "jupyter")
	if prefix == "" {
		data, err = userDataFolder(runtime.GOOS, getenv)
		if err != nil {
			return "", err
		}
	}
	folder = filepath.Join(data, "kernels", "simsh")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	spec, err := json.MarshalIndent(object{
		"argv": append(command, "{connection_file}"), "display_name": "simsh", "language": "lua",
		"interrupt_mode": "message", // Windows has no signals.
	}, "", "  ")
	if err != nil {
		return "", err
	}
	return folder, os.WriteFile(filepath.Join(folder, "kernel.json"), append(spec, '\n'), 0o666)
}

// userDataFolder is the one that "jupyter --data-dir" prints.
func userDataFolder(system string, getenv func(string) string) (string, error) {
	if chosen := getenv("JUPYTER_DATA_DIR"); chosen != "" {
		return chosen, nil
	}
	home, err := os.UserHomeDir()
	switch system {
	case "windows":
		return filepath.Join(cmp.Or(getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming")), "jupyter"), err
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	}
	return filepath.Join(cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}
