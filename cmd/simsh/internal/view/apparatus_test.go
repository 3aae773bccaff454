package view_test

import (
	"context"
	"math"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

// Each shape in turn is the only red in a room, and covers its share of what a square of side 2 does.
func testShapes(t *testing.T, browser context.Context) {
	p := start(t, "-i", "-e", `
		function show(dims, shape)
			world = sim.world{ dims = dims, bounds = { min = vec(-4, -3), max = vec(4, 3) } }
			shape.color, shape.name = "red", "it"
			body = world:body(shape)
			world:view{ view = "xy", labels = false }
		end
		show(2, { size = vec(2, 2) })
		print("so that the panel is there from the start")`)
	b := openTab(t, browser, p.expect(address))
	square := b.findRed(nil)
	for _, c := range []struct {
		shape string
		share float64
	}{
		{`3, { cylinder = { radius = 1, length = 1 } }`, 0.5},
		{`3, { hull = { vec(0, 0), vec(2, 0), vec(0, 1), vec(0, 0, 1) } }`, 0.25},
		{`2, { parts = { { radius = 1 }, { pos = vec(2, 0), polygon = { vec(0, 0), vec(1, 0), vec(0, 2) } } } }`, math.Pi/4 + 0.25},
		{`2, { polygon = { vec(-1, -1), vec(1, -1), vec(1, 1), vec(0.5, 1), vec(0.5, -0.5), vec(-0.5, -0.5), vec(-0.5, 1), vec(-1, 1) } }`, 0.625},
	} {
		p.enter("show(" + c.shape + ")")
		b.findRed(func(now patch) bool { return math.Abs(now.area/square.area/c.share-1) < 0.08 })
	}

	// The cup is taken by its side, and not by its hollow, where its centre lies.
	metre := math.Sqrt(square.area) / 2
	b.do(chromedp.MouseClickXY(square.x+0.75*metre, square.y-0.8*metre))
	b.until(`text("selected") == "it"`)
	b.do(chromedp.MouseClickXY(square.x, square.y))
	b.until(`$("#facts").offsetParent == null`)
	b.drag(square.x+0.75*metre, square.y-0.8*metre, metre, 0)
	p.until("math.abs(body.x - 1) < 0.05")
}

// Weight is the only red. A replay draws it to the scale of the last frame, where the mass is doubled.
func testForces(t *testing.T, browser context.Context) {
	const crate = `
		world = sim.world{ dims = 2, gravity = vec(0, -10) }
		world:plane{ restitution = 0 }
		crate = world:body{ polygon = { vec(0, 0), vec(2, 0), vec(1, 1) }, color = "silver" }
	`
	folder := t.TempDir()
	p := start(t, "--out", folder, "-i", "-e", crate+`
		world:at(0.75, function() crate.mass = 2 end)
		world:animate("crate.html", { duration = 1, fps = 2, forces = true })
		world:view{ forces = true }`)
	b := openTab(t, browser, p.expect(address))
	heavy := b.findRed(nil)
	p.enter("crate.mass = 1")
	isShorter := func(now patch) bool { return now.y < heavy.y-5 && now.area < 0.9*heavy.area }
	b.findRed(isShorter)

	b.do(chromedp.Navigate("file://" + filepath.Join(folder, "crate.html")))
	b.until(`$("#time").value == "2" && text("play") == "Play"`)
	heavy = b.findRed(nil)
	b.click("#reset")
	b.findRed(isShorter)
}
