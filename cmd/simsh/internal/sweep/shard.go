package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// A manifest is the work that was handed out. Of n shards, each takes every nth case.
type manifest struct {
	Setup  Setup
	Cases  []Case
	Shards int
	Round  string
}

// A jobFolder is what a sweep shares with the tasks of one array. Besides the manifest, it has an empty file for each case that
// has ended and each shard that has stopped. It is removed with the job, so a task that Slurm starts after that does nothing.
type jobFolder string

func (s store) jobFolder(run string) jobFolder { return jobFolder(s.state("jobs", run)) }

func (f jobFolder) path(name string) string { return filepath.Join(string(f), name) }
func (f jobFolder) manifest() string        { return f.path("manifest") }
func (f jobFolder) environment() string     { return f.path("environment") }
func stoppedMarker(shard int) string        { return "stopped-" + strconv.Itoa(shard) }

func (f jobFolder) create(work manifest, environment fingerprints) error {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return err
	}
	// Made first, so that the fingerprints are never readable by others: saving keeps a file's mode.
	if err := os.WriteFile(f.environment(), nil, 0o600); err != nil {
		return err
	}
	return errors.Join(save(f.environment(), environment), save(f.manifest(), work))
}

// markers lists the folder. One listing loads a shared disk less than a stat for each case.
func (f jobFolder) markers() map[string]bool {
	entries, _ := os.ReadDir(string(f))
	names := map[string]bool{}
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	return names
}

// RunShard is the main function of a task of a Slurm job array.
func RunShard(ctx context.Context, folder, run string, shard, jobs int) error {
	s := store(folder)
	shared := s.jobFolder(run)
	var work manifest
	var environment fingerprints
	if err := errors.Join(load(shared.manifest(), &work), load(shared.environment(), &environment)); err != nil {
		return fmt.Errorf("cannot read the sweep's manifest; is %s on a disk that every node shares? %w", folder, err)
	}
	// Slurm starts a task again if it was pre-empted or its node failed, either of which can have made a case fail.
	var cases []Case
	for i := shard; i < len(work.Cases); i += work.Shards {
		if result, found := s.recordOfRun(work.Cases[i], run); !found || result.Failure != "" {
			cases = append(cases, work.Cases[i])
		}
	}
	// A marker that cannot be written only makes the sweep wait longer.
	writeMarker := func(name string) { _ = os.WriteFile(shared.path(name), nil, 0o666) }
	_ = os.Remove(shared.path(stoppedMarker(shard)))
	defer writeMarker(stoppedMarker(shard))
	local := runner{store: s, setup: work.Setup, run: run, round: work.Round, fingerprint: environment.of}
	return local.runCases(ctx, cases, jobs, func(c Case, _ record) { writeMarker(c.name()) })
}
