package view_test

import (
	"math"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"
)

func testKeys(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, room+`
		pressed, taps = "", 0
		world:on("key", function(key) pressed = pressed .. key .. " " if key == "r" then world:reset() end end)
		world:on("update", function() if sim.keys.space then taps = taps + 1 end end)
		world:force(function() return vec(sim.keys.right and 1 or 0, 0) end)
		world:view() world:play()`)
	b.Until(`$("#play").title.startsWith("Alt+")`)
	b.Hold(ArrowRight)
	p.until("sim.keys.right and ball.vx > 0.05")
	b.Release(ArrowRight)
	p.until("not sim.keys.right")

	// The page's own shortcuts now need Alt, and a tap is never missed.
	b.Type(" d")
	p.until(`taps > 0 and pressed == "right space d "`)
	b.Until(`text("state") == "playing" && !$("html.dark")`)
	b.Hold(Alt)
	b.Type("p")
	b.Release(Alt)
	b.Until(`text("state") == "paused"`)
	b.Type("R")
	p.until(`world.t == 0 and pressed:find("d .*r $")`)

	b.Hold("a")
	p.until("sim.keys.a")
	b.Run(`dispatchEvent(new Event("blur"))`)
	p.until("not sim.keys.a")
	b.Release("a")

	// A finger brings a button for each key that is read, or compared.
	b.Touch([]Action{To(b.Middle("h1")), Down, Up})
	b.Until(`all("#keypad button").map(key => key.ariaLabel).join() == "right,space,a,r"`)
	p.enter(`world:on("key", function() touched = sim.keys.right end)`)
	b.Touch([]Action{To(b.Middle("#keypad button")), Down, Wait(50), Up})
	p.until("touched and not sim.keys.right")
}

func testControls(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, room+`
		runs = 1
		thrust, on = sim.control("thrust", 2, { min = 0, max = 10, doc = "<b>N" }), sim.control("on", false)
		planet, mass = sim.control("planet", "moon", { choices = { "moon", "<i>mars" } }), sim.control("mass", 1, { min = 0 })
		print(sim.param("method", "euler", { choices = { "euler", "rk4" } }))
		sim.button("<b>add", function() world:body{ pos = vec(6, 3) } end)
		world:view()`)
	p.enter("runs = 2")
	b.Choose("[name=thrust]", 7)
	b.Click("[name=on]")
	b.Choose("[name=planet]", "<i>mars")
	b.Choose("[name=mass]", 2.5)
	b.Click("#controls > button")
	p.until(`thrust.value == 7 and on.value and planet.value == "<i>mars" and mass.value == 2.5`)
	p.until(`#world:bodies() == 2 and runs == 2`)
	b.Until(`text("controls").includes("<b>N") && text("controls").includes("<b>add")`)

	// Space presses the button that has the focus.
	b.Run(`$("#reset").focus()`)
	b.Type(" ")
	p.until("#world:bodies() == 1 and world.t == 0")
	b.Until(`text("state") == "paused"`)

	p.enter("thrust.value = 3")
	b.Until(`$("[name=thrust]").value == "3" && $("#controls output").value == "3"`)
	b.Choose("[name=method]", "rk4")
	b.Until(`text("log").startsWith("rk4")`)
	p.until(`runs == 1 and thrust.value == 7 and on.value`)
}

func testClicks(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, room+`world:on("click", function(point, body) at, hit = point, body end) world:view()`)
	ball := findRed(b, nil)
	b.ClickAt(ball.Point)
	p.until("hit == ball and (at - ball.pos):len() < 0.05")
	b.ClickAt(ball.Plus(4*math.Sqrt(ball.area/math.Pi), 0))
	p.until("hit == nil and (at - vec(4, 3)):len() < 0.1")

	// On a grid the script's click takes the place of painting.
	p.enter(`life = sim.grid{ width = 9, height = 9, palette = { "white", "red" } } life:set(3, 7, 1) ` +
		`life:on("click", function(cell) at = cell end) life:view()`)
	b.Until(`text("clock") == "frame 0"`)
	b.ClickAt(findRed(b, nil).Plus(5, 5))
	p.until("at == vec(3, 7) and life:count() == 1")
}

func testPicking(t *testing.T, browser *Browser) {
	// The block behind has its middle nearer the right edge of the front one than that one's own is.
	p, b := viewed(t, browser, `world = sim.world{}
		world:body{ name = "behind", pos = vec(0.9, 0, -2), size = vec(1, 1, 1), color = "blue" }
		front = world:body{ name = "front", size = vec(2, 2, 2), color = "red" }
		world:view{ view = "xy", labels = false }`)
	for _, view := range []string{"flat", "3D"} {
		front := findRed(b, nil)
		b.ClickAt(front.Plus(0.35*math.Sqrt(front.area), 0))
		b.Until(`text("selected") == "front"`)
		b.ClickAt(Point{X: 8, Y: 300})
		b.Until(`text("selected") == ""`)
		if view == "flat" {
			b.Click("#depth")
			findRed(b, func(now patch) bool { return now.area < 0.9*front.area })
		}
	}

	p.enter(`world = sim.world{ dims = 2 } plank = world:body{ size = vec(6, 0.2), color = "red" } world:view() ` +
		`plank.pos, plank.vel = vec(4e-17, 0), vec(0, -3e-16)`)
	b.Click("#depth")
	plank := findRed(b, func(now patch) bool { return now.area < 20_000 })
	b.Drag(plank.Plus(0, -40), 0, -50)
	plank = findRed(b, func(now patch) bool { return math.Abs(now.Y-plank.Y+50) < 3 })
	p.until("plank.y == 0")
	b.ClickAt(plank.Point)
	b.Until(`text("facts").includes("(0, 0) m") && text("facts").includes("(0, 0) m/s")`)
}

func testGlider(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, `life = sim.grid{ palette = { "white", "red" } } life:view()`)
	first := b.Middle(".picture").Plus(60, 40)
	b.ClickAt(first)
	cell := findRed(b, nil)
	side := math.Sqrt(cell.area)
	for i, offset := range [][2]float64{{1, 1}, {-1, 2}, {0, 2}, {1, 2}} {
		b.ClickAt(cell.Plus(offset[0]*side, offset[1]*side))
		findRed(b, func(now patch) bool { return math.Abs(now.area/cell.area-float64(i+2)) < 0.3 })
	}
	p.enter("life:step(40)") // Only a glider of five cells is still five.
	p.until("life.frame == 40 and life:count() == 5")
}

func testFingersOnAGrid(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, `life = sim.grid{ width = 200, height = 200, palette = { "white", "red" } } life:view()`)
	middle := b.Middle(".picture")
	b.ClickAt(middle)
	p.until("life:count() == 1")
	cell := findRed(b, nil)

	b.Drag(Point{X: 8, Y: 300}, 30, 0)
	cell = findRed(b, func(now patch) bool { return math.Abs(now.X-cell.X-30) < 2 })
	b.Touch([]Action{To(cell.Plus(-20, 0)), Down, Wait(0), To(cell.Plus(-100, 0)), Up}, []Action{To(cell.Plus(20, 0)), Wait(0), Down, To(cell.Plus(100, 0)), Up})
	cell = findRed(b, func(now patch) bool { return now.area > 8*cell.area })
	b.Touch([]Action{To(cell.Plus(0, 60)), Down, Up})
	p.until("life:count() == 2")
	b.Touch([]Action{To(cell.Plus(0, -60)), Down, Wait(150), To(cell.Plus(100, -60)), Up})
	p.until("life:count() > 8 and life:count() < 20")
}

func testFingersOnAWorld(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, room+`world:view()`)
	ball := findRed(b, nil)
	b.Touch([]Action{To(ball.Point), Down, Wait(150), To(ball.Plus(70, 0)), Wait(150), Up})
	p.until("ball.x > 2.7")
	b.Touch([]Action{To(ball.Plus(0, 150)), Down, Wait(150), To(ball.Plus(0, 190)), Up})
	ball = findRed(b, func(now patch) bool { return math.Abs(now.Y-ball.Y-40) < 3 })

	// Once the script follows the pointer, a finger leads it and the picture stays.
	p.enter(`world:on("draw", function() if sim.pointer.active then led = sim.pointer.x end end) print("follows")`)
	b.Until(`text("log").includes("follows")`)
	b.Click("#step")
	b.Until(`text("clock") == "t = 0.01 s"`)
	b.Touch([]Action{To(ball.Plus(0, 100)), Down, Wait(150), To(ball.Plus(200, 100)), Wait(300), Up})
	p.until("sim.pointer.x > ball.x + 2 and not sim.pointer.active")
	findRed(b, func(now patch) bool { return math.Abs(now.X-ball.X) < 2 })
}
