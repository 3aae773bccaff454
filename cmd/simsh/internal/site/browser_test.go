package site_test

import (
	"bytes"
	"fmt"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"
	"github.com/xuri/excelize/v2"

	"github.com/simsh/simsh/cmd/simsh/internal/site"
)

const fall = `local g = sim.param("g", 10, { min = 1, max = 20 })
local world = sim.world{ gravity = vec(0, -g) }
local ball = world:body{ radius = 0.1 }
world:run(0.2)
print("fell", require("tools").round(-ball.pos.y), #data.load("given.csv").x)
`

var week = lesson("week", fall,
	site.File{Name: "tools.lua", Content: []byte(`return { round = function(x) return ("%.2f"):format(x) end }`), IsLua: true},
	site.File{Name: "given.csv", Content: []byte("x\n1\n2\n3\n")})

func TestInBrowsers(t *testing.T) {
	builtAssets(t)
	for name, start := range map[string]func(testing.TB) *Browser{"Chromium": Chromium, "Firefox": Firefox} {
		t.Run(name, func(t *testing.T) {
			browser := start(t)
			for name, test := range map[string]func(*testing.T, *Browser, *host){
				"lesson": breakAndMendALesson, "help": getHelp, "files": useFiles, "work": keepWork, "links": followLinks,
				"runaways": surviveRunaways, "confined": confineAScript, "offline": workOffline, "phone": useAPhone, "no storage": workWithoutStorage,
			} {
				t.Run(name, func(t *testing.T) { test(t, browser, newHost(t, week, lesson("other", `print("other")`))) })
			}
		})
	}
}

func breakAndMendALesson(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address)
	s.Click(".card")
	s.see("log", "fell\t0.20\t3")
	s.Choose("#parameters input", 20)
	s.see("log", "fell\t0.40")
	s.enter("ball.vel.y + g")
	s.see("log", "> ball.vel.y + g\n16")
	s.enter("for i = 1, 2 do")
	s.Until(`all("#prompt .cm-line").length == 2`)
	s.Type("print(i * 111) end" + Escape + Enter)
	s.see("log", "111\n222")

	s.run(strings.Replace(fall, "world:run", "world:rum", 1))
	s.see("failure", "week.lua:4")
	s.Until(`$(".cm-lintRange-error")?.closest(".cm-line").textContent == "world:rum(0.2)"`)
	s.run(fall + "print('mended')")
	s.see("log", "fell\t0.40\t3\nmended") // The slider is kept.
	s.Until(`!$(".cm-lintRange-error") && $("#failure").hidden`)
	s.write(fall + "print('edited')")
	s.Click("#tabs button:last-child")
	s.Choose("#parameters input", 5)
	s.see("log", "fell\t0.10\t3\nedited")
	s.Click("#tabs button")

	s.run(`require("tools").round({})`)
	s.Until(`$("#tabs [aria-current]").textContent == "tools.lua" && $(".cm-lintRange-error")`)
	s.Click("#tabs button")
	s.run(`io.write("name? ") print("hello " .. io.read())
		local m = sim.world{}; m:on("finish", function() print("closed") end); m:run(0.1)`)
	s.see("log", "name?")
	s.enter("Ada")
	s.see("log", "hello Ada\nclosed")
}

func getHelp(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address+"#lesson=week")
	s.see("log", "fell")
	s.write("local w = sim.world{}\nw")
	s.Type(":sprin")
	s.Until(`$(".cm-completionInfo")?.textContent.includes("World:spring")`)
	s.Until(`$("#editor .cm-line:last-child").textContent == "w:spring" ||
		void $("#editor .cm-content").dispatchEvent(new KeyboardEvent("keydown", { key: "Tab" }))`)
	s.Click("#open-reference")
	s.Until(`$("#reference-body .result")`)
	s.Type("restitution" + Enter)
	s.Until(`$("#reference-body h3")?.textContent.endsWith(".restitution")`)
}

func useFiles(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address+"#lesson=other")
	s.see("log", "other")
	book := excelize.NewFile()
	must(t, book.SetSheetCol("Sheet1", "A1", &[]any{"mass", 1.5, 2.5}))
	workbook, err := book.WriteToBuffer()
	must(t, err)
	s.drop("book.xlsx", workbook.Bytes())
	s.drop("lab.csv", []byte("t;y\n0;0\n"))
	s.drop("lab.csv", []byte("t;y\r\n0;1,0\r\n1;3,0\r\n2;5,0\r\n"))
	s.see("tabs", "lab_old.csv")
	s.see("preview", "1;3,0")
	s.drop("unit.lua", []byte("return '\xb5m'"))
	s.Click("#tabs button")
	s.run(`local lab = data.load("lab.csv")
		print(lab.y:sum(), data.load("book.xlsx").mass:sum(), (require "unit"))
		lab:save("out/copy.csv")
		plot.curve(math.sin, 0, 1):save("sine.png")
		local w = sim.world{}; w:body{}; w:animate("film.html", { duration = 0.1 })`)
	s.see("log", "9\t4\tµm")
	s.see("written", "film.html")
	s.finish()
	s.Until(`$("#figures img")?.naturalWidth`) // It moves the buttons below it.
	if got := string(s.Download("#written button", "copy.csv")); got != "t,y\n0,1\n1,3\n2,5\n" {
		t.Errorf("the CSV is %q", got)
	}
	if got := s.Download("#written button:last-child", "film.html"); !bytes.Contains(got, []byte(`id="frames"`)) {
		t.Errorf("the replay is %.100q", got)
	}
	_, err = png.Decode(bytes.NewReader(s.Download("#figures figcaption button", "sine.png")))
	must(t, err)
	if got := string(s.Download("#download", "other.lua")); !strings.HasPrefix(got, "local lab = ") {
		t.Errorf("the script is %q", got)
	}
	s.run(`print(#data.load("out/copy.csv").t, "rows")`)
	s.see("log", "3\trows")
	s.Until(`$("#written").parentElement.hidden && !$("#saved.bad")`)
	s.write(`print(data.load("lab.csv").y:sum(), data.load("book.xlsx").mass:sum(), (require "unit"))`)
	s.append(" ")
	s.Reload()
	s.Until(`text("tabs").includes("lab.csv")`)
	s.Click("#run")
	s.see("log", "9\t4\tµm")
}

func keepWork(t *testing.T, browser *Browser, h *host) {
	first := visit(t, browser, h.address+"#lesson=other")
	first.append(" -- 1")
	address := Evaluate[string](first.Tab, "location.href")
	second := visit(t, browser, address)
	second.append(" second")
	first.append(" first")
	first.see("toast", "Both versions are kept")
	for s, want := range map[student]string{first: "-- 1 first", second: "-- 1 second"} {
		s.Reload()
		s.see("editor", want)
	}
	second.append(" again")
	second.Close()

	first.Go(h.address + "#lesson=other")
	first.see("toast", "You have your own version")
	first.Until(`$("#editor .cm-content").textContent == 'print("other")'`)
	first.Click("#toast button")
	first.see("editor", "second again")
	first.Click("#brand")
	first.Until(`all("#work-list li").length == 2`)
	first.Click("#work-list button")
	first.see("work-list", "is deleted")
	first.Click("#work-list button")
	first.Until(`all("#work-list a").length == 2`)
}

func workWithoutStorage(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address+"#new")
	s.see("editor", "A ball is thrown")
	s.Run(`IDBDatabase.prototype.transaction = () => { throw new DOMException("full", "QuotaExceededError"); }`)
	s.write("-- mine")
	s.see("saved", "Not saved")
	s.Click("#brand")
	s.Click("#work-list a")
	s.see("editor", "-- mine")
	s.Until(`!dispatchEvent(new Event("beforeunload", { cancelable: true }))`)
}

// firstFormat is a link of version 1, which must always open.
const firstFormat = "#script=1.eJyrVkrLzEktVrKKrlbKS8xNVbJSStTLKU1U0lEqSa0oAXILijLzSjRilLJTC0pilHQUUhJLgCryE1OAYikxSpp6FdGGsZpKtTpwA1KAmkGqgMxUx3xD56xIb6Xa2FoAKjAhTQ"

func followLinks(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address+"#lesson=week")
	s.append(`print(7 * 6) -- é`)
	s.Click("#show-link")
	s.Until(`$("#link").value`)
	link := Evaluate[string](s.Tab, `$("#link").value`)

	other := visit(t, browser, strings.Replace(link, "127.0.0.1", "localhost", 1))
	other.see("log", "fell\t0.20\t3\n42")
	other.see("editor", "-- é")
	other.Go(link[:len(link)-20])
	other.see("toast", "That link is damaged")
	other.Until(`all("#work-list li").length == 1`)
	other.Go(h.address + firstFormat)
	other.see("log", "kept\t5")

	// The lesson's own file must not stand in for one of the same name that did not fit.
	noise := make([]byte, 30_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	s.Click("#share-close")
	s.drop("given.csv", noise)
	s.see("tabs", "given_old.csv")
	s.Click("#show-link")
	s.see("link-note", "left out: given.csv")
	other.Go(Evaluate[string](s.Tab, `$("#link").value`))
	other.see("toast", "has come without given.csv.")
	other.see("failure", "cannot open 'given.csv'")
	other.see("tabs", "given_old.csv")
}

// longSolve is in a library that polls for no interrupt.
const longSolve = "local m = data.matrix(1200, 1200, function() return math.random() end); print('solving'); m:eigen()"

func surviveRunaways(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address+"#lesson=other")
	s.see("log", "other")
	for _, loop := range []string{"while true do n = n + 1 end", "while true do pcall(function() n = n + 1 end) end", "sim.world{}:run(math.huge)"} {
		s.run("local n = 1 print('looping')\n" + loop)
		s.see("log", "looping")
		s.Click("#stop")
		s.see("log", "stopped")
		s.enter("n > 0")
		s.Until(`/true|variables are gone/.test(text("log"))`) // A busy machine may be too slow for the first.
		s.run("print('next')")
		s.see("log", "next")
	}
	s.run(longSolve)
	s.see("log", "solving")
	s.Mouse(Wait(500))
	s.Click("#stop")
	s.see("log", "solving\nstopped, in work that cannot be interrupted")
	for _, hog := range []string{"local t = {}\nwhile true do t[#t + 1] = data.linspace(0, 1, 1e6) end", "local t = {}\nfor i = 1, 99 do t[i] = data.linspace(0, 1, 5e7) end"} {
		s.run(hog)
		s.see("failure", "out of memory")
		s.run("print('alive')")
		s.see("log", "alive")
	}
	for _, text := range browser.TakeErrors() {
		if text != "RangeError: out of memory" { // Firefox logs the error with which the worker ends itself.
			t.Errorf("the console says: %s", text)
		}
	}
}

func confineAScript(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address+"#lesson=week")
	s.see("log", "fell")
	s.enter(`io.open("/tmp/note", "w"):close() print(1 + 1)`)
	s.see("log", "\n2")
	s.Go(h.address + "#new")
	s.see("editor", "A ball is thrown")
	const markup = "<img src=x onerror=alert(1)>"
	s.Run(fmt.Sprintf(`$("#name").value = %q; $("#name").onchange()`, markup))
	s.run(fmt.Sprintf(`print(io.open("given.csv") == nil, io.open("/tmp/note") == nil, os.getenv("HOME"))
		sim.button(%q, print); io.open(%[1]q, "w"):close(); print(%[1]q); os.execute("ls")`, markup))
	s.see("log", "true\ttrue\tnil\n"+markup)
	s.see("written", markup)
	s.see("failure", "os.execute cannot be used in a browser")
	s.Until(`!$("img[src=x]") && performance.getEntriesByType("resource").every(entry => entry.name.includes(location.origin))`)
}

func workOffline(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address)
	s.Until(`navigator.serviceWorker.controller`)
	h.offline.Store(true)
	s.Go("about:blank")
	s.Go(h.address + "index.html#lesson=week")
	s.see("log", "fell\t0.20\t3")

	h.publish(t, lesson("week", `print("revised")`))
	h.offline.Store(false)
	s.Go("about:blank")
	s.Go(h.address + "#lesson=week")
	s.see("log", "revised")
}

func useAPhone(t *testing.T, browser *Browser, h *host) {
	s := visit(t, browser, h.address)
	s.Resize(375, 700)
	s.Click(".card")
	s.see("log", "fell")
	fits := `document.documentElement.scrollWidth <= innerWidth && $("#run").getBoundingClientRect().right < innerWidth`
	s.Until(fits + ` && $(".picture").clientHeight > 250 && $("#bar").offsetTop == 0`)
	s.Click("#panes-shown [value=code]")
	s.run("\nprint(nil .. 1)")
	s.Click("#show-line")
	s.Until(fits + ` && $(".cm-lintRange-error").getClientRects().length`)
}

func TestEveryExampleGivesTheSameChecksInABrowser(t *testing.T) {
	examples := site.Examples(builtAssets(t))
	h, browser := newHost(t, examples...), Chromium(t)
	s := visit(t, browser, h.address)
	for _, example := range examples {
		t.Run(example.Name, func(t *testing.T) {
			s.T = t
			s.Go(h.address + "#lesson=" + example.Name)
			want := strings.Split(natively(t, example.Files[0].Name, string(example.Files[0].Content)), "\n")
			want = slices.DeleteFunc(want, func(line string) bool { return !strings.HasPrefix(line, "pass  ") })
			s.see("tabs", example.Name)
			s.see("editor", example.Summary)
			s.finish()
			got := Evaluate[[]string](s.Tab, `all("#log :is(.pass, .fail)").flatMap(block => block.textContent.split("\n"))`)
			if failure := Evaluate[string](s.Tab, `text("failure")`); failure != "" || len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s\ngot  %q\nwant %q", failure, got, want)
			}
			s.Go(h.address + "#")
			s.Until(`text("log") == ""`)
		})
	}
}
