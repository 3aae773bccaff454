//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// gated is a script that notes each start, and whose cases from k = 3 on wait until the file "open" exists.
const gated = `local k, label = sim.param("k", 1), sim.param("label", "")
local starts = io.open(arg[1] .. "/starts", "a") starts:write(k, "\n") starts:close()
while k >= 3 and os.execute("test -e open") ~= 0 do os.execute("sleep 0.05") end
sim.result{ draw = math.random(), echo = label }`

// A project is a folder with the gated script, and a name that a shell or Slurm could misread.
type project struct {
	*testing.T
	folder string
	env    []string // more for the sweeps
}

func newProject(t *testing.T) project {
	p := project{T: t, folder: filepath.Join(t.TempDir(), `it's 100%j "$HOME"`)}
	must(t, os.Mkdir(p.folder, 0o777))
	p.write("gated.lua", gated)
	return p
}

func (p project) write(name, text string) {
	must(p.T, os.WriteFile(filepath.Join(p.folder, name), []byte(text), 0o666))
}

func (p project) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.folder, name))
	return string(text)
}

// start begins a sweep in a process group of its own, as a shell would. Its messages go to the file OUT.log.
func (p project) start(out string, flags ...string) *exec.Cmd {
	arguments := append([]string{"sweep", "gated.lua", "--out", out}, flags...)
	command := exec.CommandContext(p.Context(), "simsh", append(arguments, "--", p.folder)...)
	log, err := os.Create(filepath.Join(p.folder, out+".log"))
	must(p.T, err)
	defer log.Close()
	command.Dir = p.folder
	command.Stderr = log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Env = append(os.Environ(), p.env...)
	must(p.T, command.Start())
	return command
}

func (p project) finish(command *exec.Cmd, status int, message string) {
	p.Helper()
	_ = command.Wait()
	if log := p.read(command.Args[4] + ".log"); command.ProcessState.ExitCode() != status || !strings.Contains(log, message) {
		p.Fatalf("got %v and %q, want status %d and %q", command.ProcessState, log, status, message)
	}
}

func (p project) await(what string, happened func() bool) {
	p.Helper()
	for start := time.Now(); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			p.Fatal("still waiting for", what)
		}
	}
}

func (p project) awaitGate() {
	p.Helper()
	p.await("case 3", func() bool { return strings.Contains(p.read("starts"), "3") })
}

func (p project) wantSameTables(one, other string) {
	p.Helper()
	if a, b := p.read(one+"/results.csv"), p.read(other+"/results.csv"); a == "" || a != b {
		p.Errorf("the tables differ:\n%s\n%s", a, b)
	}
}

func TestSweepResumes(t *testing.T) {
	for name, stop := range map[string]func(p project, command *exec.Cmd){
		"after Ctrl-C": func(p project, command *exec.Cmd) {
			must(p.T, syscall.Kill(-command.Process.Pid, syscall.SIGINT))
			p.finish(command, 130, "Finished cases are kept")
		},
		"after SIGTERM": func(p project, command *exec.Cmd) {
			must(p.T, command.Process.Signal(syscall.SIGTERM))
			p.finish(command, 143, "Finished cases are kept")
		},
		"after kill -9": func(p project, command *exec.Cmd) {
			must(p.T, command.Process.Kill())
			p.finish(command, -1, "")
			p.await("the orphaned case to end", func() bool {
				states, err := exec.Command("pgrep", "-g", strconv.Itoa(command.Process.Pid), "-r", "RSD").Output()
				return len(states) == 0 || errors.Is(err, exec.ErrNotFound)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, flags := newProject(t), []string{"--set", "k=1:4:1", "--jobs", "1"}
			first := p.start("out", flags...)
			p.awaitGate()
			p.finish(p.start("./out", flags...), 1, "another sweep is running")
			stop(p, first)
			if p.read("out/results.csv") != "" {
				t.Error("an unfinished sweep has a table")
			}
			p.write("open", "")
			p.finish(p.start("out", flags...), 0, "2 done before, 2 to run")
			if got := p.read("starts"); got != "1\n2\n3\n3\n4\n" {
				t.Errorf("the cases started were %q", got)
			}
			p.finish(p.start("whole", "--set", "k=1:4:1"), 0, "")
			p.wantSameTables("out", "whole")
		})
	}
}

// TestSlurm asks for a variable, and does not just look for sbatch, so as never to submit to somebody's real cluster.
func TestSlurm(t *testing.T) {
	if os.Getenv("SIMSH_TEST_SLURM") != "true" {
		const message = `there is no Slurm to test with; ".ci/run slurm" starts one`
		if os.Getenv("CI") == "true" {
			t.Fatal(message)
		}
		t.Skip(message)
	}
	queued := func(name string) string {
		listing, err := exec.Command("squeue", "--noheader", "--name="+name).Output()
		must(t, err)
		return string(listing)
	}
	scenario := func(name string, run func(p project)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(newProject(t))
		})
	}

	scenario("gives the same bytes", func(p project) {
		p.write("open", "")
		flags := []string{"--set", "k=1,2,x", "--set", `label=two words,it's,"$(exit)",a\,b`, "--repeats", "2"}
		p.finish(p.start("here", flags...), 1, "8 of 24 cases failed")
		p.finish(p.start("there", append(flags, "--slurm", "--jobs", "3", "--sbatch=--cpus-per-task=2")...), 1, "8 of 24 cases failed")
		p.wantSameTables("here", "there")
		if logs, _ := os.ReadDir(filepath.Join(p.folder, "there", "slurm")); len(logs) != 4 {
			p.Errorf("want a script and three logs, got %v", logs)
		}
		p.finish(p.start("refused", "--slurm", "--sbatch=--partition=none"), 1, "invalid partition")
	})
	scenario("cancels on Ctrl-C", func(p project) {
		flags := []string{"--set", "k=1,3", "--slurm", "--jobs", "1", "--sbatch=--job-name=a 'name'"}
		sweep := p.start("out", flags...)
		p.awaitGate()
		if queued("a 'name'") == "" {
			p.Error("the job has not the name that it was given")
		}
		must(p.T, sweep.Process.Signal(os.Interrupt))
		p.finish(sweep, 130, "")
		p.await("the job to end", func() bool { return queued("a 'name'") == "" })
		p.write("open", "")
		p.finish(p.start("out", flags...), 0, "1 done before, 1 to run")
	})
	scenario("finds its job again after kill -9", func(p project) {
		sweep := p.start("out", "--set", "k=3", "--slurm")
		p.awaitGate()
		p.await("the job's number", func() bool { return strings.Contains(p.read("out.log"), "Submitted") })
		must(p.T, sweep.Process.Kill())
		p.finish(sweep, -1, "")
		sweep = p.start("out", "--set", "k=3", "--slurm")
		p.await("the job to be found", func() bool { return strings.Contains(p.read("out.log"), "still at work") })
		p.write("open", "")
		p.finish(sweep, 0, "1 done before, 0 to run")
	})
	scenario("cancels a job that has an older script", func(p project) {
		sweep := p.start("out", "--set", "k=3", "--slurm")
		p.awaitGate()
		p.await("the job's number", func() bool { return strings.Contains(p.read("out.log"), "Submitted") })
		must(p.T, sweep.Process.Kill())
		p.finish(sweep, -1, "")
		p.write("gated.lua", `sim.result{ twice = 2 * sim.param("k", 1) }`)
		p.finish(p.start("out", "--set", "k=3", "--slurm"), 0, "cancelling it")
		if table := p.read("out/results.csv"); !strings.HasSuffix(table, ",6\n") {
			p.Errorf("got %q", table)
		}
	})
	scenario("finds a quiet job, and says that it is held", func(p project) {
		sweep := p.start("out", "--slurm", "--sbatch=--quiet", "--sbatch=--hold")
		p.awaitLog("out", "scontrol release")
		_, rest, _ := strings.Cut(p.read("out.log"), "scontrol release ")
		id, _, _ := strings.Cut(rest, `"`)
		must(p.T, exec.Command("scontrol", "release", id).Run())
		p.finish(sweep, 0, "Wrote")
		p.finish(p.start("large", "--slurm", "--repeats", "2000", "--jobs", "2000"), 1, "ask for fewer with --jobs")
	})
	scenario("reports a task that Slurm ends", func(p project) {
		sweep := p.start("out", "--set", "k=1,3", "--slurm", "--jobs", "1", "--sbatch=--job-name=ended")
		p.awaitGate()
		must(p.T, exec.Command("scancel", "--name=ended").Run())
		p.finish(sweep, 1, "1 of 2 cases failed")
	})
}
