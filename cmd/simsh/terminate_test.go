//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestSIGTERMRunsTheClosingPhasesAndEndsTheProgram(t *testing.T) {
	const opening = `w = sim.world{} w:step() f = io.open("log", "w") w:on("finish", function() f:write("finished") end) `
	const endless = opening + `print("busy") w:run(math.huge)`
	for name, c := range map[string]struct {
		setup
		ready  string
		status int
	}{
		"a run":                {setup{args: []string{"-e", endless}}, "busy", 143},
		"a run with -i":        {setup{args: []string{"-i", "-e", endless}}, "busy", 143},
		"a wait for input":     {setup{args: []string{"-e", opening + `print("busy") io.read() w:run(math.huge)`}}, "busy", 143},
		"the prompt":           {setup{args: []string{"-i", "-e", opening}}, lineStarts, 143},
		"a plain prompt":       {setup{args: []string{"-i", "-e", opening}, env: []string{"TERM=dumb"}}, "simsh> ", 143},
		"a page that is shown": {setup{args: []string{"--view", "-e", opening}, env: []string{"BROWSER=none"}}, "The page stays", 0},
	} {
		t.Run(name, func(t *testing.T) {
			u := launch(t, c.setup)
			u.await(c.ready)
			must(t, u.command.Process.Signal(syscall.SIGTERM))
			shown := u.ends(c.status)
			if log, _ := os.ReadFile(filepath.Join(u.command.Dir, "log")); string(log) != "finished" {
				t.Errorf("the log holds %q", log)
			}
			if c.ready == lineStarts && !strings.Contains(shown, lineEnds) {
				t.Errorf("the terminal was not given back: %q", shown)
			}
		})
	}
}
