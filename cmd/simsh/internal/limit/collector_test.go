package limit

import "testing"

func TestASmallHeapIsCollectedLaterAndALargeOneSooner(t *testing.T) {
	for _, c := range []struct {
		live, scanned Memory
		want          int
	}{{0, 0, 600}, {4, 1, 625}, {60, 58, 136}, {200, 195, 44}, {800, 800, 28}, {100, 2, 26}, {4000, 2, 5}} {
		if got := garbagePercent(c.live*megabyte, c.scanned*megabyte); got != c.want {
			t.Errorf("%d MB live, %d MB scanned: got %d%%, want %d%%", c.live, c.scanned, got, c.want)
		}
	}
}
