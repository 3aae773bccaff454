package kernel

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/limit"
	"github.com/simsh/simsh/lua"
)

// abortDelay lets the rest of a "run all" arrive, since a cell can fail before the next has been sent.
const abortDelay = 100 * time.Millisecond

type executeRequest struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     bool              `json:"stop_on_error"`
}

// execute runs a cell. cancel ends ctx with a reason.
func (k *kernel) execute(ctx context.Context, cancel context.CancelCauseFunc, request *message) (object, error) {
	cell := executeRequest{StoreHistory: true, StopOnError: true}
	if err := request.read(&cell); err != nil {
		return nil, err
	}
	name := "input"
	if cell.StoreHistory && !cell.Silent {
		k.history = append(k.history, cell.Code)
		name = fmt.Sprintf("In[%d]", len(k.history))
	}
	publish := func(kind string, content object) {
		if !cell.Silent {
			k.publish(request, kind, content)
		}
	}
	publish("execute_input", object{"code": cell.Code, "execution_count": len(k.history)})
	k.input.Reset(&keyboard{kernel: k, ctx: ctx, cancel: cancel, request: request, allowed: cell.AllowStdin})
	k.output.begin(publish)
	values, err := k.runCell(ctx, name, cell.Code)
	k.output.end()
	if err != nil {
		if cell.StopOnError && !cell.Silent {
			time.Sleep(abortDelay)
			k.aborting = len(k.requests)
		}
		publish("error", describeError(err))
		reply := errorReply(err)
		reply["execution_count"] = len(k.history)
		return reply, nil
	}
	for i, value := range values {
		kind, content := "display_data", displayData(value)
		if i == len(values)-1 {
			kind = "execute_result"
			content["execution_count"] = len(k.history)
		}
		publish(kind, content)
	}
	return object{"execution_count": len(k.history), "payload": []object{}, "user_expressions": k.evaluate(ctx, cell.UserExpressions)}, nil
}

func (k *kernel) evaluate(ctx context.Context, expressions map[string]string) object {
	results := object{}
	for name, expression := range expressions {
		values, err := k.runCell(ctx, "input", expression)
		if err != nil {
			results[name] = errorReply(err)
			continue
		}
		result := displayData(append(values, bindings.Output{Text: "nil"})[0])
		result["status"] = "ok"
		results[name] = result
	}
	return results
}

func (k *kernel) runCell(ctx context.Context, name, code string) ([]bindings.Output, error) {
	var values []bindings.Output
	err := k.runLua(func() (err error) {
		values, err = k.workbench.RunCell(ctx, name, code)
		return err
	})
	if errors.Is(context.Cause(ctx), errNoKeyboard) {
		err = stoppedFor(errNoKeyboard, err)
	}
	if err != nil {
		return nil, err
	}
	return values, nil
}

// runLua waits for work that uses the workbench, until it ends or is abandoned.
func (k *kernel) runLua(work func() error) error {
	if k.lost != nil {
		return k.lost
	}
	done := make(chan error, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- fmt.Errorf("internal error, which is simsh's fault and not yours: %v", fault)
			}
		}()
		done <- work()
	}()
	select {
	case err := <-done:
		return err
	case k.lost = <-k.abandon:
		return k.lost
	}
}

func (k *kernel) abandonLua(reason error) {
	select {
	case k.abandon <- reason:
	default: // There is a reason already.
	}
}

// limitMemory stops a runaway with a message, before the system kills the kernel without one.
func (k *kernel) limitMemory(ctx context.Context, command func(context.Context) error) error {
	outOfMemory := func(advice string) error {
		return fmt.Errorf("out of memory: the notebook needed more than %s. %s\n"+
			"To allow more, run simsh kernel install with a larger --max-memory, and start Jupyter again.", &k.MaxMemory, advice)
	}
	watch := limit.Limits{Memory: k.MaxMemory}.Watch(func(error) {
		k.abandonLua(outOfMemory("The kernel has to restart, so its variables are lost."))
	})
	defer watch.Stop()
	err := watch.Run(ctx, command)
	if watch.Exceeded() != nil && errors.Is(err, lua.ErrInterrupted) {
		return stoppedFor(outOfMemory("Set its large variables to nil, or restart the kernel."), err)
	}
	return err
}

// stoppedFor reports a reason at the file and line where its interrupt stopped the cell.
func stoppedFor(reason, interrupt error) error {
	at, ok := errors.AsType[*lua.Error](interrupt)
	if !ok {
		return reason
	}
	return &lua.Error{File: at.File, Line: at.Line, Message: reason.Error()}
}

// describeError is the content of an error message. Clients show its traceback, in colour.
func describeError(err error) object {
	if exit, ok := errors.AsType[*lua.Exit](err); ok {
		err = fmt.Errorf("os.exit(%d) ended the cell. The kernel keeps its variables; restart it to begin afresh.", exit.Code)
	}
	name, report := "Error", err.Error()
	if scriptError, ok := errors.AsType[*lua.Error](err); ok {
		report = scriptError.Report(true)
	}
	switch {
	case errors.Is(err, lua.ErrInterrupted):
		name = "Interrupted"
	case errors.Is(err, lua.ErrSyntax), errors.Is(err, lua.ErrIncomplete):
		name = "SyntaxError"
	}
	return object{"ename": name, "evalue": err.Error(), "traceback": strings.Split(report, "\n")}
}

func errorReply(err error) object {
	reply := describeError(err)
	reply["status"] = "error"
	return reply
}
