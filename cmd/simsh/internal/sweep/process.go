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
	"time"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
	"github.com/simsh/simsh/lua"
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
	// Marking, if not nil, makes the script a check of an answer, whose files go to FilesFolder under Out.
	Marking *lua.Marking
}

// OutputFile has what a case printed, and FilesFolder what an answer saved. Both are under the request's Out.
const (
	OutputFile  = "stdout.txt"
	FilesFolder = "files"
)

// A reply is one message from a case's process. Checks are sent as they are made, so that they outlast a process that dies.
type reply struct {
	Check   *bindings.Check
	Outcome *Outcome
}

// A CaseFunc runs the script of a case, in the case's process.
type CaseFunc func(request Request, stdout io.Writer, onCheck func(bindings.Check)) Outcome

// ServeCase is the main function of a case's process. It calls orphaned if the sweep that asked has died.
func ServeCase(from io.Reader, to io.Writer, orphaned func(), run CaseFunc) error {
	var request Request
	if terminal.IsTerminal(from) || gob.NewDecoder(from).Decode(&request) != nil {
		return errors.New(`this command is for "simsh sweep" to call`)
	}
	go func() {
		_, _ = io.Copy(io.Discard, from) // The sweep holds the pipe open for as long as it lives.
		orphaned()
	}()
	stdout := &logFile{path: filepath.Join(request.Out, OutputFile)}
	defer stdout.close()
	replies := gob.NewEncoder(to)
	outcome := run(request, stdout, func(check bindings.Check) {
		_ = replies.Encode(reply{Check: &check}) // It fails only if the sweep has died.
	})
	outcome.dropOwnFiles(request.Out)
	return replies.Encode(reply{Outcome: &outcome})
}

// RunCase runs a case in a process of its own. The remark is the first line of its standard error.
// Only a request with Marking calls onCheck. The error is the caller's own, such as a full disk; the case's is in the outcome.
func RunCase(ctx context.Context, request Request, onCheck func(bindings.Check)) (outcome Outcome, remark string, _ error) {
	program, err := os.Executable()
	if err := errors.Join(err, ctx.Err()); err != nil {
		return outcome, "", err
	}
	// A file left by an earlier try could be read as an input, or be taken for this one's.
	if err := errors.Join(os.RemoveAll(request.Out), os.MkdirAll(request.Out, 0o777)); err != nil {
		return outcome, "", err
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
		return outcome, "", fmt.Errorf("cannot start a case: %w", err)
	}
	_ = gob.NewEncoder(requestPipe).Encode(request) // It fails only if the process has died, which Wait tells.
	outcome, unanswered := readReplies(answer, onCheck)
	_, _ = io.Copy(io.Discard, answer)
	died := process.Wait()
	// Ctrl-C also reaches the script's own commands, so even a case that has just answered may be wrong.
	if err := ctx.Err(); err != nil {
		return outcome, "", err
	}
	if unanswered != nil {
		outcome = Outcome{Failure: fmt.Sprintf("its process died (%v)", died)}
		if _, words, found := strings.Cut(stderr.last, "simsh: "); found {
			outcome.Failure = strings.TrimSpace(words)
		}
	}
	return outcome, stderr.first, nil
}

func readReplies(from io.Reader, onCheck func(bindings.Check)) (Outcome, error) {
	replies := gob.NewDecoder(from)
	for {
		var next reply
		if err := replies.Decode(&next); err != nil {
			return Outcome{}, err
		}
		if next.Outcome != nil {
			return *next.Outcome, nil
		}
		onCheck(*next.Check)
	}
}
