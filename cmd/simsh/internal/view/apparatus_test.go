package view_test

import (
	"math"
	"path/filepath"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"
)

// Each shape in turn is the only red in a room, and covers its share of what a square of side 2 does.
func testShapes(t *testing.T, browser *Browser) {
	p := start(t, "-i", "-e", `
		function show(dims, shape)
			world = sim.world{ dims = dims, bounds = { min = vec(-4, -3), max = vec(4, 3) } }
			shape.color, shape.name = "red", "it"
			body = world:body(shape)
			world:view{ view = "xy", labels = false }
		end
		show(2, { size = vec(2, 2) })
		print("so that the panel is there from the start")`)
	b := browser.Open(t, p.expect(address))
	p.enter("show(2, { size = vec(2, 2) })") // A second model brings the row of their names.
	b.Until(`!$("#models").hidden`)
	square := findRed(b, nil)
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
		findRed(b, func(now patch) bool { return math.Abs(now.area/square.area/c.share-1) < 0.08 })
	}

	// The cup is taken by its side, and not by its hollow, where its centre lies.
	metre := math.Sqrt(square.area) / 2
	b.ClickAt(Point{X: square.X + 0.75*metre, Y: square.Y - 0.8*metre})
	b.Until(`text("selected") == "it"`)
	b.ClickAt(square.Point)
	b.Until(`$("#facts").offsetParent == null`)
	b.Drag(Point{X: square.X + 0.75*metre, Y: square.Y - 0.8*metre}, metre, 0)
	p.until("math.abs(body.x - 1) < 0.05")
}

// Weight is the only red. A replay draws it to the scale of the last frame, where the mass is doubled.
func testForces(t *testing.T, browser *Browser) {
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
	b := browser.Open(t, p.expect(address))
	heavy := findRed(b, nil)
	p.enter("crate.mass = 1")
	isShorter := func(now patch) bool { return now.Y < heavy.Y-5 && now.area < 0.9*heavy.area }
	findRed(b, isShorter)

	b.Go("file://" + filepath.Join(folder, "crate.html"))
	b.Until(`$("#time").value == "2" && text("play") == "Play"`)
	heavy = findRed(b, nil)
	b.Click("#reset")
	findRed(b, isShorter)
}
