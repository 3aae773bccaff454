package main

import (
	"encoding/csv"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A classroom is a teacher's folder, with check.lua, solution/ and the students' folders under in/.
type classroom struct {
	testing.TB
	folder string
}

// texts are the contents of files, or of answers, by name.
type texts map[string]string

func newClassroom(t testing.TB, check, solution string, answers texts) classroom {
	room := classroom{t, t.TempDir()}
	room.write(texts{"check.lua": check, "solution/answer.lua": solution})
	for name, answer := range answers {
		room.write(texts{"in/" + name + "/answer.lua": answer})
	}
	return room
}

func (r classroom) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r classroom) path(name string) string { return filepath.Join(r.folder, name) }

func (r classroom) write(files texts) {
	for name, text := range files {
		r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
		r.must(os.WriteFile(r.path(name), []byte(text), 0o666))
	}
}

func (r classroom) link(name, target string) {
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	if err := os.Symlink(target, r.path(name)); err != nil {
		r.Skip("this system makes no links:", err)
	}
}

func (r classroom) read(name string) string {
	r.Helper()
	text, err := os.ReadFile(r.path(name))
	r.must(err)
	return string(text)
}

// command marks in/*.
func (r classroom) command(flags ...string) *exec.Cmd {
	command := exec.CommandContext(r.Context(), "simsh", append([]string{"mark", "check.lua", "in/*", "--solution", "solution", "--out", "out"}, flags...)...)
	command.Dir = r.folder
	return command
}

func (r classroom) mark(flags ...string) (summary string) {
	r.Helper()
	output, err := r.command(flags...).CombinedOutput()
	if err != nil {
		r.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func (r classroom) rows() [][]string {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(r.read("out/marks.csv"), "\ufeff"))).ReadAll()
	r.must(err)
	return rows
}

// wantRows compares the row of each name, less the name, joined by spaces. A wanted row may leave out its last cells.
func (r classroom) wantRows(want texts) {
	r.Helper()
	got := texts{}
	for _, row := range r.rows() {
		got[row[0]] = strings.Join(row[1:], " ")
	}
	for name, row := range want {
		if !strings.HasPrefix(got[name]+" ", row+" ") {
			page, _ := os.ReadFile(r.path("out/feedback/" + name + ".html"))
			_, body, _ := strings.Cut(string(page), "</style>")
			r.Errorf("%s: got %q, want %q%.2000s", name, got[name], row, html.UnescapeString(body))
		}
	}
}

func (r classroom) feedback(name string) string {
	r.Helper()
	return html.UnescapeString(r.read("out/feedback/" + name + ".html"))
}

func (r classroom) wantText(text string, passages ...string) {
	r.Helper()
	for _, passage := range passages {
		if !strings.Contains(text, passage) {
			r.Errorf("%q is not in:\n%.3000s", passage, text)
		}
	}
}

const (
	dragCheck = `local drag = require("answer")
local c = sim.param("c", 0.25)
sim.check("at rest", drag(vec(0, 0), c), vec(0, 0), 1e-12)
sim.check("opposes", drag(vec(1, 0), c).x < 0, { points = 2, hint = "Look at the <b>sign</b>." })
local world = sim.world{ gravity = vec(0, -9.8) }
local diver = world:body{ mass = 80 }
world:force(function(b) return drag(b.vel, c) end)
world:run(60)
sim.check("terminal speed", diver.speed, math.sqrt(80 * 9.8 / c), "1%", { points = 0.5 })`
	dragSolution = `return function(v, c) return -c * v:len() * v end`

	// squareCheck and squareSolution are the least that can be marked.
	squareCheck    = `sim.check("square", require("answer")(3), 9, 0)`
	squareSolution = `return function(x) return x * x end`
)

func TestMarkGivesPointsStatusesAndFeedback(t *testing.T) {
	t.Parallel()
	whenFalling := func(action string) string {
		return `return function(v, c) if v.y < 0 then ` + action + ` end return -c * v:len() * v end`
	}
	room := newClassroom(t, dragCheck, dragSolution, texts{
		"right":    `plot.curve(math.sin, 0, 1):save("my plot.png"):show() data.table{ x = { 1 } }:save("x.csv") print("<script>hi") ` + dragSolution,
		"half":     `return function(v, c) return -0.5 * c * v:len() * v end`,
		"constant": `return function(v) return -0.25 * v:len() * v end`,
		"zero":     `return function(v) return 0 * v end`,
		"syntax":   `return function(v, c`,
		"error":    whenFalling("local y = nothing.y"),
		"exit":     whenFalling("os.exit(0)"),
		"memory":   whenFalling(`local s = "x" local t = {} while true do t[#t + 1] = s:rep(1e6) end`),
	})
	room.must(os.Mkdir(room.path("in/empty"), 0o777))
	summary := room.mark("--set", "c=0.4", "--max-memory", "100MB", "in/absent")
	if want := []string{"name", "status", "total", "at rest", "opposes", "terminal speed"}; !slices.Equal(room.rows()[0], want) {
		t.Errorf("got the columns %q", room.rows()[0])
	}
	room.wantRows(texts{
		"right": "passed 3.5 1 2 0.5", "half": "failed 3 1 2 0", "constant": "failed 3 1 2 0", "zero": "failed 1 1 0 0",
		"syntax": "error 0 0 0 0", "error": "error 3 1 2 0", "exit": "error 3 1 2 0", "memory": "out of memory 3 1 2 0",
		"empty": "missing answer 0 0 0 0", "absent": "missing answer 0 0 0 0",
	})
	room.wantText(summary, "Marked 10 folders on answer.lua", "  3  terminal speed (and 4 did not reach it)\n    1  opposes", "empty: The folder has no answer.lua.")
	room.wantText(room.feedback("zero"), "1 out of 3.5", "Hint: Look at the <b>sign</b>.", "want 44.27")
	room.wantText(room.feedback("error"), "answer.lua:1:", "local y = nothing.y", "not reached")
	room.wantText(room.feedback("right"), `src="data:image/png;base64,iVBOR`, `alt="my plot.png"`, `alt="shown-01.png"`, "x.csv", "<script>hi")
	room.wantText(room.read("out/files/right/x.csv"), "x\n1")
	if page := room.read("out/feedback/right.html") + room.read("out/feedback/zero.html"); strings.Contains(page, "<script") || strings.Contains(page, "<b>") {
		t.Error("a user's text became markup")
	}
	if strings.Contains(room.feedback("right"), "Hint") {
		t.Error("a check that passed has its hint")
	}
}

func TestMarkKeepsPointsFromBeforeALimit(t *testing.T) {
	t.Parallel()
	check := `local f = require("answer") sim.check("first", true) sim.check("second", (pcall(f)) ~= nil)`
	room := newClassroom(t, check, `return function() end`, texts{
		"pcall": `return function() while true do pcall(function() while true do end end) end end`,
		// Its closing phase outlasts the grace period too, so its process is ended.
		"closing": `local w = sim.world{} w:body{} w:on("finish", function() while true do end end) w:step() return function() while true do print(("x"):rep(1000)) end end`,
	})
	room.mark("--timeout", "2s")
	room.wantRows(texts{"pcall": "timeout 1 1 0", "closing": "timeout 1 1 0"})
	if size := len(room.read("out/feedback/closing.html")); size > 50_000 {
		t.Errorf("the feedback takes %d bytes", size)
	}
}

func TestMarkStopsAnAnswerThatFillsTheDisk(t *testing.T) {
	t.Parallel()
	room := newClassroom(t, `sim.check("first", true) `+squareCheck, squareSolution, texts{
		"ada": `local f = io.open("big", "w") f:seek("set", 2e8) f:write("x") f:flush() while true do end`,
	})
	room.mark()
	room.wantRows(texts{"ada": "out of disk 1 1 0"})
	if entries, _ := os.ReadDir(room.path("out")); len(entries) != 2 {
		t.Errorf("got %v, want only the marks and the feedback", entries)
	}
}

// Each check must pass a right answer and fail a wrong one, which differ in N.
func TestMarkTakesEachWayToWriteACheck(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ check, answer string }{
		"globals":     {`dofile("answer.lua") sim.check("n", f() + _G["n"], 4, 0)`, `n = N function f() return n end`},
		"loadfile":    {`sim.check("n", assert(loadfile("./answer.lua"))(3), 6, 0)`, `return N * ...`},
		"as text":     {`sim.check("n", loadstring(io.open("answer.lua"):read("*a"))(), 2, 0)`, `return N`},
		"environment": {`local env = setmetatable({}, { __index = _G }) setfenv(loadfile("answer.lua"), env)() sim.check("n", env.n, 2, 0)`, `n = math.abs(N)`},
		"module":      {`require("answer") sim.check("n", answer.n, 2, 0)`, `module(..., package.seeall) n = N`},
		"twice":       {`local a = require("answer") package.loaded.answer = nil sim.check("n", require("answer") - a, 2, 0)`, `n = (n or 0) + N return n`},
		"given":       {`g, k = 5, { m = 2 } dofile("answer.lua") g = 10 sim.check("n", f(), 40, 0)`, `function f() return N * g * k.m end`},
		"parameter":   {`sim.check("n", require("answer"), 14, 0)`, `return N * sim.param("k", 1)`},
		"model":       {`local w, b = dofile("answer.lua") w:run(1) sim.check("n", b.x, 2, 1e-9)`, `local w = sim.world{} return w, w:body{ vel = vec(N, 0) }`},
		"watched": {`local made, real = nil, sim.world sim.world = function(o) made = real(o) return made end
			local said print = function(x) said = x end
			dofile("answer.lua") sim.check("n", made.t + said, 3, 1e-9)`, `local w = sim.world{} w:run(N) print(1)`},
		"operators": {`local C = require("answer") sim.check("n", (C(1) + C(0)).x, 2, 0)`,
			`local m = { __add = function(a, b) return { x = N * a.x + b.x } end } return function(x) return setmetatable({ x = x }, m) end`},
		"strings": {`sim.check("n", require("answer"), 2, 0)`, `function string.twice(s) return s .. s end return #("a"):twice() - 2 + N`},
		"saved":   {`dofile("answer.lua") sim.check("n", data.load("t.csv").x, { 2 }, 0)`, `data.table{ x = { N } }:save("t.csv")`},
		"handout": {`sim.check("n", require("answer"), require("handout").n, 0)`, `return N * require("handout").n / 2`},
		"helper":  {`require("handout").same(require("answer"), 2)`, `return N`},
		"seeded":  {`local f = require("answer") math.randomseed(4) local x = f() math.randomseed(4) sim.check("n", x, 2 * math.random(), 0)`, `return function() return N * math.random() end`},
		"compiled": {`local f = require("answer") for i = 1, 3000 do sim.check("n", f(i) + 0 * math.random(), 2 * i, 0, { points = math.floor(i / 3000) }) end`,
			`return function(i) sim.check("n", true) return N * i end`},
		"own exit":  {`os.exit(sim.check("n", require("answer"), 2, 0))`, `return N`},
		"own check": {`sim.check("n", require("answer"), 2, 0)`, `sim.check("mine", false) return N`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			with := func(n string) string { return strings.ReplaceAll(c.answer, "N", n) }
			room := newClassroom(t, `sim.param("k", 1) `+c.check, with("2"), texts{"right": with("2"), "wrong": with("3")})
			room.write(texts{
				"handout.lua": `return { n = 8, same = function(got, want) sim.check("n", got, want, 0) end }`,
				"t.csv":       "x\n2\n", // left by a run at home
			})
			room.mark("--set", "k=7")
			room.wantRows(texts{"right": "passed 1", "wrong": "failed 0"})
		})
	}
}

func TestMarkNamesAnswersThatMissedASetting(t *testing.T) {
	t.Parallel()
	check := `local c, m = sim.param("c", 2), sim.param("m", 3) sim.check("product", require("answer")(c), c * m, 0)`
	answers := texts{
		"renamed": `return function(c) return c * sim.param("mass", 3) end`,
		"unhurt":  `sim.param("c", 2) return function(c) return c * sim.param("m", 3) end`,
		"wrong":   `return function(c) return c + sim.param("m", 3) + sim.param("dt", 1) end`,
		"by rote": `return function(c) return c * 3 end`,
	}
	// There are more of these than any other list of the summary would show.
	for _, name := range strings.Split("abcdefghijk", "") {
		answers[name] = `return function() return sim.param("c", 2) * sim.param("m", 3) end`
	}
	room := newClassroom(t, check, `return function(c) return c * sim.param("m", 3) end`, answers)
	room.wantText(room.mark("--set", "c=5", "--set", "m=7"), "did not get:\n  --set c: a, b, c, d, e, f, g, h, i, j, k\n  --set m: renamed\nAn answer")
	room.wantRows(texts{"a": "failed 0", "renamed": "failed 0", "unhurt": "passed 1", "wrong": "failed 0", "by rote": "failed 0"})
	room.wantText(room.feedback("a"), "another value of <code>c</code>")

	room.write(texts{"solution/answer.lua": answers["a"]})
	room.mark("--set", "c=5", "--set", "m=7")
	room.wantRows(texts{"a": "passed 1"})
}

func TestMarkCountsOnlyTheSolutionsChecks(t *testing.T) {
	t.Parallel()
	check := `for _, c in ipairs(require("answer")) do sim.check(c[1], c[2], { points = c[3] }) end`
	room := newClassroom(t, check, `return { { "a", true, 0.1 }, { "a", true, 0.2 }, { "total", true, 1 } }`, texts{
		"again": `return { { "a", true, 1 }, { "a", false, 1 }, { "a", true, 1 }, { "total", true, 0.5 }, { "total", true, 1 } }`,
		"other": `return { { "a", true, 1 }, { "a", true, 1 }, { "b", true, 100 } }`,
	})
	room.wantText(room.mark(), `other: The check "b" did not count`)
	room.wantRows(texts{"name": "status total a total (check)", "again": "failed 0.6 0.1 0.5", "other": "incomplete 0.3 0.3 0"})
}

func TestMarkFindsOddAnswers(t *testing.T) {
	t.Parallel()
	names := []string{"Zoë Ñ, jr", "=1+1", "+a", "-b", "@c", "007", "a;=b", "[x]", "3-4", "MAR-1", "true"}
	room := newClassroom(t, squareCheck, squareSolution, nil)
	for _, name := range names {
		room.write(texts{"in/" + name + "/answer.lua": squareSolution})
	}
	room.write(texts{
		"answer.lua":           squareSolution, // must not stand in for one that is missing
		"in/case/Answer.LUA":   `return require("Parts.square")`,
		"in/down/h/answer.lua": squareSolution, "in/down/__MACOSX/answer.lua": "", "in/case/parts/square.lua": squareSolution,
		"in/two/a/answer.lua": squareSolution, "in/two/b/answer.lua": squareSolution,
		"in/other/answer.txt": squareSolution, "in/archive.zip": "",
		"in/ada/answer.lua": squareSolution, "late/ada/answer.lua": "return math.abs",
	})
	room.mark("late/ada", "./in/down/")
	room.wantRows(texts{
		"Zoë Ñ, jr": "passed", "'=1+1": "passed", "'+a": "passed", "'-b": "passed", "'@c": "passed", "'007": "passed", "a;=b": "passed", "[x]": "passed",
		"'3-4": "passed", "'MAR-1": "passed", "'true": "passed",
		"case": "passed", "down": "passed", "two": "missing", "other": "missing", "archive.zip": "missing", "in/ada": "passed", "late/ada": "failed",
	})
	if got, want := len(room.rows())-1, len(names)+7; got != want {
		t.Errorf("got %d rows, want %d", got, want)
	}
	room.wantText(room.read("out/marks.csv"), `"a;=b"`)
	for _, name := range names {
		room.wantText(room.feedback(name), "<h1>"+name+"</h1>")
	}
	room.wantText(room.feedback("late - ada"), "0 out of 1")
	room.wantText(room.feedback("down"), "The answer was found in h.")
}

func TestMarkSaysWhyAFileOfASetWasNotMarked(t *testing.T) {
	t.Parallel()
	room := newClassroom(t, `require("part-1") `+squareCheck, squareSolution, texts{"late": squareSolution})
	room.write(texts{
		"solution/part-1.lua": "", "in/twice/part-1.lua": "", "in/twice/answer.lua": "return math.abs", "in/twice/Answer (1).lua": squareSolution,
		"in/firefox/answer(2).lua": squareSolution, "in/safari/answer-2.lua": squareSolution, "in/safari/notes (1).lua": "",
		"in/firefox/part-1.lua": "", "in/safari/part-1-2.lua": "", "in/zip/a/answer (1).lua": squareSolution, "in/zip/a/part-1 (1).lua": "",
		"in/two/answer (1).lua": squareSolution, "in/two/answer (2).lua": squareSolution,
	})
	room.wantText(room.mark(), "download:\n  twice: Answer (1).lua\n  two: answer (1).lua, answer (2).lua\nIf one", "put its checks in xpcall")
	room.wantRows(texts{"late": "error", "twice": "failed", "firefox": "passed", "safari": "passed", "zip": "passed", "two": "missing"})
	room.wantText(room.feedback("firefox"), "answer(2).lua was marked as answer.lua.")
	room.wantText(room.feedback("late"), "The folder has no part-1.lua.")
}

func TestMarkRefusesWhatWouldGiveWrongMarks(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct {
		files texts
		flags []string
	}{
		"fails its own check:\nFAIL  square: got 3, want 9": {files: texts{"solution/answer.lua": "return math.abs"}},
		"answer.lua:1: boom": {files: texts{"solution/answer.lua": "error('boom')"}},
		"makes no sim.check": {files: texts{"check.lua": "require('answer')"}},
		"reads no file from": {files: texts{"check.lua": "sim.check('a', dofile('solution/answer.lua')(3), 9, 0)"}},
		"both define the global n": {files: texts{
			"check.lua": "dofile('theory.lua') local want = n dofile('answer.lua') sim.check('n', n, want, 0)", "theory.lua": "n = 1", "solution/answer.lua": "n = 1",
		}},
		"the same want.lua is beside": {files: texts{
			"check.lua": "sim.check('n', require('answer')(3), require('want'), 0)", "want.lua": "return 9", "solution/want.lua": "return 9",
		}},
		"--set k had no effect":        {flags: []string{"--set", "k=1"}},
		"is not a folder":              {flags: []string{"--solution", "nowhere"}},
		"--out in/ada/m is inside":     {flags: []string{"--out", "in/ada/m"}},
		"is inside in, whose":          {flags: []string{"in"}},
		"the check is inside .":        {flags: []string{"."}},
		"which marking replaces":       {flags: []string{"out/files/bo"}, files: texts{"out/files/bo/answer.lua": ""}},
		"mark always uses the sandbox": {flags: []string{"--sandbox=false"}},
	} {
		room := newClassroom(t, squareCheck, squareSolution, texts{"ada": squareSolution})
		room.write(texts{"out/marks.csv": "edited"})
		room.write(c.files)
		output, err := room.command(c.flags...).CombinedOutput()
		room.wantText(filepath.ToSlash(string(output)), want)
		if err == nil || room.read("out/marks.csv") != "edited" {
			t.Errorf("%s: it was not refused, or the marks were changed", want)
		}
	}
}

func TestMarkAgainLosesNothing(t *testing.T) {
	t.Parallel()
	room := newClassroom(t, squareCheck, squareSolution, texts{"ada": squareSolution, "bo": squareSolution})
	room.mark()
	room.write(texts{"out/marks.csv": "edited", "out/feedback/ada.html": "remarks", "out/notes.txt": "mine"})
	room.must(os.RemoveAll(room.path("in/bo")))
	room.wantText(room.mark(), filepath.Join("out", "earlier", "1"))
	room.mark()
	room.wantRows(texts{"ada": "passed"})
	if got := room.read("out/earlier/1/marks.csv") + room.read("out/earlier/1/feedback/ada.html") + room.read("out/notes.txt"); got != "editedremarksmine" {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(room.path("out/feedback/bo.html")); err == nil {
		t.Error("old feedback passes for new")
	}
}

func BenchmarkMark200(b *testing.B) {
	answers := texts{}
	for i := range 200 {
		answers[fmt.Sprint("student", i)] = fmt.Sprintf(`return function(v, c) return -%d * c * v:len() * v end`, 1+i%2)
	}
	room := newClassroom(b, dragCheck, dragSolution, answers)
	var processorTime time.Duration
	for b.Loop() {
		command := room.command()
		summary, err := command.Output()
		room.must(err)
		room.wantText(string(summary), "100 passed", "100 failed")
		processorTime += command.ProcessState.UserTime() + command.ProcessState.SystemTime() // On Unix, with its children's.
	}
	b.ReportMetric(processorTime.Seconds()/float64(b.N), "cpu-s/op")
}

func TestMarkNamesAnswersWhoseNaNTheCheckSkipped(t *testing.T) {
	const check = `local errors = math.abs(data.array(require("answer")) - data.array{ 1, 2, 3 })
sim.check("close", errors:max(), 0, 0.1)`
	const withNaN = "return { 1, 0 / 0, 0 / 0 }"
	answers := texts{"ada": withNaN, "bo": "data.array{ 1, 0 / 0 }:max() return { 1, 2, 3 }", "cy": "return { 5, 0 / 0, 3 }"}
	room := newClassroom(t, check, "return { 1, 2, 3 }", answers)
	room.wantText(room.mark(), "skipped a NaN:\n  ada: check.lua:2: Array:max skipped 2 of 3 values that are missing (NaN)\nGive sim.check")

	room.write(texts{"solution/answer.lua": withNaN})
	if summary := room.mark(); strings.Contains(summary, "NaN") {
		t.Errorf("the solution has gaps too, yet the summary is:\n%s", summary)
	}
}
