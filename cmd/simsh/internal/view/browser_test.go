package view_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
	"github.com/simsh/simsh/plots/web"
)

const address = `http://127\.0\.0\.1:\d+/\w+/`

const room = `
	world = sim.world{ dims = 2, bounds = { min = vec(0, 0), max = vec(8, 6) } }
	ball = world:body{ name = "<img src=x>", pos = vec(2, 3), radius = 0.5, color = "red", trail = 1 }
`

func TestInChromium(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(*testing.T, context.Context){
		"world": testWorld, "script": testScript, "grid": testGrid, "equation": testEquation, "replay": testReplay,
		"study": testStudy, "fall": testFall, "rigid": testRigid, "timeout": testTimeout, "toolbar": testToolbar,
		"primitives": testPrimitives, "canvas": testCanvas, "follow": testLiveChartAndFollow, "replayed follow": testReplayedChartAndFollow,
		"shapes": testShapes, "forces": testForces, "attached cells": testAttachedCells,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func testWorld(t *testing.T, browser context.Context) {
	p := start(t, "-i", "-e", room+`world:view{ title = "<b>Room</b>" } print("<i>said</i>")`)
	b := openTab(t, browser, p.expect(address))
	ball := b.findRed(nil)
	b.do(chromedp.MouseClickXY(ball.x, ball.y))
	b.until(`text("selected") == "<img src=x>" && text("facts").includes("(2, 3) m") && text("title") == "<b>Room</b>" && text("log") == "<i>said</i>"`)
	p.until("sim.pointer.active and (sim.pointer.pos - ball.pos):len() < 0.1")

	b.click("#step")
	p.until("world.frame == 1")
	b.press(".")
	p.until("world.frame == 2")
	b.press(" ")
	p.until("world.frame > 5")
	b.until(`text("state") == "playing"`)
	b.click("#play")
	b.until(`text("state") == "paused"`)
	b.click("#reset")
	p.until("world.t == 0")

	b.drag(ball.x, ball.y, 120, 0)
	p.until("ball.x > 3 and math.abs(ball.y - 3) < 1e-6")
	ball = b.findRed(func(now patch) bool { return math.Abs(now.x-ball.x-120) < 5 })
	b.drag(30, 300, 0, 60)
	b.findRed(func(now patch) bool { return math.Abs(now.y-ball.y-60) < 5 })
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, ball.x, ball.y+60, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -300 }))
	b.findRed(func(now patch) bool { return now.area > 2*ball.area })
	b.click("#fit")
	b.findRed(func(now patch) bool { return math.Abs(now.y-ball.y) < 5 && now.area < 1.1*ball.area })
	b.click("#depth")
	deep := b.findRed(func(now patch) bool { return now.area < 0.9*ball.area })
	b.drag(30, 300, 250, 0)
	b.findRed(func(now patch) bool { return math.Abs(now.x-deep.x) > 5 })
	b.press("d")
	b.until(`$("html.dark")`)

	b.press("+")
	b.do(chromedp.Reload())
	b.until(`$("#speed").value == "2" && text("log").startsWith("<i>said</i>")`)
}

func testScript(t *testing.T, browser context.Context) {
	p := start(t, "--view", "-e", room+`
		print("speed", sim.param("speed", 1, { min = 0, max = 5, doc = "m/s" }))
		world:run(1000, { realtime = 1 })
		world:animate("room.gif", { duration = 0.04, size = { 200, 200 } })`)
	b := openTab(t, browser, p.expect(address))
	b.until(`text("state") == "running the script"`)
	b.click("#play")
	b.until(`text("state") == "paused"`)
	b.choose("#sliders input", 3)
	b.until(`text("log") == "speed\t3" && text("state") == "running the script"`)
	b.click("#reset")
	p.expect(`(?s)(speed\t3.*){2}`)
	b.click("#rerun")
	p.expect(`(?s)(speed\t3.*){3}`)
	b.click("#skip")
	p.expect("stays until Ctrl-C")
	b.until(`$("#figures img")?.naturalWidth > 0 && $("#skip").hidden`)

	b.do(chromedp.EmulateViewport(360, 640))
	b.until(`document.documentElement.scrollWidth <= 360 && $("#viewer").clientWidth > 340`)
	if status := p.stop(); status != 0 {
		t.Errorf("Ctrl-C gave the status %d: %s", status, p.said())
	}
	b.until(`text("notice").includes("simsh has gone") && $("#play").disabled`)
}

// A click is lost, or lands on another button, if its own moves between the press and the release.
func testToolbar(t *testing.T, browser context.Context) {
	p := start(t, "--view", "-e", room+`print("so that the panel is there") world:run(1000, { realtime = 1 })`)
	b := openTab(t, browser, p.expect(address))
	b.until(`!$("#skip").hidden && !$("#depth").hidden`)
	for width := int64(320); width <= 1200; width += 40 {
		b.do(chromedp.EmulateViewport(width, 600))
		if moved := evaluate[[]string](b, `
			const places = () => ["play", "step", "reset", "speed", "rerun"].map(id => id + JSON.stringify($("#" + id).getBoundingClientRect()));
			const before = places();
			$("#skip").hidden = $("#depth").hidden = true;
			const after = places();
			$("#skip").hidden = $("#depth").hidden = false;
			after.filter((place, i) => place != before[i]).map(place => place.split("{")[0])`); len(moved) > 0 {
			t.Errorf("in a window %d wide, %v move when Skip and 3D go", width, moved)
		}
	}
}

func testStudy(t *testing.T, browser context.Context) {
	p := start(t, "--view", "-e", room+`
		world:record{ height = function() return ball.y end }
		world:compare{ measure = function() return ball.x end, duration = 1 }:plot():save("errors.svg")`)
	b := openTab(t, browser, p.expect(address))
	b.until(`$("#poster img")?.naturalWidth > 0 && $("#charts canvas")?.ariaLabel == "height against time"`)
	b.click("#step")
	b.until(`$("#poster").hidden`)
	b.click("#figures button")
	b.until(`$("#poster img")?.alt == "errors.svg"`)
	b.click("#poster")
	b.findRed(nil)
}

// A sphere's seam and a joint's pin are the only things that take red away here.
func testRigid(t *testing.T, browser context.Context) {
	p := start(t, "-i", "-e", `world = sim.world{ dims = 2, bounds = { min = vec(-2, -2), max = vec(2, 2) } }
		wheel = world:body{ radius = 1.5, color = "#c00000" } world:view() print("so that the panel is there from the start")`)
	b := openTab(t, browser, p.expect(address))
	plain := b.findRed(nil)
	p.enter("wheel.rotation = { axis = vec(0, 0, 1), angle = math.pi / 2 }")
	up := b.findRed(func(now patch) bool { return now.area < 0.99*plain.area })
	p.enter("wheel.rotation = { axis = vec(0, 0, 1), angle = -math.pi / 2 }")
	down := b.findRed(func(now patch) bool { return now.y < up.y-1 })
	p.enter(`world:joint{ "hinge", wheel, at = vec(0, 0.7), axis = vec(0, 0, 1) }`)
	b.findRed(func(now patch) bool { return now.area < down.area-50 })
}

// The picture eases to a larger room, but no frame may lose the body.
func testFall(t *testing.T, browser context.Context) {
	p := start(t, "-i", "-e", `world = sim.world{} world:body{ color = "red" } world:view()`)
	b := openTab(t, browser, p.expect(address))
	b.findRed(nil)
	evaluate[bool](b, `import("./camera.js").then(({ Camera }) => {
		const camera = Object.assign(new Camera(), { width: 800, height: 600 });
		window.farthest = 0;
		for (let frame = 1; frame < 60; frame++) {
			const place = [0, -frame * frame, 0];
			camera.follow({ bounds: [place, [0, 0, 0]], view: "xy" }, 0.1);
			window.farthest = Math.max(window.farthest, -camera.toView(place)[1]);
		}
	}); true`)
	b.until(`window.farthest > 0.8 && window.farthest < 0.95`)
}

func testTimeout(t *testing.T, browser context.Context) {
	p := start(t, "--view", "--timeout", "2s", "-e", room+`
		if sim.param("endless", 1, { min = 0, max = 1 }) == 1 then world:run(math.huge) end print("ended")`)
	b := openTab(t, browser, p.expect(address))
	b.until(`text("log").includes("out of time") && text("state") == "paused"`)
	b.choose("#sliders input", 0)
	b.until(`text("log") == "ended"`)
	if status := p.stop(); status != 0 {
		t.Errorf("got the status %d: %s", status, p.said())
	}
}

func testGrid(t *testing.T, browser context.Context) {
	p := start(t, "-i", "-e", `life = sim.grid{ width = 12, height = 12, palette = { "white", "red" } } 
		life:set(4, 7, 1) life:view() print("so that the panel is there from the start")`)
	b := openTab(t, browser, p.expect(address))
	cell := b.findRed(nil)
	side := math.Sqrt(cell.area)
	b.drag(cell.x+2*side, cell.y-2*side, 2*side, 0)
	p.until("life:count() == 4 and life:get(6, 5) == 1 and life:get(8, 5) == 1")
	b.findRed(func(now patch) bool { return now.area > 3*cell.area })
	b.do(chromedp.MouseClickXY(cell.x, cell.y))
	p.until("life:get(4, 7) == 0")
	b.click("#step")
	p.until("life:count() == 3 and life:get(7, 4) == 1")
	b.click("#key button")
	b.do(chromedp.MouseClickXY(cell.x+3*side, cell.y-2*side))
	p.until("life:count() == 2")
}

const spring = `spring = sim.ode{ state = { x = 1, v = 0 }, rate = function(_, s) return { x = s.v, v = -s.x } end } `

func testEquation(t *testing.T, browser context.Context) {
	p := start(t, "-i", "-e", spring+"spring:run(7) spring:view()")
	b := openTab(t, browser, p.expect(address))
	before := b.findRed(nil) // The mark is vermilion.
	b.until(`document.querySelectorAll("#charts canvas").length == 2`)
	p.enter(`spring:draw():save("path.png"):show() plot.line({ 1, 2 }, { 3, 4 }):show() print("\27[1mbold\27[0m")`)
	b.until(`text("log") == "bold" && document.querySelectorAll("#figures img").length == 2 && $("#figures :last-child img").naturalWidth == 800`)
	b.choose("#speed", 10)
	p.until("spring:play() or spring.t > 9")
	b.findRed(func(now patch) bool { return math.Abs(now.x-before.x) > 50 })
}

func testReplay(t *testing.T, browser context.Context) {
	folder := t.TempDir()
	p := start(t, "--out", folder, "-e", room+spring+`
		ball.vx = 8 world:narrate()
		world:animate("room.html", { duration = 1, title = "</script><b>" })
		spring:animate("spring.html", { duration = 1 })`)
	if status := <-p.status; status != 0 {
		t.Fatal(p.said())
	}
	b := openTab(t, browser, "file://"+filepath.Join(folder, "room.html"))
	b.until(`text("clock") == "t = 1.00 s" && text("log").includes("<img src=x> hits the right wall") && text("title") == "</script><b>"`)
	b.click("#reset")
	b.until(`text("clock") == "t = 0.00 s" && text("log") == ""`)
	first := b.findRed(nil)
	b.choose("#time", 10)
	b.press(".")
	b.until(`text("clock") == "t = 0.44 s"`)
	later := b.findRed(func(now patch) bool { return now.x > first.x+100 })
	b.do(chromedp.MouseClickXY(later.x+10, later.y))
	b.until(`text("facts").includes("(5.52, 3, 0)")`)
	b.click("#play")
	b.until(`text("clock") == "t = 1.00 s" && performance.getEntriesByType("resource").every(entry => entry.name.startsWith("data:"))`)

	b.do(chromedp.Navigate("file://" + filepath.Join(folder, "spring.html")))
	b.until(`$("#charts canvas")`)
	b.findRed(nil)
}

// Each frame holds one red primitive, in the middle of the picture.
func testPrimitives(t *testing.T, browser context.Context) {
	path := filepath.Join(t.TempDir(), "primitives.html")
	var file bytes.Buffer
	replay, err := web.NewReplay(&file, 1)
	must(t, err)
	plain := scene.Style{Color: color.NRGBA{R: 0xff, A: 0xff}, Width: 3, Size: 30}
	dashed, coiled := plain, plain
	dashed.Dash = plots.Dashed
	coiled.Decoration = scene.Coil
	ends := []scene.Vector{{X: -1}, {X: 1}}
	cases := []struct {
		scene.Primitive
		// The red area is between these multiples of the plain line's.
		min, max float64
	}{
		{scene.Primitive{Kind: scene.Line, Points: ends, Style: plain}, 1, 1},
		{scene.Primitive{Kind: scene.Line, Points: ends, Style: dashed}, 0.55, 0.75},
		{scene.Primitive{Kind: scene.Line, Points: ends, Style: coiled, RestLength: 2}, 1.5, 5},
		{scene.Primitive{Kind: scene.Arrow, Points: ends, Style: plain}, 1.03, 1.3},
		{scene.Primitive{Kind: scene.Polygon, Points: []scene.Vector{{X: -1}, {Y: 1}, {X: 1}, {Y: -1}}, Style: plain}, 10, 100},
		{scene.Primitive{Kind: scene.Text, Points: []scene.Vector{{}}, Style: plain, Text: "H"}, 0.05, 0.6},
		{scene.Primitive{Kind: scene.Marker, Points: []scene.Vector{{}}, Style: plain}, 0.8, 2},
	}
	viewport := scene.Viewport{Min: scene.Vector{X: -2, Y: -2}, Max: scene.Vector{X: 2, Y: 2}, View: scene.ViewXY}
	for i, c := range cases {
		world := web.World{Scene: scene.Scene{Primitives: []scene.Primitive{c.Primitive}}, Viewport: viewport}
		must(t, replay.Add(&web.Frame{Clock: strconv.Itoa(i), World: &world}))
	}
	must(t, errors.Join(replay.Close(), os.WriteFile(path, file.Bytes(), 0o644)))

	b := openTab(t, browser, "file://"+path)
	b.until(`!$("#time").hidden`)
	var line patch
	for i, c := range cases {
		b.choose("#time", float64(i))
		b.until(fmt.Sprintf(`text("clock") == "%d"`, i))
		if i == 0 {
			line = b.findRed(nil)
		}
		b.findRed(func(now patch) bool {
			return now.area >= c.min*line.area && now.area <= c.max*line.area && math.Hypot(now.x-line.x, now.y-line.y) < 20
		})
	}
}
