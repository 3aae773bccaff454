package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
	"github.com/simsh/simsh/internal/english"
)

const (
	// DefaultTasks is few enough for most clusters' limits on one user's jobs.
	DefaultTasks = 100
	// Each squeue is a load on the controller that all users share, so the pause between two keeps doubling.
	firstPollInterval, maxPollInterval = 2 * time.Second, time.Minute
	// A controller that is restarted is back within this time.
	maxOutage = 5 * time.Minute
	// NFS can show a folder as it was 60 s ago (acdirmax).
	maxDiskDelay = 70 * time.Second
)

func (s *Sweep) runOnSlurm(ctx context.Context, cases []Case) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	for _, c := range cases {
		s.submitted[c.Seed] = true
	}
	array := &job{Run: s.run, User: os.Getuid(), Setup: s.checksum()}
	if clusters := sbatchValues(s.Sbatch, "SBATCH_CLUSTERS", "--clusters", "--cluster", "-M"); len(clusters) > 0 {
		array.Cluster = clusters[len(clusters)-1]
	}
	// The values are in the manifest, where no shell reads them.
	work := manifest{Setup: s.Setup, Cases: cases, Shards: min(s.Jobs, len(cases)), Round: s.round}
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s %s \"$SLURM_ARRAY_TASK_ID\" \"${SLURM_CPUS_PER_TASK:-1}\"\n",
		shellWord(program), ShardCommand, shellWord(string(s.store)), s.run)
	// The job is saved before it is submitted, so that whatever happens next, it can be looked up.
	err = errors.Join(os.MkdirAll(s.store.path(slurmFolder), 0o777), fileutil.WriteText(array.script(s.store), script),
		save(s.store.job(), array), s.store.jobFolder(s.run).create(work, s.fingerprints()), ctx.Err())
	if err != nil {
		return errors.Join(err, s.removeJobState(array))
	}
	if err := s.submit(ctx, array, work.Shards); err != nil {
		return err
	}
	s.logf("Submitted Slurm job %s with %s. Ctrl-C cancels it.", array.ID, english.Count(work.Shards, "task"))
	return s.await(ctx, array, work)
}

// lostAnswer matches the failures of sbatch after which the controller may still accept the job.
var lostAnswer = regexp.MustCompile(`timed out|Zero Bytes|receive failure|signal: `)

// submit succeeds if Slurm has the job, whatever sbatch said.
func (s *Sweep) submit(ctx context.Context, array *job, tasks int) error {
	const lastTry = 4 * firstPollInterval
	failure := array.submit(s.store, tasks, s.Sbatch)
	for pause := firstPollInterval; array.ID == ""; pause *= 2 {
		_, err := array.tasks(context.WithoutCancel(ctx), s.store)
		mayBeQueued := failure == nil || lostAnswer.MatchString(failure.Error())
		if array.ID != "" {
			break
		}
		if !mayBeQueued {
			return errors.Join(failure, s.removeJobState(array))
		}
		if pause > lastTry || !sleep(ctx, pause) {
			return errors.Join(failure, err, errors.New("cannot tell whether Slurm took the job; the same command looks for it again"))
		}
	}
	return save(s.store.job(), array)
}

// awaitEarlierJob deals with a job that outlived the sweep that submitted it, as when a connection is lost.
func (s *Sweep) awaitEarlierJob(ctx context.Context) error {
	array := &job{}
	if load(s.store.job(), array) != nil {
		return nil
	}
	tasks, err := array.tasks(ctx, s.store)
	if err != nil && !errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("cannot tell whether a Slurm job is still writing to %s; if none is, remove %s: %w", s.Out, s.store.job(), err)
	}
	switch {
	case allEnded(tasks):
		return s.removeJobState(array)
	case array.Cancelled:
		s.logf("Slurm job %s was cancelled; waiting for it to end.", array.ID)
	case slices.Contains(s.checksums(), array.Setup):
		s.logf("Slurm job %s is still at work on this sweep; waiting for it.", array.ID)
	default:
		s.logf("Slurm job %s is still running an older script; cancelling it.", array.ID)
		if err := array.cancel(); err != nil {
			return err
		}
	}
	var work manifest
	_ = load(s.store.jobFolder(array.Run).manifest(), &work) // Without it there is still a job to wait for.
	s.showReasons(array, tasks)
	return s.await(ctx, array, work)
}

func (s *Sweep) removeJobState(array *job) error {
	return errors.Join(unlessMissing(os.Remove(s.store.job())), os.RemoveAll(string(s.store.jobFolder(array.Run))))
}

// await returns when the job has ended and its records can be read. It follows progress on the disk, and seldom asks Slurm.
func (s *Sweep) await(ctx context.Context, array *job, work manifest) error {
	start := time.Now()
	asked, answered := start, start
	pause, wasDone := firstPollInterval, false
	for sleep(ctx, diskPause(start)) {
		fraction := work.fractionEnded(s.store.jobFolder(array.Run).markers())
		s.Progress(fraction)
		if fraction == 1 && !wasDone {
			pause = firstPollInterval / 2
			wasDone = true
		}
		if time.Since(asked) < pause {
			continue
		}
		tasks, err := array.tasks(ctx, s.store)
		asked = time.Now()
		pause = min(2*pause, maxPollInterval)
		switch {
		case err == nil && allEnded(tasks):
			s.showReasons(array, tasks)
			s.awaitRecords(ctx, array, work)
			return s.removeJobState(array)
		case err == nil:
			answered = asked
			s.showReasons(array, tasks)
		case time.Since(answered) > maxOutage:
			return fmt.Errorf("lost touch with Slurm job %s; the same command waits for it again: %w", array.ID, err)
		}
	}
	if err := array.cancel(); err != nil {
		s.logf("Slurm job %s could not be cancelled: %v", array.ID, err)
	}
	return errors.Join(ctx.Err(), save(s.store.job(), array))
}

// showReasons tells, once each, why tasks are not running, unless that is because they have completed.
func (s *Sweep) showReasons(array *job, tasks []task) {
	for _, t := range tasks {
		if slices.Contains([]string{"RUNNING", "CONFIGURING", "COMPLETING", "COMPLETED"}, t.state) || t == (task{"PENDING", "None"}) {
			continue
		}
		message := fmt.Sprintf("Slurm job %s has tasks in the state %s", array.ID, t.state)
		if t.reason != "None" {
			message += " (" + t.reason + ")"
		}
		switch {
		case t.ended():
		case t.reason == "JobHeldUser":
			message += fmt.Sprintf(`; "scontrol release %s" lets them start`, array.ID)
		case t.reason == "JobHeldAdmin":
			message += "; only an administrator can release them"
		case strings.HasPrefix(t.reason, "Partition"), t.reason == "BadConstraints", t.reason == "DependencyNeverSatisfied":
			message += "; they cannot start as things stand, so press Ctrl-C and change the --sbatch options"
		}
		if !s.shown[message] {
			s.shown[message] = true
			s.logf("%s.", message)
		}
	}
}

// awaitRecords gives a shared disk time to show the records of a job that has ended.
func (s *Sweep) awaitRecords(ctx context.Context, array *job, work manifest) {
	if array.Cancelled {
		return
	}
	arrived := make([]bool, len(work.Cases))
	told := false
	for start := time.Now(); time.Since(start) < maxDiskDelay; {
		markers := s.store.jobFolder(array.Run).markers()
		late := 0
		for i, c := range work.Cases {
			neverEnded := markers[stoppedMarker(i%work.Shards)] && !markers[c.name()]
			if !arrived[i] && !neverEnded {
				_, arrived[i] = s.store.recordOfRun(c, array.Run)
				if !arrived[i] {
					late++
				}
			}
		}
		if late > 0 && !told {
			told = true
			s.logf("The job has ended; waiting up to %.0f s for the shared disk to show %s.", maxDiskDelay.Seconds(), english.Count(late, "more case"))
		}
		if late == 0 || !sleep(ctx, diskPause(start)) {
			return
		}
	}
}

func (m manifest) fractionEnded(markers map[string]bool) float64 {
	ended := 0
	for _, c := range m.Cases {
		if markers[c.name()] {
			ended++
		}
	}
	return float64(ended) / float64(max(len(m.Cases), 1))
}

// diskPause grows with the wait, so that a short job is seen to end soon and a long one spares the file server.
func diskPause(start time.Time) time.Duration {
	return min(200*time.Millisecond+time.Since(start)/20, maxPollInterval/2)
}

// sleep reports whether the pause ran out before ctx ended.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
