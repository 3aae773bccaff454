package sweep

import (
	"context"
	"strings"
	"sync"
)

// A runner runs cases on this machine's cores.
type runner struct {
	store       store
	setup       Setup
	run, round  string // those of the Sweep
	fingerprint func(variable string) checksum
}

// runCases runs up to jobs cases at a time, and calls ended after each, never concurrently. Its error is
// the sweep's own, such as a full disk; a case's is in its record.
func (r runner) runCases(ctx context.Context, cases []Case, jobs int, ended func(Case, record)) error {
	sum := r.setup.checksum()
	var endedMutex sync.Mutex
	return InParallel(ctx, cases, jobs, func(ctx context.Context, c Case) error {
		outcome, remark, err := RunCase(ctx, Request{Setup: r.setup, Case: c, Out: r.store.running(c)}, nil)
		if err != nil {
			return err
		}
		result := record{Outcome: outcome, Remark: remark, Setup: sum, Case: c.checksum()}
		if err := r.store.commit(c, r.annotate(c, result)); err != nil {
			return err
		}
		endedMutex.Lock()
		defer endedMutex.Unlock()
		ended(c, result)
		return nil
	})
}

// InParallel works on up to jobs items at a time. The first error cancels the others, and is returned.
func InParallel[T any](ctx context.Context, items []T, jobs int, work func(context.Context, T) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	queue := make(chan T, len(items))
	for _, item := range items {
		queue <- item
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(jobs, len(items)) {
		workers.Go(func() {
			for item := range queue {
				if err := work(ctx, item); err != nil {
					stop(err)
					return
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// annotate adds to a record what the case's process could not know.
func (r runner) annotate(c Case, result record) record {
	result.Version = r.setup.Version
	result.Run, result.Round = r.run, r.round
	for name := range result.Variables {
		result.Variables[name] = r.fingerprint(name)
	}
	for i, given := range result.Results { // A result may be the path that a save returned.
		if text, isText := given.Value.(string); isText {
			result.Results[i].Value = strings.ReplaceAll(text, r.store.running(c), r.store.output(c))
		}
	}
	return result
}
