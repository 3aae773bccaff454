package view_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"

	"github.com/simsh/simsh/internal/testsize"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
	"github.com/simsh/simsh/plots/web"
)

const address = `http://127\.0\.0\.1:\d+/\w+/`

const room = `
	world = sim.world{ dims = 2, bounds = { min = vec(0, 0), max = vec(8, 6) } }
	ball = world:body{ name = "<img src=x>", pos = vec(2, 3), radius = 0.5, color = "red", trail = 1 }
`

type browserTests map[string]func(*testing.T, *Browser)

// mainTests run in both browsers.
var mainTests = browserTests{
	"world": testWorld, "script": testScript, "grid": testGrid, "equation": testEquation, "replay": testReplay,
	"keys": testKeys, "controls": testControls, "saving": testSaving, "downloads": testDownloads, "guest": testGuest,
	"fingers on a grid": testFingersOnAGrid, "fingers on a world": testFingersOnAWorld, "replay cut short": testReplayCutShort,
}

var otherTests = browserTests{
	"study": testStudy, "fall": testFall, "rigid": testRigid, "timeout": testTimeout, "toolbar": testToolbar,
	"primitives": testPrimitives, "canvas": testCanvas, "follow": testLiveChartAndFollow, "replayed follow": testReplayedChartAndFollow,
	"shapes": testShapes, "forces": testForces, "attached cells": testAttachedCells,
	"run again": testRunAgain, "stuck script": testStuckScript, "failure": testFailure, "reconnecting": testReconnecting,
	"reset after a GIF": testResetAfterAGIF, "picking": testPicking, "fresh axes": testFreshAxes, "lost context": testLostContext,
	"glider": testGlider, "detail": testDetail, "table": testTable, "several models": testSeveralModels, "reload": testReload,
	"round orbit": testRoundOrbit, "reversed axes": testReversedAxes, "own body": testOwnBody,
	"phone": testPhone, "clicks": testClicks, "replayed values": testReplayedValues, "replayed scale": testReplayedScale,
}

func (tests browserTests) run(t *testing.T, browser *Browser) {
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		t.Run(name, func(t *testing.T) { tests[name](t, browser) })
	}
}

func TestInChromium(t *testing.T) {
	browser := Chromium(t)
	mainTests.run(t, browser)
	t.Run("others", func(t *testing.T) {
		testsize.SkipUnderRaceDetector(t)
		otherTests.run(t, browser)
	})
}

func TestInFirefox(t *testing.T) {
	testsize.SkipUnderRaceDetector(t)
	mainTests.run(t, Firefox(t))
}

func testWorld(t *testing.T, browser *Browser) {
	p := start(t, "-i", "-e", room+`world:view{ title = "<b>Room</b>" } print("<i>said</i>")`)
	b := browser.Open(t, p.expect(address))
	ball := findRed(b, nil)
	b.ClickAt(ball.Point)
	b.Until(`text("selected") == "<img src=x>" && text("facts").includes("(2, 3) m") && text("title") == "<b>Room</b>" && text("log") == "<i>said</i>"`)
	p.until("sim.pointer.active and (sim.pointer.pos - ball.pos):len() < 0.1")

	b.Click("#step")
	p.until("world.frame == 1")
	b.Type(".")
	p.until("world.frame == 2")
	b.Type(" ")
	p.until("world.frame > 5")
	b.Until(`text("state") == "playing"`)
	b.Click("#play")
	b.Until(`text("state") == "paused"`)
	b.Click("#reset")
	p.until("world.t == 0")

	b.Drag(ball.Point, 120, 0)
	p.until("ball.x > 3 and math.abs(ball.y - 3) < 1e-6")
	ball = findRed(b, func(now patch) bool { return math.Abs(now.X-ball.X-120) < 5 })
	b.Drag(Point{X: 30, Y: 300}, 0, 60)
	findRed(b, func(now patch) bool { return math.Abs(now.Y-ball.Y-60) < 5 })
	b.Scroll(ball.Plus(0, 60), -300)
	findRed(b, func(now patch) bool { return now.area > 2*ball.area })
	b.Click("#fit")
	findRed(b, func(now patch) bool { return math.Abs(now.Y-ball.Y) < 5 && now.area < 1.1*ball.area })
	b.Click("#depth")
	deep := findRed(b, func(now patch) bool { return now.area < 0.9*ball.area })
	b.Drag(Point{X: 30, Y: 300}, 250, 0)
	findRed(b, func(now patch) bool { return math.Abs(now.X-deep.X) > 5 })
	b.Type("d")
	b.Until(`$("html.dark")`)

	b.Type("+")
	b.Reload()
	b.Until(`$("#speed").value == "2" && text("log").startsWith("<i>said</i>")`)
}

func testScript(t *testing.T, browser *Browser) {
	p := start(t, "--view", "-e", room+`
		print("speed", sim.param("speed", 1, { min = 0, max = 5, doc = "m/s" }))
		world:run(1000, { realtime = 1 })
		world:animate("room.gif", { duration = 0.04, size = { 200, 200 } })`)
	b := browser.Open(t, p.expect(address))
	b.Until(`text("state") == "running the script"`)
	b.Click("#play")
	b.Until(`text("state") == "paused"`)
	b.Choose("#parameters input", 3)
	b.Until(`text("log") == "speed\t3" && text("state") == "running the script"`)
	b.Click("#reset")
	p.expect(`(?s)(speed\t3.*){2}`)
	b.Click("#rerun")
	p.expect(`(?s)(speed\t3.*){3}`)
	b.Click("#skip")
	p.expect("stays until Ctrl-C")
	b.Until(`$("#figures img")?.naturalWidth > 0 && $("#skip").hidden`)

	b.Resize(360, 640)
	b.Until(`document.documentElement.scrollWidth <= 360 && $("#viewer").clientWidth > 340`)
	if status := p.stop(); status != 0 {
		t.Errorf("Ctrl-C gave the status %d: %s", status, p.said())
	}
	b.Until(`text("notice").includes("simsh has gone") && $("#play").disabled`)
}

// A click is lost, or lands on another button, if its own moves between the press and the release.
func testToolbar(t *testing.T, browser *Browser) {
	p := start(t, "--view", "-e", room+`print("so that the panel is there") world:run(1000, { realtime = 1 })`)
	b := browser.Open(t, p.expect(address))
	b.Until(`!$("#skip").hidden && !$("#depth").hidden`)
	for width := 320; width <= 1200; width += 40 {
		b.Resize(width, 600)
		if moved := Evaluate[[]string](b, `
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

func testStudy(t *testing.T, browser *Browser) {
	p := start(t, "--view", "-e", room+`
		world:record{ height = function() return ball.y end }
		world:compare{ measure = function() return ball.x end, duration = 1 }:plot():save("errors.svg")`)
	b := browser.Open(t, p.expect(address))
	b.Until(`$("#poster img")?.naturalWidth > 0 && $("#charts canvas")?.ariaLabel == "height against time"`)
	b.Click("#step")
	b.Until(`$("#poster").hidden`)
	b.Click("#figures .thumbnail")
	b.Until(`$("#poster img")?.alt == "errors.svg"`)
	b.Click("#poster")
	findRed(b, nil)
}

// A sphere's seam and a joint's pin are the only things that take red away here.
func testRigid(t *testing.T, browser *Browser) {
	p := start(t, "-i", "-e", `world = sim.world{ dims = 2, bounds = { min = vec(-2, -2), max = vec(2, 2) } }
		wheel = world:body{ radius = 1.5, color = "#c00000" } world:view() print("so that the panel is there from the start")`)
	b := browser.Open(t, p.expect(address))
	plain := findRed(b, nil)
	p.enter("wheel.rotation = { axis = vec(0, 0, 1), angle = math.pi / 2 }")
	up := findRed(b, func(now patch) bool { return now.area < 0.99*plain.area })
	p.enter("wheel.rotation = { axis = vec(0, 0, 1), angle = -math.pi / 2 }")
	down := findRed(b, func(now patch) bool { return now.Y < up.Y-1 })
	p.enter(`world:joint{ "hinge", wheel, at = vec(0, 0.7), axis = vec(0, 0, 1) }`)
	findRed(b, func(now patch) bool { return now.area < down.area-50 })
}

// The picture eases to a larger room, but no frame may lose the body.
func testFall(t *testing.T, browser *Browser) {
	p := start(t, "-i", "-e", `world = sim.world{} world:body{ color = "red" } world:view()`)
	b := browser.Open(t, p.expect(address))
	findRed(b, nil)
	Evaluate[bool](b, `import("./camera.js").then(({ Camera }) => {
		const camera = Object.assign(new Camera(), { width: 800, height: 600 });
		window.farthest = 0;
		for (let frame = 1; frame < 60; frame++) {
			const place = [0, -frame * frame, 0];
			camera.follow({ bounds: [place, [0, 0, 0]], view: "xy" }, 0.1);
			window.farthest = Math.max(window.farthest, -camera.toView(place)[1]);
		}
	}); true`)
	b.Until(`window.farthest > 0.8 && window.farthest < 0.95`)
}

func testTimeout(t *testing.T, browser *Browser) {
	p := start(t, "--view", "--timeout", "2s", "-e", room+`
		if sim.param("endless", 1, { min = 0, max = 1 }) == 1 then world:run(math.huge) end print("ended")`)
	b := browser.Open(t, p.expect(address))
	b.Until(`text("failure").includes("out of time") && text("state") == "failed"`)
	b.Choose("#parameters input", 0)
	b.Until(`text("log") == "ended"`)
	if status := p.stop(); status != 0 {
		t.Errorf("got the status %d: %s", status, p.said())
	}
}

func testGrid(t *testing.T, browser *Browser) {
	p := start(t, "-i", "-e", `life = sim.grid{ width = 12, height = 12, palette = { "white", "red" } } 
		life:set(4, 7, 1) life:view() print("so that the panel is there from the start")`)
	b := browser.Open(t, p.expect(address))
	cell := findRed(b, nil)
	side := math.Sqrt(cell.area)
	b.Drag(Point{X: cell.X + 2*side, Y: cell.Y - 2*side}, 2*side, 0)
	p.until("life:count() == 4 and life:get(6, 5) == 1 and life:get(8, 5) == 1")
	findRed(b, func(now patch) bool { return now.area > 3*cell.area })
	b.ClickAt(cell.Point)
	p.until("life:get(4, 7) == 0")
	b.Click("#step")
	p.until("life:count() == 3 and life:get(7, 4) == 1")
	b.Click(".key button")
	b.ClickAt(Point{X: cell.X + 3*side, Y: cell.Y - 2*side})
	p.until("life:count() == 2")
}

const spring = `spring = sim.ode{ state = { x = 1, v = 0 }, rate = function(_, s) return { x = s.v, v = -s.x } end } `

func testEquation(t *testing.T, browser *Browser) {
	p := start(t, "-i", "-e", spring+"spring:run(7) spring:view()")
	b := browser.Open(t, p.expect(address))
	before := findRed(b, nil) // The mark is vermilion.
	b.Until(`document.querySelectorAll("#charts canvas").length == 2`)
	p.enter(`spring:draw():save("path.png"):show() plot.line({ 1, 2 }, { 3, 4 }):show() print("\27[1mbold\27[0m")`)
	b.Until(`text("log") == "bold" && document.querySelectorAll("#figures img").length == 2 && $("#figures :last-child img").naturalWidth == 800`)
	b.Choose("#speed", 10)
	p.until("spring:play() or spring.t > 9")
	findRed(b, func(now patch) bool { return math.Abs(now.X-before.X) > 50 })
}

func testReplay(t *testing.T, browser *Browser) {
	folder := t.TempDir()
	p := start(t, "--out", folder, "-e", room+spring+`
		ball.vx = 8 world:narrate()
		world:animate("room.html", { duration = 1, title = "</script><b>" })
		spring:animate("spring.html", { duration = 1 })`)
	if status := <-p.status; status != 0 {
		t.Fatal(p.said())
	}
	b := browser.Open(t, "file://"+filepath.Join(folder, "room.html"))
	b.Until(`text("clock") == "t = 1.00 s" && text("log").includes("<img src=x> hits the right wall") && text("title") == "</script><b>"`)
	b.Click("#reset")
	b.Until(`text("clock") == "t = 0.00 s" && text("log") == ""`)
	first := findRed(b, nil)
	b.Choose("#time", 10)
	b.Type(".")
	b.Until(`text("clock") == "t = 0.44 s"`)
	later := findRed(b, func(now patch) bool { return now.X > first.X+100 })
	b.ClickAt(Point{X: later.X + 10, Y: later.Y})
	b.Until(`text("facts").includes("(5.52, 3) m")`)
	b.Click("#play")
	b.Until(`text("clock") == "t = 1.00 s" && performance.getEntriesByType("resource").every(entry => entry.name.startsWith("data:"))`)

	b.Go("file://" + filepath.Join(folder, "spring.html"))
	b.Until(`$("#charts canvas")`)
	findRed(b, nil)
}

// Each frame holds one red primitive, in the middle of the picture.
func testPrimitives(t *testing.T, browser *Browser) {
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

	b := browser.Open(t, "file://"+path)
	b.Until(`!$("#time").hidden`)
	var line patch
	for i, c := range cases {
		b.Choose("#time", float64(i))
		b.Until(fmt.Sprintf(`text("clock") == "%d"`, i))
		if i == 0 {
			line = findRed(b, nil)
		}
		findRed(b, func(now patch) bool {
			return now.area >= c.min*line.area && now.area <= c.max*line.area && math.Hypot(now.X-line.X, now.Y-line.Y) < 20
		})
	}
}
