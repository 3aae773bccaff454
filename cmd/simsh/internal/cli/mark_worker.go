package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/sweep"
	"github.com/simsh/simsh/lua"
)

// markCase is the part of runCase that marks an answer. release ends the limits.
func (p *program) markCase(request sweep.Request, options bindings.Options, onCheck func(bindings.Check), release func(error) error) sweep.Outcome {
	options.OutDir = filepath.Join(request.Out, sweep.FilesFolder)
	warnings := &nanWarnings{script: request.Script}
	// The feedback shows both streams, and the process's own standard error then carries only simsh's words.
	options.Stderr = io.MultiWriter(warnings, options.Stdout)
	workbench := bindings.New(options)
	findings, err := workbench.Mark(context.Background(), request.Script, request.Source, *request.Marking, onCheck)
	if isExit(err) && p.exceeded == nil { // Only the check can exit, and its status adds nothing to its checks.
		err = nil
	}
	closing := workbench.Finish(context.Background(), err != nil)
	_ = release(nil) // A limit that stopped the run is in p.exceeded, with its line.
	err = cmp.Or(p.exceeded, err, closing)

	outcome := sweep.Outcome{Findings: findings, SkippedNaN: warnings.first}
	if scriptError, ok := errors.AsType[*lua.Error](err); ok {
		outcome.Failure = fmt.Sprintf("%.4000s", scriptError.Report(false))
	} else if err != nil {
		outcome.Failure = fmt.Sprintf("%.4000s", err)
	}
	return outcome
}

// nanWarnings keeps a check's first warning that a statistic skipped a NaN. After one, a test such as
// errors:max() < 0.1 has judged only part of the answer. A warning comes in one Write.
type nanWarnings struct{ script, first string }

func (w *nanWarnings) Write(text []byte) (int, error) {
	warning, isWarning := strings.CutPrefix(strings.TrimSpace(string(text)), "warning: ")
	if w.first == "" && isWarning && strings.HasPrefix(warning, w.script+":") && strings.HasSuffix(warning, "(NaN)") {
		w.first = fmt.Sprintf("%.500s", warning)
	}
	return len(text), nil
}
