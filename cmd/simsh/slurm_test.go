//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Stand-ins for Slurm's commands, which know one job, 41, and keep its state in files. The test itself runs the tasks.
// The files "before" and "after" are what sbatch does before and after it accepts the job.
var standIns = map[string]string{
	"sbatch": `. ./before
for option; do case $option in --job-name=*) echo "${option#*=}" >name;; --quiet) quiet=1;; esac; done
printf %s "$option" >script; echo 'PENDING|None' >state; echo sbatch >>calls
. ./after
[ -z "$SBATCH_WAIT" ] || exit 9
[ -n "$quiet" ] || echo 41`,
	"squeue": `echo squeue >>calls
[ -z "$SQUEUE_STATES" ] || exit 0
case "$*" in *--user=*) echo '40|RUNNING|None|simsh-another|/elsewhere/slurm/simsh-another.sh';; esac
[ ! -e state ] || printf '41|%s|%s|%s\n' "$(cat state)" "$(cat name)" "$(cat script)"`,
	"scancel": `[ -z "$SCANCEL_STATE" ] && [ "$1" = 41 ] && echo 'CANCELLED|None' >state`,
}

func newStandInCluster(t *testing.T) project {
	p := newProject(t)
	bin := t.TempDir()
	for name, text := range standIns {
		must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+text+"\n"), 0o777))
	}
	p.write("before", "")
	p.write("after", "")
	p.env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "SBATCH_WAIT=1", "SQUEUE_STATES=PENDING", "SCANCEL_STATE=PENDING"}
	return p
}

func (p project) awaitLog(out, text string) {
	p.Helper()
	p.await(text, func() bool { return strings.Contains(p.read(out+".log"), text) })
}

// startTask starts the first task of the job in an environment like a node's.
func (p project) startTask() *exec.Cmd {
	task := exec.CommandContext(p.Context(), "/bin/sh", p.read("script"))
	task.Env = append(os.Environ(), "SLURM_ARRAY_TASK_ID=0", "SLURM_JOB_ID=41", "NODE=n17")
	task.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(p.T, task.Start())
	return task
}

func (p project) completeJob() {
	must(p.T, p.startTask().Wait())
	p.write("state", "COMPLETED|None")
}

func (p project) wantCalls(command string, most int) {
	p.Helper()
	if calls := strings.Count(p.read("calls"), command); calls == 0 || calls > most {
		p.Errorf("%s was called %d times, want 1 to %d", command, calls, most)
	}
}

func TestSlurmStandIns(t *testing.T) {
	scenario := func(name string, run func(p project)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(newStandInCluster(t))
		})
	}
	submit := func(p project, flags ...string) *exec.Cmd {
		sweep := p.start("out", append([]string{"--slurm", "--jobs", "1"}, flags...)...)
		p.awaitLog("out", "Submitted Slurm job 41")
		return sweep
	}

	scenario("finds a job whose number is hidden", func(p project) {
		sweep := submit(p, "--sbatch=--quiet", "--sbatch=--job-name=mine")
		p.completeJob()
		p.finish(sweep, 0, "Wrote")
	})
	scenario("takes no number in a notice for the job's", func(p project) {
		p.write("after", `printf 'Hours left:\n5000\n'`)
		sweep := submit(p)
		p.completeJob()
		p.finish(sweep, 0, "Wrote")
	})
	scenario("finds a job after a time-out", func(p project) {
		p.write("after", `echo "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation" >&2; exit 1`)
		sweep := submit(p)
		p.completeJob()
		p.finish(sweep, 0, "Wrote")
		p.wantCalls("sbatch", 1)
	})
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		scenario("cancels a job that is being submitted when "+signal.String(), func(p project) {
			p.write("before", "echo yes >waiting; until [ -e open ]; do sleep 0.05; done")
			sweep := p.start("out", "--slurm")
			p.await("sbatch", func() bool { return p.read("waiting") != "" })
			must(p.T, syscall.Kill(-sweep.Process.Pid, signal))
			p.awaitLog("out", "still busy")
			p.write("open", "")
			p.finish(sweep, status, "Finished cases are kept")
			if state := p.read("state"); !strings.HasPrefix(state, "CANCELLED") {
				p.Errorf("the job is %q", state)
			}
		})
	}
	scenario("finds a job through a link after dying in sbatch", func(p project) {
		p.write("after", "kill -9 $PPID")
		p.finish(p.start("out", "--slurm"), -1, "")
		must(p.T, os.Symlink("out", filepath.Join(p.folder, "link")))
		sweep := p.start("link", "--slurm")
		p.awaitLog("link", "job 41 is still at work")
		p.completeJob()
		p.finish(sweep, 0, "1 done before, 0 to run")
		p.wantCalls("sbatch", 1)
	})
	scenario("keeps a job that it has given up from writing", func(p project) {
		p.write("after", "rm state; kill -9 $PPID")
		p.finish(p.start("out", "--slurm"), -1, "")
		p.finish(p.start("out"), 0, "1 to run")
		if p.startTask().Wait() == nil || p.read("starts") != "1\n" {
			p.Error("the late task ran")
		}
	})
	scenario("waits for records that are late", func(p project) {
		sweep := submit(p)
		p.write("state", "COMPLETED|None")
		p.awaitLog("out", "for the shared disk")
		must(p.T, p.startTask().Wait())
		p.finish(sweep, 0, "Wrote")
	})
	scenario("says why a job waits, and seldom asks", func(p project) {
		p.write("after", `echo 'PENDING|JobHeldUser' >state`)
		sweep := submit(p)
		p.awaitLog("out", `PENDING (JobHeldUser); "scontrol release 41"`)
		p.write("state", "PENDING|PartitionTimeLimit")
		p.awaitLog("out", "(PartitionTimeLimit); they cannot start")
		p.wantCalls("squeue", 3)
		must(p.T, sweep.Process.Signal(os.Interrupt))
		p.finish(sweep, 130, "")
	})
	scenario("runs a pre-empted case again", func(p project) {
		p.write("gated.lua", gated+`
			if k == 2 and not io.open(arg[1] .. "/open") then os.execute("kill $PPID; sleep 0.5") end`)
		sweep := submit(p, "--set", "k=1,2,3")
		task := p.startTask()
		p.awaitGate()
		must(p.T, syscall.Kill(-task.Process.Pid, syscall.SIGTERM))
		_ = task.Wait()
		p.write("open", "")
		p.completeJob()
		p.finish(sweep, 0, "Wrote")
		if got := p.read("starts"); got != "1\n2\n3\n2\n3\n" {
			p.Errorf("the cases started were %q", got)
		}
	})
	scenario("points to --jobs", func(p project) {
		p.write("before", `echo "sbatch: error: Batch job submission failed: Invalid job array specification" >&2; exit 1`)
		p.finish(p.start("out", "--slurm"), 1, "MaxArraySize; ask for fewer with --jobs")
	})
	scenario("follows the environment of the sweep and not of the node", func(p project) {
		p.write("gated.lua", `sim.result{ where = os.getenv("NODE") .. os.getenv("SLURM_JOB_ID"), g = os.getenv("G") }`)
		sweep := submit(p)
		p.completeJob()
		p.finish(sweep, 0, "Wrote")
		p.finish(p.start("out", "--slurm", "--sbatch=--time=5"), 0, "0 to run")
		p.write("before", "exit 1")
		p.finish(p.start("out", "--slurm", "--sbatch=--export=ALL,G=2"), 1, "variable G has changed")
		p.env = append(p.env, "G=2")
		p.finish(p.start("out", "--slurm"), 1, "variable G has changed")
	})
}
