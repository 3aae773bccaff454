package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/simsh/simsh/internal/english"
)

// A job is an array that may have been submitted, and is not known to have ended.
type job struct {
	Run         string // is part of its name and of its script's; the first release had none
	User        int
	ID, Cluster string // Until Slurm has told the ID, Cluster is the list that sbatch could choose from.
	Setup       checksum
	Cancelled   bool

	justSubmitted bool // so its ID cannot yet be another job's
}

// A task is a line of squeue's.
type task struct{ state, reason string }

func (t task) ended() bool {
	return slices.Contains([]string{
		"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",
	}, t.state)
}

func allEnded(tasks []task) bool {
	return !slices.ContainsFunc(tasks, func(t task) bool { return !t.ended() })
}

func (j *job) name() string { return "simsh-" + j.Run }

// script names the job too, for when the user has given it a name of their own.
func (j *job) script(s store) string {
	if j.Run == "" {
		return s.path(slurmFolder, "task.sh")
	}
	return s.path(slurmFolder, j.name()+".sh")
}

// submitted matches what sbatch --parsable prints, among any notices of the site's.
var submitted = regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`)

// submit sets the ID if sbatch tells it. It cannot be interrupted, or the job could be accepted and not known.
func (j *job) submit(s store, tasks int, options []string) error {
	// Slurm reads % in the whole path of a log as a pattern.
	logs := filepath.Join(strings.ReplaceAll(s.path(slurmFolder), "%", "%%"), "%A_%a.log")
	// Of two options, the later counts.
	answer, err := slurm(context.Background(), "sbatch", slices.Concat(
		[]string{"--job-name=" + j.name(), "--output=" + logs, "--open-mode=append"}, options,
		[]string{"--parsable", fmt.Sprintf("--array=0-%d", tasks-1), j.script(s)})...)
	// A notice may have a bare number too. The job is then looked up by its name, so that no other is ever cancelled.
	if found := submitted.FindAllStringSubmatch(answer, -1); len(found) == 1 {
		j.ID, j.Cluster = found[0][1], found[0][2]
		j.justSubmitted = true
	}
	if err != nil && strings.Contains(err.Error(), "Invalid job array specification") {
		return fmt.Errorf("%w\nAn array of %s may be over this cluster's MaxArraySize; ask for fewer with --jobs", err, english.Count(tasks, "task"))
	}
	return err
}

// tasks asks Slurm about the job, and learns its ID if need be. There are none if Slurm never had it, or has forgotten it.
func (j *job) tasks(ctx context.Context, s store) (tasks []task, _ error) {
	filter := "--jobs=" + j.ID
	if j.ID == "" {
		filter = fmt.Sprint("--user=", j.User)
	}
	for cluster := range strings.SplitSeq(j.Cluster, ",") {
		listing, err := slurm(ctx, "squeue", onCluster(cluster, "--noheader", "--all", "--states=all", "--format=%F|%T|%r|%j|%o", filter)...)
		if err != nil && !strings.Contains(err.Error(), "Invalid job id") {
			return nil, err
		}
		for line := range strings.Lines(listing) {
			fields := strings.SplitN(strings.TrimSpace(line), "|", 5)
			if len(fields) == 5 && (j.justSubmitted && fields[0] == j.ID || j.matches(s, fields[3], fields[4])) {
				j.ID, j.Cluster = fields[0], cluster
				tasks = append(tasks, task{state: fields[1], reason: fields[2]})
			}
		}
		if tasks != nil {
			break
		}
	}
	return tasks, nil
}

// matches does not go by the ID, since Slurm uses numbers again, nor by the script's path, since a link gives a folder two.
func (j *job) matches(s store, name, script string) bool {
	if j.Run != "" {
		return name == j.name() || strings.Contains(script, j.name())
	}
	theirs, _ := os.Stat(script)
	ours, _ := os.Stat(j.script(s))
	return os.SameFile(theirs, ours)
}

func (j *job) cancel() error {
	_, err := slurm(context.Background(), "scancel", onCluster(j.Cluster, j.ID)...)
	j.Cancelled = err == nil
	return err
}

func onCluster(cluster string, arguments ...string) []string {
	if cluster == "" {
		return arguments
	}
	return append([]string{"--clusters=" + cluster}, arguments...)
}

// sbatchValues gives what an option of sbatch's is set to, first by its variable and then under any of its names.
func sbatchValues(options []string, variable string, names ...string) (values []string) {
	if value := os.Getenv(variable); value != "" {
		values = append(values, value)
	}
	for i, option := range options {
		for _, name := range names {
			prefix := name + "="
			if !strings.HasPrefix(name, "--") {
				prefix = name
			}
			if option == name && i+1 < len(options) {
				values = append(values, options[i+1])
			} else if value, found := strings.CutPrefix(option, prefix); found {
				values = append(values, value)
			}
		}
	}
	return values
}

// userDefaults could hide the job from squeue and scancel, or keep sbatch from returning.
var userDefaults = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SBATCH_WAIT=)`)

func slurm(ctx context.Context, program string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Env = slices.DeleteFunc(os.Environ(), userDefaults.MatchString)
	setOwnProcessGroup(command)
	answer, err := command.Output()
	if failure, ran := errors.AsType[*exec.ExitError](err); ran {
		return "", fmt.Errorf("%s failed (%w): %s", program, err, strings.TrimSpace(string(failure.Stderr)))
	}
	return string(answer), err
}
