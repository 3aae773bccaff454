package sweep

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/english"
)

// A Sweep is a plan, with where and how to run it.
type Sweep struct {
	Plan
	Out string
	// Jobs is how many cases run at once, or on Slurm how many tasks the array has.
	Jobs   int
	Slurm  bool
	Sbatch []string // more arguments for sbatch
	// Log takes messages for the user.
	Log      io.Writer
	Progress func(fraction float64)

	store store
	// run is a random name for this call of Run. round is that of the first of the calls that an interrupted sweep takes to finish.
	run, round string
	reported   map[uint64]bool // failures, by seed
	submitted  map[uint64]bool // to Slurm, by seed
	shown      map[string]bool // what has been said of Slurm's tasks
}

// Run does the cases that Out lacks, writes the table, and gives it for printing. If some failed, it gives an error too.
func (s *Sweep) Run(ctx context.Context) (*table.Table, error) {
	s.store = store(filepath.Clean(s.resolve(s.Out)))
	s.run = strings.ToLower(rand.Text()[:12])
	s.reported = map[uint64]bool{}
	s.submitted = map[uint64]bool{}
	s.shown = map[string]bool{}
	if err := s.checkFolder(); err != nil {
		return nil, err
	}
	if err := cmp.Or(os.MkdirAll(s.store.records(), 0o777), os.MkdirAll(s.store.retries(), 0o777)); err != nil {
		return nil, fmt.Errorf("cannot make the --out folder: %w", err)
	}
	lock, err := os.OpenFile(s.store.state("lock"), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if isLockedByAnother(lock) {
		return nil, fmt.Errorf("another sweep is running in %s; wait for it, or give this one another --out", s.Out)
	}
	if load(s.store.round(), &s.round) != nil {
		s.round = s.run
	}

	cases := s.cases()
	err = s.awaitEarlierJob(ctx)
	if err == nil && ctx.Err() == nil {
		err = s.runMissing(ctx, cases)
	}
	s.Progress(1)
	if ctx.Err() != nil {
		s.logf("Finished cases are kept. The same command does the rest.")
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	removeIfEmpty(filepath.Dir(s.store.running(cases[0])))
	return s.merge(cases)
}

func (s *Sweep) logf(format string, arguments ...any) { fmt.Fprintf(s.Log, format+"\n", arguments...) }

// runMissing runs each case that has no up-to-date record of success.
func (s *Sweep) runMissing(ctx context.Context, cases []Case) error {
	missing, err := s.findMissing(cases)
	if err != nil || len(missing) == 0 {
		return err
	}
	// Until the new table is whole, the old one must not pass for it.
	if err := errors.Join(s.rotateTable(), s.rotateFailures(), save(s.store.round(), s.round)); err != nil {
		return err
	}
	if s.Slurm {
		return s.runOnSlurm(ctx, missing)
	}
	local := runner{store: s.store, setup: s.Setup, run: s.run, round: s.round}
	local.fingerprint = func(name string) checksum { return s.fingerprint(s.run, name) }
	done := 0
	s.Progress(0)
	return local.runCases(ctx, missing, s.Jobs, func(c Case, result record) {
		if result.Failure != "" && ctx.Err() == nil {
			s.reportFailure(c, result)
		}
		done++
		s.Progress(float64(done) / float64(len(missing)))
	})
}

// findMissing gives the cases that must run, and says why. It discards the failed reruns of the others.
func (s *Sweep) findMissing(cases []Case) (missing []Case, _ error) {
	finder := s.newChangeFinder()
	changes := map[string]int{}
	for _, c := range cases {
		result, found := s.store.success(c)
		if !found {
			missing = append(missing, c)
		} else if change := finder.change(result); change != "" {
			missing = append(missing, c)
			changes[change]++
		} else if err := s.store.discardRetry(c); err != nil {
			return nil, err
		}
	}
	for _, change := range slices.Sorted(maps.Keys(changes)) {
		s.logf("%s, so %s must run again.", change, english.Count(changes[change], "case"))
	}
	s.logf("%s: %d done before, %d to run.", english.Count(len(cases), "case"), len(cases)-len(missing), len(missing))
	return missing, nil
}

// reportFailure shows a case once, and only the first few, since one mistake can fail them all.
func (s *Sweep) reportFailure(c Case, result record) {
	const maxShown = 5
	if !s.reported[c.Seed] && len(s.reported) < maxShown {
		s.reported[c.Seed] = true
		fmt.Fprint(s.Log, describeFailure(c, result))
	}
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
