// Package mark runs a teacher's check on each student's folder, and writes a table of marks and a page of feedback for each.
//
// The solution runs first. Its run fixes which checks count and what they are worth, which files an answer consists of,
// and what an answer may use of the check. Every run is a case of package sweep; [lua.Checker] keeps the check safe inside it.
package mark

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
	"github.com/simsh/simsh/cmd/simsh/internal/sweep"
	"github.com/simsh/simsh/lua"
)

// What marking writes under Out.
const marksFile, feedbackFolder, filesFolder, earlierFolder = "marks.csv", "feedback", "files", "earlier"

var outputs = []string{marksFile, feedbackFolder, filesFolder}

// A Class is a set of answers, with how to mark them.
type Class struct {
	// Setup has the check as its script, and Case the settings and the seed of every run.
	sweep.Setup
	Case     sweep.Case
	Folders  []string
	Solution string
	Out      string
	Jobs     int
	Progress func(fraction float64)

	// draft is a folder under Out that holds the outputs until all are ready, so that a refusal or Ctrl-C changes nothing.
	draft string
}

// Mark marks the class, and writes a summary for the teacher.
func (c *Class) Mark(ctx context.Context, summary io.Writer) error {
	students, err := c.students()
	if err != nil {
		return err
	}
	if err := c.makeDraft(); err != nil {
		return fmt.Errorf("cannot make the --out folder: %w", err)
	}
	defer os.RemoveAll(c.draft)
	scheme, err := c.runSolution(ctx)
	if err != nil {
		return err
	}

	var progress sync.Mutex
	done := 0
	c.Progress(0)
	err = sweep.InParallel(ctx, students, c.Jobs, func(ctx context.Context, s *student) error {
		if err := c.markStudent(ctx, s, scheme); err != nil {
			return err
		}
		progress.Lock()
		defer progress.Unlock()
		done++
		c.Progress(float64(done) / float64(len(students)))
		return nil
	})
	c.Progress(1)
	if err != nil {
		return err
	}
	if err := fileutil.Write(filepath.Join(c.draft, marksFile), scheme.table(students).WriteCSV); err != nil {
		return err
	}
	earlier, err := c.publish()
	if err != nil {
		return err
	}
	c.summarize(summary, scheme, students, earlier)
	return nil
}

func (c *Class) makeDraft() (err error) {
	if err := os.MkdirAll(c.Out, 0o777); err != nil {
		return err
	}
	c.draft, err = os.MkdirTemp(c.Out, ".marking-")
	if err != nil {
		return err
	}
	return errors.Join(os.Mkdir(filepath.Join(c.draft, feedbackFolder), 0o777), os.Mkdir(filepath.Join(c.draft, filesFolder), 0o777))
}

func (c *Class) markStudent(ctx context.Context, s *student, scheme *scheme) error {
	s.score = newScore(scheme)
	page := feedback{Name: s.name}
	if folder := s.findAnswer(scheme.Files); folder != "" {
		scratch := filepath.Join(c.draft, "running", s.file)
		marking := lua.Marking{Answer: folder, Solution: c.Solution, Permissions: scheme.Permissions, Substitutes: s.substitutes}
		outcome, err := c.run(ctx, marking, scratch, s.score.add)
		if err != nil {
			return err
		}
		s.problem = outcome.Failure
		s.status = s.score.status(outcome.Failure)
		if s.status != statusPassed {
			s.missed = outcome.Findings.Missed
		}
		if !scheme.expectsNaN && s.score.total() > 0 {
			s.skippedNaN = outcome.SkippedNaN
		}
		saved := filepath.Join(scratch, sweep.FilesFolder)
		page.addOutput(filepath.Join(scratch, sweep.OutputFile))
		if s.status != statusTooMuchSaved && page.addFiles(saved) {
			if err := os.Rename(saved, filepath.Join(c.draft, filesFolder, s.file)); err != nil {
				return err
			}
		}
		if err := os.RemoveAll(scratch); err != nil {
			return err
		}
	}
	page.addScore(s)
	s.score.forgetDetails()
	return fileutil.Write(filepath.Join(c.draft, feedbackFolder, s.file+".html"), page.write)
}

// maxSavedBytes keeps one answer from filling the disk for the rest.
const maxSavedBytes = 100 << 20

var errTooMuchSaved = fmt.Errorf("out of disk: the answer saved more than %d MB", maxSavedBytes>>20)

// run runs the check on one folder, with scratch for its files.
func (c *Class) run(ctx context.Context, marking lua.Marking, scratch string, onCheck func(bindings.Check)) (sweep.Outcome, error) {
	const pollInterval = 200 * time.Millisecond
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pollInterval):
				if diskUsage(scratch) > maxSavedBytes {
					stop(errTooMuchSaved)
				}
			}
		}
	}()
	outcome, _, err := sweep.RunCase(ctx, sweep.Request{Setup: c.Setup, Case: c.Case, Out: scratch, Marking: &marking}, onCheck)
	if errors.Is(context.Cause(ctx), errTooMuchSaved) || err == nil && diskUsage(scratch) > maxSavedBytes {
		return sweep.Outcome{Failure: errTooMuchSaved.Error()}, nil
	}
	return outcome, err
}

func diskUsage(folder string) (bytes int64) {
	const block = 4096 // Even an empty file takes room.
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += max(info.Size(), block)
		}
		return nil // The answer may be removing files.
	})
	return bytes
}

// publish moves the draft's outputs into Out. Those that are there already, which the teacher may have edited, go to the folder that it returns.
func (c *Class) publish() (earlier string, _ error) {
	for _, name := range outputs {
		if !fileutil.Exists(filepath.Join(c.Out, name)) {
			continue
		}
		for n := 1; earlier == ""; n++ {
			if path := filepath.Join(c.Out, earlierFolder, strconv.Itoa(n)); !fileutil.Exists(path) {
				earlier = path
			}
		}
		if err := errors.Join(os.MkdirAll(earlier, 0o777), os.Rename(filepath.Join(c.Out, name), filepath.Join(earlier, name))); err != nil {
			return "", fmt.Errorf("cannot move the earlier marks aside; if a spreadsheet has them open, close it: %w", err)
		}
	}
	_ = os.Remove(filepath.Join(c.draft, filesFolder)) // It goes only if it is empty.
	for _, name := range outputs {
		if err := os.Rename(filepath.Join(c.draft, name), filepath.Join(c.Out, name)); err != nil && fileutil.Exists(filepath.Join(c.draft, name)) {
			return "", err
		}
	}
	return earlier, nil
}
