package view_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"
)

// save replaces a file as an editor does.
func save(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path+"~", []byte(text), 0o644))
	must(t, os.Rename(path+"~", path))
}

func testSaving(t *testing.T, browser *Browser) {
	folder := t.TempDir()
	script, module := filepath.Join(folder, "lesson.lua"), filepath.Join(folder, "words.lua")
	lesson := func(options string) string {
		return room + `print(require("words"), sim.param("g", 2, { min = 0, max = 10 }), sim.param("h", ` + options + `))`
	}
	save(t, script, lesson("2, { min = 0, max = 10 }"))
	p := start(t, "--view", script)
	b := browser.Open(t, p.expect(address))
	b.Until(`text("failure").includes("lesson.lua:4: module 'words' not found")`)
	save(t, module, `return "first"`)
	b.Until(`text("log") == "first\t2\t2" && $("#failure").hidden`)
	b.Choose("[name=g]", 7)
	b.Until(`text("log") == "first\t7\t2"`)
	b.Choose("[name=h]", 8)
	b.Until(`text("log") == "first\t7\t8"`)
	ball := findRed(b, nil)
	b.Drag(Point{X: 30, Y: 300}, 60, 0)
	panned := func(now patch) bool { return math.Abs(now.X-ball.X-60) < 3 }
	findRed(b, panned)

	save(t, module, "local = 1")
	b.Until(`text("failure").includes("words.lua:1:") && text("state") == "failed"`)
	save(t, module, `return "second"`)
	b.Until(`text("log") == "second\t7\t8"`)
	findRed(b, panned)

	// A value no longer applies if it is out of range, or if the default has been edited.
	save(t, script, lesson("2, { min = 0, max = 5 }"))
	b.Until(`text("log") == "second\t7\t2" && $("[name=h]").value == "2"`)
	save(t, script, lesson("3, { min = 0, max = 10 }"))
	b.Until(`text("log") == "second\t7\t3"`)
	save(t, script, `print("no sliders")`)
	b.Until(`text("log") == "no sliders" && !$("[name=g]")`)
	if status := p.stop(); status != 0 {
		t.Errorf("got the status %d: %s", status, p.said())
	}
}

// Without --view nothing is watched, but the button still takes the new text.
func testRunAgain(t *testing.T, browser *Browser) {
	script := filepath.Join(t.TempDir(), "lesson.lua")
	save(t, script, room+`world:view() error("old")`)
	b := browser.Open(t, start(t, script).expect(address))
	b.Until(`text("failure").includes("old")`)
	save(t, script, room+`world:view() print("new")`)
	b.Click("#rerun")
	b.Until(`text("log") == "new" && $("#failure").hidden`)
}

func testStuckScript(t *testing.T, browser *Browser) {
	p := start(t, "--view", "-e", `print("begun") while sim.param("stuck", true) do end print("free")`)
	b := browser.Open(t, p.expect(address))
	b.Click("#rerun")
	p.expect(`(?s)begun.*begun`)
	b.Click("[name=stuck]")
	b.Until(`text("log") == "begun\nfree"`)
}

func testFailure(t *testing.T, browser *Browser) {
	p := start(t, "--view", "-e", room+`
		for i = 1, 6 do world:record{ ["c" .. i] = function() return i end } end
		sim.check("good", 1, 1, 0) sim.check("bad", 1, 2, 0)
		world:run(0.1) error("<b>boom")`)
	b := browser.Open(t, p.expect(address))
	b.Until(`all("#charts canvas").length == 6 && text("state") == "failed" && text("checks").includes("1 of 2 checks failed")`)
	for _, width := range []int{1000, 360} {
		b.Resize(width, 600)
		b.Until(`text("failure").startsWith("-e:7: <b>boom") && $("#failure").getBoundingClientRect().bottom < 300`)
	}
	b.Until(`getComputedStyle($("#log .pass")).color != getComputedStyle($("#log .fail")).color && $("#log .fail").textContent.includes("bad")`)
	b.Click("#play")
	b.Until(`$("#failure").hidden && text("state") == "playing"`)
}

func testReconnecting(t *testing.T, browser *Browser) {
	p, b := viewed(t, browser, room+`world:view()`)
	b.Run(`const works = fetch; window.failures = 2; window.fetch = (...request) => window.failures-- > 0 ? Promise.reject(new TypeError()) : works(...request)`)
	b.Click("#step")
	b.Until(`text("clock") == "t = 0.01 s" && $("#notice").hidden`)

	b.Run("window.failures = Infinity")
	p.enter("print(1)")
	b.Until(`text("notice").includes("simsh has gone") && $("#step").disabled`)
	p.enter(`print("meanwhile")`)
	b.Run("window.failures = 0")
	b.Until(`$("#notice").hidden && !$("#step").disabled && text("log").includes("meanwhile") && text("state") == "paused"`)
}

func testReload(t *testing.T, browser *Browser) {
	_, b := viewed(t, browser, room+`world:view()`)
	ball := findRed(b, nil)
	b.Scroll(ball.Point, -300)
	zoomed := findRed(b, func(now patch) bool { return now.area > 2*ball.area })
	b.Click("#theme")
	b.Reload()
	b.Until(`$("html.dark")`)
	b.Click("#theme")
	findRed(b, func(now patch) bool { return math.Abs(now.area/zoomed.area-1) < 0.02 })
}
