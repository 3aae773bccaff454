package picture

import (
	"io"
	"strings"

	"github.com/simsh/simsh/plots/web"
)

// WriteReplay writes a page that plays the run again, with its charts. It drains printed into each frame's log.
func (a *Animation) WriteReplay(file io.Writer, printed *strings.Builder) (int, error) {
	replay, err := web.NewReplay(file, a.Rate)
	if err != nil {
		return 0, err
	}
	// Each frame waits for the next, because the last carries the charts.
	var pending *web.Frame
	count, err := a.sampleRun(1, func() (err error) {
		mode := firstReplayFrame
		if pending != nil {
			mode = laterReplayFrame
			if err := replay.Add(pending); err != nil {
				return err
			}
		}
		pending, err = a.Renderer.frame(a.Interval, mode)
		pending.Log = strings.FieldsFunc(printed.String(), func(r rune) bool { return r == '\n' })
		printed.Reset()
		return err
	})
	if err != nil {
		return 0, err
	}
	pending.Charts = a.Renderer.charts()
	if err := replay.Add(pending); err != nil {
		return 0, err
	}
	return count, replay.Close()
}
