package limit

import (
	"os"
	"runtime"
	"runtime/debug"
)

// TuneCollector keeps garbage from growing to the size of a long recording, for the rest of the process. By default
// the collector lets it match all that is live, although plain numbers cost a collection nothing. GOGC overrides this.
func TuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(garbagePercent(metric("/gc/heap/live:bytes"), metric("/gc/scan/heap:bytes")))
	// The next collection frees this, and so calls again.
	runtime.AddCleanup(new(*int), func(struct{}) { TuneCollector() }, struct{}{})
}

// garbagePercent allows as much garbage as there is memory to scan, so that collecting keeps to its share of the time.
// In a large heap memory matters more than time, so it allows a quarter as much. In a small one it allows more,
// since each collection scans the program's own tables, and holds up compiled Lua.
func garbagePercent(live, scanned Memory) int {
	const smallestHeap, minGarbage, large, minPercent = 4 * megabyte, 24 * megabyte, 64 * megabyte, 5
	garbage := minGarbage + max(min(scanned, large), scanned/4)
	return int(max(minPercent, 100*garbage/max(live, smallestHeap)))
}
