package live

import "testing"

func TestLongAndRepeatedRunsAreFastForwardedUnlessInteractive(t *testing.T) {
	for _, c := range []struct {
		pacer
		want float64
	}{
		{pacer{run: scriptedRun{elapsed: 25}}, 1},
		{pacer{run: scriptedRun{long: true, elapsed: longDelay + 3*longDoubling}}, 8},
		{pacer{run: scriptedRun{repeat: true}, repeated: repeatDelay + repeatDoubling}, 2},
		{pacer{repeated: 100}, 1},
		{pacer{run: scriptedRun{long: true, elapsed: 100}, interactive: true}, 1},
	} {
		if got := c.fastForward(); got != c.want {
			t.Errorf("%+v: got %g, want %g", c.run, got, c.want)
		}
	}
}
