package live

import "testing"

func TestLongAndRepeatedRunsAreFastForwardedUnlessInteractive(t *testing.T) {
	for _, c := range []struct {
		scriptedRuns
		want float64
	}{
		{scriptedRuns{run: scriptedRun{elapsed: 25}}, 1},
		{scriptedRuns{run: scriptedRun{long: true, elapsed: longDelay + 3*longDoubling}}, 8},
		{scriptedRuns{run: scriptedRun{repeat: true}, repeated: repeatDelay + repeatDoubling}, 2},
		{scriptedRuns{repeated: 100}, 1},
		{scriptedRuns{run: scriptedRun{long: true, elapsed: 100}, interactive: true}, 1},
	} {
		loop := New(Config{})
		loop.scriptedRuns = c.scriptedRuns
		if got := loop.fastForward(); got != c.want {
			t.Errorf("%+v: got %g, want %g", c.run, got, c.want)
		}
	}
}
