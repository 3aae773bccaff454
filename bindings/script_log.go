package bindings

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

var levelNames = map[slog.Level]string{
	slog.LevelDebug: "debug", slog.LevelInfo: "info", slog.LevelWarn: "warning", slog.LevelError: "error",
}

func declareLog(w *Workbench) {
	log := w.namespace("sim.log").
		Doc("Messages on standard error, which keeps them separate from the results. `--log-level` sets the least level that is shown; it is `info` unless given.").
		Example(`sim.log.info("starting at", vec(0, 20))`)
	level := func(name string, level slog.Level, doc string) {
		declare.Func2(log, name, doc, declare.Rest(declare.Any, "values"), declare.Caller,
			func(values []glua.LValue, L *glua.LState) (any, error) {
				if w.log.Enabled(w.host.Context(), level) {
					words := xslices.Map(values, func(value glua.LValue) string { return lua.ToString(L, value) })
					w.log.Log(w.host.Context(), level, strings.Join(words, " "))
				}
				return nil, nil
			})
	}
	level("debug", slog.LevelDebug, "Logs a detail.")
	level("info", slog.LevelInfo, "Logs progress.")
	level("warn", slog.LevelWarn, "Logs a warning.")
	level("error", slog.LevelError, "Logs an error. The script goes on; Lua's `error` stops it.")

	start := time.Now()
	declare.Func0(w.namespace("sim"), "clock", "Seconds of wall time since the script began.",
		func() (any, error) { return time.Since(start).Seconds(), nil },
	).Returns("number").Example(`
		local start = sim.clock()
		print(data.linspace(0, 1, 1e5):sum(), "took", sim.clock() - start, "s")`)
}

// warn logs a warning.
func (w *Workbench) warn(format string, arguments ...any) {
	w.log.Warn(fmt.Sprintf(format, arguments...))
}

// warnAt logs a warning with the script's line. A line gives each kind of warning once, however often it runs.
func (w *Workbench) warnAt(L *glua.LState, format string, arguments ...any) {
	place := w.host.Where(L)
	if !w.warned[place+format] {
		w.warned[place+format] = true
		w.warnIn(place, format, arguments...)
	}
}

// warnIn logs a warning after a script's "file:line", which may be empty.
func (w *Workbench) warnIn(place, format string, arguments ...any) {
	w.log.Warn(placed(place, fmt.Sprintf(format, arguments...)))
}

// warnOnce logs a warning unless it has been logged before.
func (w *Workbench) warnOnce(text string) {
	if !w.warned[text] {
		w.warned[text] = true
		w.log.Warn(text)
	}
}

// where is the "file:line" that the script has reached, or "" if no script is running.
func (w *Workbench) where() string { return w.host.Where(w.host.State()) }

func placed(place, message string) string {
	if place == "" {
		return message
	}
	return place + ": " + message
}

// plainHandler writes "warning: message" for people, with no time stamp. Nothing here logs attributes.
type plainHandler struct {
	out   io.Writer
	least slog.Level
	// where, if not nil, gives a "file:line" or "" to put before each message.
	where func() string
}

func (h plainHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.least }
func (h plainHandler) WithAttrs([]slog.Attr) slog.Handler               { return h }
func (h plainHandler) WithGroup(string) slog.Handler                    { return h }

func (h plainHandler) Handle(_ context.Context, record slog.Record) error {
	message := record.Message
	if h.where != nil {
		message = placed(h.where(), message)
	}
	_, err := fmt.Fprintf(h.out, "%s: %s\n", levelNames[record.Level], message)
	return err
}
