package terminal

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	// A run shorter than this is over before a bar could be read.
	barDelay = 500 * time.Millisecond
	// Often enough to look alive, seldom enough to cost nothing.
	barInterval = 100 * time.Millisecond
	// Progress comes after every frame, and reading the clock that often
	// would slow a small world by a quarter.
	throttleInterval = 10 * time.Millisecond
	barWidth         = 30
	barSteps         = 1000
)

// progress is the state of the run that is being timed.
type progress struct {
	started  time.Time // zero between runs
	due      time.Time // when the bar is next drawn
	fraction float64
	visible  bool
}

// Progress reports how much of a run is done. A fraction of 1 ends the run,
// and one lower than the last starts another. The bar appears only on a
// terminal, once the run has lasted a while.
func (s *Screen) Progress(fraction float64) {
	if !s.Err.escapes || fraction < 1 && s.throttled.Load() {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	run := &s.progress
	if fraction < run.fraction || fraction >= 1 {
		s.endProgress()
	}
	if !(fraction >= 0 && fraction < 1) {
		return
	}
	s.throttled.Store(true)
	time.AfterFunc(throttleInterval, func() { s.throttled.Store(false) })
	now := time.Now()
	if run.started.IsZero() {
		run.started, run.due = now, now.Add(barDelay)
	}
	run.fraction = fraction
	if now.Before(run.due) || s.midLine {
		return
	}
	run.due = now.Add(barInterval)
	run.visible = true

	// A bar that wrapped could not be erased.
	columns, _ := s.Err.Size()
	bar := []rune(renderBar(fraction, now.Sub(run.started)))
	fmt.Fprint(s.Err.target, "\r"+string(bar[:min(len(bar), columns-1)])+"\x1b[K")
}

func (s *Screen) endProgress() {
	s.eraseBar()
	s.progress = progress{}
}

func (s *Screen) eraseBar() {
	if s.progress.visible {
		fmt.Fprint(s.Err.target, eraseLine)
		s.progress.visible = false
	}
}

func renderBar(fraction float64, elapsed time.Duration) string {
	bar := progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(io.Discard),
		progressbar.OptionSetWidth(barWidth),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetRenderBlankState(true))
	_ = bar.Set(int(fraction * barSteps)) // fails only beyond barSteps
	text := strings.Trim(bar.String(), "\r ")
	if fraction > 0 {
		text += " about " + formatDuration(elapsed.Seconds()*(1-fraction)/fraction) + " left"
	}
	return text + " (Ctrl-C stops)"
}

// formatDuration gives a time in the largest unit of which it holds at least two.
func formatDuration(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case seconds >= 2*day:
		return fmt.Sprintf("%.0f days", seconds/day)
	case seconds >= 2*hour:
		return fmt.Sprintf("%.0f h", seconds/hour)
	case seconds >= 2*minute:
		return fmt.Sprintf("%.0f min", seconds/minute)
	}
	return fmt.Sprintf("%.0f s", max(seconds, 1))
}
