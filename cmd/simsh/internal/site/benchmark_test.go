package site_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"

	"github.com/simsh/simsh/cmd/simsh/internal/site"
)

func TestAFirstVisitTakesAtMostTenMegabytes(t *testing.T) {
	built := builtAssets(t)
	made, err := site.New(built, site.Examples(built), "v1")
	must(t, err)
	var kept struct{ Files []string }
	must(t, json.Unmarshal(regexp.MustCompile(`\{.*\}`).Find(made["service-worker.js"]), &kept))
	var packed bytes.Buffer
	for _, name := range append(kept.Files, "index.html", "service-worker.js") {
		file := gzip.NewWriter(&packed)
		_, err := file.Write(made[name])
		must(t, err)
		must(t, file.Close())
	}
	t.Logf("%.1f MB", float64(packed.Len())/1e6)
	if packed.Len() > 10e6 {
		t.Error("that is too much")
	}
}

func inBrowsers(b *testing.B, benchmark func(*testing.B, *Browser)) {
	builtAssets(b)
	b.Run("Chromium", func(b *testing.B) { benchmark(b, Chromium(b)) })
	b.Run("Firefox", func(b *testing.B) { benchmark(b, Firefox(b)) })
}

// BenchmarkFirstFigure is the time from opening the first lesson's address to its figure, after an earlier visit.
func BenchmarkFirstFigure(b *testing.B) {
	inBrowsers(b, func(b *testing.B, browser *Browser) {
		h := newHost(b, site.Examples(builtAssets(b))...)
		s := visit(b, browser, h.address)
		s.Until(`navigator.serviceWorker.controller`)
		for b.Loop() {
			s.Go("about:blank")
			s.Go(h.address + "#lesson=euler_vs_analytic")
			s.Until(`$("#figures img")?.naturalWidth`)
		}
	})
}

// BenchmarkStop is the time from pressing Stop to the end of a script that takes the interrupt, and of one that cannot.
func BenchmarkStop(b *testing.B) {
	inBrowsers(b, func(b *testing.B, browser *Browser) {
		s := visit(b, browser, newHost(b, week).address+"#new")
		for name, work := range map[string]string{
			"loop": "print('solving') while true do end", "library": longSolve,
		} {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					s.run(work)
					s.Until(`text("log") == "solving"`)
					s.Mouse(Wait(500))
					b.StartTimer()
					s.Run(`$("#stop").click()`)
					s.see("log", "stopped")
				}
			})
		}
	})
}

var workloads = map[string]string{
	"loop":   `local x, v = 1, 0; for _ = 1, 1e7 do v = v - x * 1e-3; x = x + v * 1e-3 end`,
	"ode":    `sim.ode{ state = { x = 1, v = 0 }, dt = 1e-3, rate = function(t, s) return { x = s.v, v = -math.sin(s.x) } end }:run(500)`,
	"figure": `for _ = 1, 5 do plot.curve(math.sin, 0, 10):save("sine.png") end`,
	"gas": `local w = sim.world{ dt = 0.01, bounds = { min = vec(0, 0), max = vec(41, 41) } }
		for i = 0, 1599 do w:body{ pos = vec(1 + i % 40, 1 + math.floor(i / 40)), vel = vec.polar(3, i + 0.5), radius = 0.2, restitution = 1 } end
		w:run(10)`,
}

// BenchmarkSpeed gives how many times slower the browser is than this program on one thread.
func BenchmarkSpeed(b *testing.B) {
	inBrowsers(b, func(b *testing.B, browser *Browser) {
		s := visit(b, browser, newHost(b, week).address+"#new")
		for _, name := range slices.Sorted(maps.Keys(workloads)) {
			b.Run(name, func(b *testing.B) {
				var native, inBrowser float64
				for i := 0; b.Loop(); i++ {
					label := fmt.Sprint(name, i, " took ")
					source := fmt.Sprintf("local began = os.clock()\n%s\nprint(%q .. os.clock() - began)", workloads[name], label)
					seconds := func(output string) float64 {
						value, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimPrefix(output, label)), 64)
						must(b, err)
						return value
					}
					native += seconds(natively(b, name, source))
					s.run(source)
					s.Until(fmt.Sprintf(`($("#skip").hidden || $("#skip").click(), text("log").includes(%q))`, label))
					inBrowser += seconds(Evaluate[string](s.Tab, `text("log")`))
				}
				b.ReportMetric(inBrowser/native, "times-slower")
			})
		}
	})
}
