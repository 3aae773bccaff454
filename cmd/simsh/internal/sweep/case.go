package sweep

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// The commands by which simsh calls itself, to reach ServeCase and RunShard.
const (
	CaseCommand  = "sweep-case"
	ShardCommand = "sweep-shard"
)

// A Request asks a process to run one case.
type Request struct {
	Setup
	Case Case
	Out  string
}

// ServeCase is the main function of a case's process. It calls orphaned if the sweep that asked has died.
func ServeCase(from io.Reader, to io.Writer, orphaned func(), run func(request Request, stdout io.Writer) Outcome) error {
	var request Request
	if file, ok := from.(*os.File); ok && term.IsTerminal(int(file.Fd())) || gob.NewDecoder(from).Decode(&request) != nil {
		return errors.New(`this command is for "simsh sweep" to call`)
	}
	go func() {
		_, _ = io.Copy(io.Discard, from) // The sweep holds the pipe open for as long as it lives.
		orphaned()
	}()
	stdout := &logFile{path: filepath.Join(request.Out, "stdout.txt")}
	defer stdout.close()
	outcome := run(request, stdout)
	outcome.dropOwnFiles(request.Out)
	return gob.NewEncoder(to).Encode(outcome)
}

// A runner runs cases on this machine's cores.
type runner struct {
	store       store
	setup       Setup
	run, round  string // those of the Sweep
	fingerprint func(variable string) checksum
}

// runCases runs so many cases at a time, and calls ended after each, never concurrently. Its error is
// the sweep's own, such as a full disk; a case's is in its record.
func (r runner) runCases(ctx context.Context, cases []Case, jobs int, ended func(Case, record)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	sum := r.setup.checksum()
	queue := make(chan Case, len(cases))
	for _, c := range cases {
		queue <- c
	}
	close(queue)
	var workers sync.WaitGroup
	var endedMutex sync.Mutex
	for range min(jobs, len(cases)) {
		workers.Go(func() {
			for c := range queue {
				result, err := runCase(ctx, Request{Setup: r.setup, Case: c, Out: r.store.running(c)})
				if err == nil {
					result.Setup = sum
					result.Case = c.checksum()
					err = r.store.commit(c, r.annotate(c, result))
				}
				if err != nil {
					stop(err)
					return
				}
				endedMutex.Lock()
				ended(c, result)
				endedMutex.Unlock()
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

func runCase(ctx context.Context, request Request) (result record, _ error) {
	program, err := os.Executable()
	if err := errors.Join(err, ctx.Err()); err != nil {
		return result, err
	}
	// A file left by an earlier try could be read as an input, or be taken for this one's.
	if err := errors.Join(os.RemoveAll(request.Out), os.MkdirAll(request.Out, 0o777)); err != nil {
		return result, err
	}
	stderr := &logFile{path: filepath.Join(request.Out, "stderr.txt")}
	defer stderr.close()

	process := exec.CommandContext(ctx, program, CaseCommand)
	process.Dir = request.WorkDir
	process.Stderr = stderr
	process.WaitDelay = time.Second // A command that the script left running may hold standard error open.
	requestPipe, noInput := process.StdinPipe()
	answer, noOutput := process.StdoutPipe()
	err = errors.Join(noInput, noOutput)
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return result, fmt.Errorf("cannot start a case: %w", err)
	}
	_ = gob.NewEncoder(requestPipe).Encode(request) // It fails only if the process has died, which Wait tells.
	unanswered := gob.NewDecoder(answer).Decode(&result.Outcome)
	_, _ = io.Copy(io.Discard, answer)
	died := process.Wait()
	// Ctrl-C also reaches the script's own commands, so even a case that has just answered may be wrong.
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if unanswered != nil {
		result.Outcome = Outcome{Failure: fmt.Sprintf("its process died (%v)", died)}
		if _, words, found := strings.Cut(stderr.last, "simsh: "); found {
			result.Failure = strings.TrimSpace(words)
		}
	}
	result.Remark = stderr.first
	return result, nil
}
