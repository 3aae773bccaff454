package view_test

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"
)

func testResetAfterAGIF(t *testing.T, browser *Browser) {
	p := start(t, "--view", "-e", room+`world:animate("room.gif", { duration = 0.08, size = { 200, 200 } })`)
	b := browser.Open(t, p.expect(address))
	b.Until(`$("#figures img") && text("state") == "paused"`)
	b.Click("#reset")
	b.Until(`text("clock") == "t = 0.00 s" && $("#poster").hidden`)
	b.Reload()
	b.Until(`text("clock") == "t = 0.00 s" && $("#poster").hidden`)
}

func testFreshAxes(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, `m = sim.map{ state = { x = 1, y = 1 }, next = function(_, s) return { x = 1e9 * s.x, y = 1e9 * s.y } end } m:view()`)
	start := findRed(b, nil)
	p.enter("m:step(12)")
	b.Until(`text("clock") == "frame 12"`)
	findRed(b, func(now patch) bool { return now.X > start.X+100 })
	b.Click("#reset")
	findRed(b, func(now patch) bool { return math.Hypot(now.X-start.X, now.Y-start.Y) < 1 })
}

func testRoundOrbit(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, `m = sim.ode{ state = { r = vec(1, 0) }, rate = function(_, s) return { r = vec(-s.r.y, s.r.x) } end }
		m:run(2 * math.pi) m:view()`)
	right := findRed(b, nil)
	p.enter("m:run(math.pi / 2)")
	findRed(b, func(top patch) bool { return top.Y < right.Y-100 && math.Abs((right.X-top.X)-(right.Y-top.Y)) < 3 })
}

func testReversedAxes(t *testing.T, browser *Browser) {
	for _, model := range []string{
		`sim.ode{ state = { r = vec(0.75, 0.75) }, rate = function() return { r = vec(0, 0) } end }:view{`,
		`sim.pde{ x = { 0, 1 }, y = { 0, 1 }, cells = { 8, 8 }, boundary = { u = 0 }, rate = function() return { u = 0 } end,
			state = { u = function(x, y) return x == 0.75 and y == 0.75 and 1 or 0 end } }:view{ palette = "coolwarm",`,
	} {
		var places []patch
		for _, ends := range []string{"{ 0, 1 }", "{ 1, 0 }"} {
			t.Run("", func(t *testing.T) {
				_, b := viewed(t, browser, fmt.Sprintf("%s xlim = %s, ylim = %[2]s }", model, ends))
				places = append(places, findRed(b, nil))
			})
		}
		if len(places) == 2 && (places[1].X > places[0].X-100 || places[1].Y < places[0].Y+100) {
			t.Errorf("%s: the mark is at %v, and on reversed axes at %v", model, places[0], places[1])
		}
	}
}

func testLostContext(t *testing.T, browser *Browser) {
	_, b := viewed(t, browser, room+`world:view()`)
	ball := findRed(b, nil)
	b.Run(`window.lost = all(".picture canvas")[1]; lost.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()`)
	b.Until("!lost.isConnected")
	findRed(b, func(now patch) bool { return math.Abs(now.area/ball.area-1) < 0.02 })
}

// The whole picture's samples miss the one red cell, or node, in the middle.
func testDetail(t *testing.T, browser *Browser) {
	for _, source := range []string{
		`m = sim.grid{ width = 2100, height = 2100, palette = { "white", "red" } } m:set(1050, 1050, 1) m:view()`,
		`m = sim.pde{ x = { 0, 2100 }, y = { 0, 300 }, cells = { 2100, 300 }, boundary = { u = 0 }, rate = function() return { u = 0 } end,
			state = { u = function(x, y) return math.abs(x - 1051) + math.abs(y - 150) < 0.5 and 1 or 0 end } } m:view{ palette = "coolwarm" }`,
	} {
		t.Run("", func(t *testing.T) {
			_, b := viewed(t, browser, source)
			b.Until(`text("clock")`)
			b.Scroll(b.Middle(".picture").Plus(24, -18), -1200)
			if cell := findRed(b, nil); cell.area > 25 {
				t.Errorf("the cell covers %g pixels", cell.area)
			}
		})
	}
}

func testSeveralModels(t *testing.T, browser *Browser) {
	p := start(t, "--view", "-i", "-e", `
		function make(method) local w = sim.world{ integrator = method } w:body{} w:record{ y = function() return 1 end } return w end
		a, b = make("euler"), make("rk4")
		for _ = 1, 5 do a:step() b:step() end`)
	b := browser.Open(t, p.expect(address))
	const captions = `all(".pane:not([hidden]) .caption").map(caption => caption.textContent).join("; ")`
	b.Until(captions + ` == "World 1, eulert = 0.05 s; World 2, rk4t = 0.05 s" && all("#charts canvas").length == 2`)
	b.Click("#step")
	p.until("a.frame == 6 and b.frame == 6")
	b.Resize(200, 600)
	b.Until(`all("#models button").every(button => button.scrollWidth <= button.clientWidth)`)
	b.Resize(1000, 600)
	b.Click("#models button")
	b.Until(`all(".pane:not([hidden])").length == 1`)
	b.Click("#step")
	p.until("a.frame == 6 and b.frame == 7")

	p.enter(`a:view{ title = "A" } sim.grid{}:view{ title = "B" }`)
	b.Until(captions + ` == "At = 0.06 s; Bframe 0"`)
	p.enter(`b:view()`)
	b.Until(`all(".pane:not([hidden])").length == 1 && text("clock") == "t = 0.07 s"`)
}

func testTable(t *testing.T, browser *Browser) {
	b := browser.Open(t, start(t, "--view", "euler_vs_analytic").expect(address))
	b.Until(`text("log").includes("1.155e-14") && $("#log").scrollWidth <= $("#log").clientWidth`)
	// No row is wrapped either.
	b.Until(`all("#log .table div").every(part => Math.round(part.offsetHeight / parseFloat(getComputedStyle(part).lineHeight)) == 4)`)
	b.Run(`navigator.clipboard.writeText = async text => { window.copied = text; }`)
	b.Click("#log .table button")
	b.Until(`window.copied?.startsWith("integrator\tlargest error\tat the end\tevaluations\tremark\neuler\t1.225\t1.225\t25\t\n")`)
	b.Click("#enlarge-log")
	b.Until(`$("#poster .output")?.textContent.includes("1.155e-14") && $("#poster .output").clientWidth > 500`)
	b.Type(Escape)
	b.Until(`$("#poster").hidden`)
}

func testDownloads(t *testing.T, browser *Browser) {
	const recorded = room + `world.dt, ball.vx = 0.5, 1 world:record{ x = function() return ball.x end } `
	const csv = "t,x\n0,2\n0.5,2.5\n1,3\n"
	_, b := viewed(t, browser, recorded+`world:run(1) world:view{ title = "Room" }
		plot.line({ 1, 2 }, { 3, 4 }):show() plot.line({ 1, 2 }, { 4, 3 }):show() plot.curve(math.sin, 0, 1):save("sine.svg")`)
	b.Until(`all("#figures img").filter(image => image.naturalWidth > 0).length == 3`)
	if got := b.Download("#figures figure:last-child figcaption button", "sine.svg"); !bytes.Contains(got, []byte("<svg")) {
		t.Errorf("the figure is %.80q", got)
	}
	check := func() {
		t.Helper()
		if got := string(b.Download("#recordings button", "Room.csv")); got != csv {
			t.Errorf("the recording is %q", got)
		}
		ball := findRed(b, nil)
		picture, err := png.Decode(bytes.NewReader(b.Download("#save", "Room.png")))
		must(t, err)
		top := Evaluate[float64](b, `$("#viewer").offsetTop`)
		if red, green, _, _ := picture.At(int(ball.X), int(ball.Y-top)).RGBA(); red < 2*green {
			t.Error("the saved picture has no ball")
		}
		b.Click("#charts .thumbnail")
		_, err = png.Decode(bytes.NewReader(b.Download("#poster-save", "x.png")))
		must(t, err)
	}
	check()
	b.Go(replays(t, recorded+`ball.trail = false world:animate("room.html", { duration = 1, fps = 2, title = "Room" })`) + "room.html")
	b.Until(`text("clock") == "t = 1.0 s"`)
	check()
}

func testPhone(t *testing.T, browser *Browser) {
	_, b := viewed(t, browser, room+`sim.param("g", 1, { min = 0, max = 5 }) for i = 1, 4 do world:record{ ["c" .. i] = function() return i end } end
		world:run(0.1) world:view() world:draw():show()`)
	b.Resize(360, 640)
	b.Until(`$("[name=g]").offsetHeight >= 44 && $("#figures img").naturalWidth > 0`)
	b.Until(`all("#charts canvas").length == 4`) // they push the figure down when they arrive
	b.Touch([]Action{To(b.Middle("#figures img")), Down, Up})
	b.Until(`scrollY > 400 && document.elementFromPoint(180, 320) == $("#poster img")`)
}

func testReplayedValues(t *testing.T, browser *Browser) {
	folder := replays(t, room+spring+`
		world:record{ wave = function() return math.sin(7 * world.t) end }
		world:at(1, function() print("one") print() io.write("t") end) world:at(2, function() io.write("wo\n") end)
		world:animate("long.html", { duration = 60, fps = 10 })
		spring:animate("spring.html", { duration = 60, fps = 10 })`)
	b := browser.Open(t, folder+"long.html")
	check := func(name string, value func(t float64) float64) {
		t.Helper()
		b.Until(`!$("#time").hidden`)
		for _, frame := range []float64{33, 301, 577} {
			b.Choose("#time", frame)
			b.Until(fmt.Sprintf(`Math.abs($("#charts canvas")?.ariaDescription.replace("%s = ", "").replace("−", "-") - %.9f) < 1e-6`, name, value(frame/10)))
		}
	}
	check("wave", func(t float64) float64 { return math.Sin(7 * t) })
	b.Until(`text("log") == "one\n\ntwo"`)
	b.Go(folder + "spring.html")
	check("x", math.Cos)
}

// One cell stays at 1 while another grows to 100. On one scale, the first is never at the red end.
func testReplayedScale(t *testing.T, browser *Browser) {
	folder := replays(t, `
		function make()
			local cells = sim.grid{ width = 4, height = 4, palette = "coolwarm", rule = function(cell) return cell > 1.1 and cell + 50 or cell end }
			cells:set(1, 1, 1) cells:set(4, 4, 1.2)
			return cells
		end
		make():animate("cells.html", { duration = 2 })
		world = sim.world{ dims = 2, dt = 1, bounds = { min = vec(0, 0), max = vec(4, 4) } }
		world:attach(make()) world:animate("attached.html", { duration = 2 })`)
	for _, name := range []string{"cells.html", "attached.html"} {
		b := browser.Open(t, folder+name)
		b.Until(`text("clock").includes("2")`)
		key, hot := Evaluate[string](b, `$(".key").textContent`), findRed(b, nil)
		b.Click("#reset")
		b.Until(fmt.Sprintf(`text("clock").includes("0") && $(".key").textContent == %q`, key))
		if red, green, _, _ := b.Screenshot().At(int(hot.X), int(hot.Y)).RGBA(); red > green {
			t.Errorf("%s: 1.2 is as red at the start as 101 is at the end", name)
		}
	}
}

func testReplayCutShort(t *testing.T, browser *Browser) {
	address := replays(t, room+`world:animate("room.html", { duration = 1 })`) + "room.html"
	path := strings.TrimPrefix(address, "file://")
	whole, err := os.ReadFile(path)
	must(t, err)
	for _, length := range []int{len(whole) - 100, len(whole) - 101, len(whole) / 2} {
		must(t, os.WriteFile(path, whole[:length], 0o644))
		b := browser.Open(t, address)
		b.Until(`!$("#notice").hidden && text("notice").includes("cut short")` + map[bool]string{true: ` && $("body.empty")`}[length > len(whole)/2])
		b.Close()
		browser.TakeErrors()
	}
}
