package view_test

import (
	"math"
	"path/filepath"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"
)

// On each kind of picture the only red is a circle, which the prompt moves.
func testCanvas(t *testing.T, browser *Browser) {
	for _, model := range []string{
		`m = sim.world{ dims = 2, bounds = { min = vec(0, 0), max = vec(12, 12) } } m:view()`,
		`m = sim.grid{ width = 12, height = 12 } m:view()`,
		`m = sim.map{ state = { x = -9, y = -9 }, next = function(_, s) return s end } m:view{ xlim = { 0, 12 }, ylim = { 0, 12 } }`,
	} {
		t.Run("", func(t *testing.T) {
			p := start(t, "-i", "-e", model+` x, radius = 3, 1 print("so that the panel is there from the start")
				m:on("draw", function(canvas) canvas:circle(vec(x, 6), radius, { color = "red", fill = true }) end)`)
			b := browser.Open(t, p.expect(address))
			first := findRed(b, nil)
			p.enter("x, radius = 8, 2")
			findRed(b, func(now patch) bool {
				return now.X > first.X+150 && math.Abs(now.Y-first.Y) < 2 && math.Abs(now.area/first.area-4) < 0.3
			})
		})
	}
}

const chartedFlight = `
	world = sim.world{ dims = 2 }
	ball = world:body{ vel = vec(40, 0), radius = 0.5, color = "red" }
	world:on("draw", function(canvas) canvas:circle(vec(40, 1), 0.3, { color = "red", fill = true }) end)
	function chart() return plot.line({ 0, 1 }, { 0, ball.x }, { title = ("<b>%.0f"):format(ball.x) }) end
	world:chart(chart)
`

// The ball stays where it is, and at the end of its flight has a red circle above it.
func besideCircle(first patch) func(patch) bool {
	return func(now patch) bool {
		return math.Abs(now.X-first.X) < 2 && now.Y < first.Y-10 && now.area > 1.2*first.area
	}
}

func testLiveChartAndFollow(t *testing.T, browser *Browser) {
	p := start(t, "-i", "-e", chartedFlight+`world:view{ follow = ball }`)
	b := browser.Open(t, p.expect(address))
	b.Until(`$("#images img")?.alt == "<b>0" && $("#images img").naturalWidth == 480`)
	first := findRed(b, nil)
	b.Drag(Point{X: 30, Y: 300}, 100, 0)
	first = findRed(b, func(now patch) bool { return math.Abs(now.X-first.X-100) < 5 })
	p.enter("world:run(1)")
	b.Until(`$("#images img").alt == "<b>40"`)
	findRed(b, besideCircle(first))
}

func testReplayedChartAndFollow(t *testing.T, browser *Browser) {
	folder := t.TempDir()
	p := start(t, "--out", folder, "-e", chartedFlight+`
		world:animate("flight.html", { duration = 1, fps = 2, follow = ball })
		world:animate("alone.html", { duration = 1, fps = 2, figure = chart })`)
	if status := <-p.status; status != 0 {
		t.Fatal(p.said())
	}
	b := browser.Open(t, "file://"+filepath.Join(folder, "flight.html"))
	b.Until(`$("#images img")?.alt == "<b>40"`)
	b.Click("#reset")
	b.Until(`$("#images img").alt == "<b>0" && $("#images img").naturalWidth == 480`)
	first := findRed(b, nil)
	b.Choose("#time", 2)
	findRed(b, besideCircle(first))

	b.Go("file://" + filepath.Join(folder, "alone.html"))
	b.Until(`$(".picture img")?.alt == "<b>80" && $(".picture img").naturalWidth == 640 && $(".picture").clientWidth > 900`)
}

// The only red is one cell, which the grid's rule moves to the right and down.
const redCell = `
	world = sim.world{ dims = 2, dt = 1, bounds = { min = vec(0, 0), max = vec(12, 12) } }
	cells = sim.grid{ width = 6, height = 6, palette = { "silver", "red" }, rule = function(_, n) return n:at(-1, -1) end }
	cells:set(1, 1, 1)
	world:attach(cells)
`

func testAttachedCells(t *testing.T, browser *Browser) {
	twoCellsOn := func(first patch) func(patch) bool {
		step := 2 * math.Sqrt(first.area)
		return func(now patch) bool { return math.Abs(now.X-first.X-step) < 4 && math.Abs(now.Y-first.Y-step) < 4 }
	}
	folder := t.TempDir()
	p := start(t, "-i", "--out", folder, "-e", redCell+`world:animate("cells.html", { duration = 2 }) world:reset() world:view()`)
	b := browser.Open(t, p.expect(address))
	first := findRed(b, nil)
	p.enter("world:step(2)")
	findRed(b, twoCellsOn(first))

	b.Go("file://" + filepath.Join(folder, "cells.html"))
	b.Until(`text("clock").includes("2")`)
	b.Click("#reset")
	b.Until(`text("clock").includes("0")`)
	first = findRed(b, nil)
	b.Choose("#time", 2)
	findRed(b, twoCellsOn(first))
}
