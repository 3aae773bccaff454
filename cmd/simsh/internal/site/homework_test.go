package site_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"

	"github.com/simsh/simsh/cmd/simsh/internal/site"
)

// blank is the line of a problem that the student replaces.
const blank = "-- your formula here"

var problems = map[string]struct{ source, formula string }{
	"bungee": {formula: "return k * math.max(length - rest, 0)", source: `-- Problem 1: a bungee cord pulls only when it is stretched.
function tension(length, k, rest)
  ` + blank + `
end

local world = sim.world{ gravity = vec(0, -9.8), dt = 0.001 }
local jumper = world:body{ mass = 70, radius = 0.5, trail = true }
world:force(function(b) return vec(0, tension(-b.y, 100, 20) or 0) end)
local log = world:record{ y = function() return jumper.y end }
world:run(5)
log:plot():save("jump.png")
sim.check("lowest point", log.y:min(), -44.79, "1%", { hint = "A slack cord does not push." })
`},
	"charging": {formula: "return (V - q / C) / R", source: `-- Problem 2: a capacitor charges through a resistor.
function current(q, V, R, C)
  ` + blank + `
end

local circuit = sim.ode{ state = { q = 0 }, rate = function(t, s) return { q = current(s.q, 9, 1000, 1e-3) } end }
circuit:run(1)
sim.check("charge after RC", circuit.state.q, 9e-3 * (1 - math.exp(-1)), "0.1%")
`},
}

const homeworkCheck = `xpcall(function()
  dofile("charging.lua")
  sim.check("current", current(2e-3, 5, 200, 1e-3), 0.015, "0.1%", { points = 2 })
end, print)
xpcall(function()
  dofile("bungee.lua")
  sim.check("slack", tension(5, 80, 12), 0, 1e-9)
  sim.check("stretched", tension(15, 80, 12), 240, "0.1%")
end, print)
`

func TestHomeworkIsPublishedSolvedInABrowserAndMarked(t *testing.T) {
	builtAssets(t)
	folder := t.TempDir()
	simsh := filepath.Join(t.TempDir(), "simsh")
	succeed(t, exec.Command("go", "build", "-o", simsh, "github.com/simsh/simsh/cmd/simsh"))

	files := map[string]string{"check.lua": homeworkCheck}
	var lessons []site.Lesson
	for name, problem := range problems {
		files["solution/"+name+".lua"] = strings.Replace(problem.source, blank, problem.formula, 1)
		published, err := site.Load(t.Context(), filepath.Join(folder, name+".lua"), []byte(problem.source), func(string) {})
		must(t, err)
		lessons = append(lessons, published)
	}

	s := visit(t, Chromium(t), newHost(t, lessons...).address)
	// open chooses a lesson on the first page, and waits for the end of its run.
	open := func(name string) {
		s.Click("#brand")
		s.Click(`.card[href$="` + name + `"]`)
		s.see("tabs", name)
		s.finish()
	}
	handIn := func(name string) string { return string(s.Download("#download", name+".lua")) }
	solve := func(name, formula, verdict string) string {
		s.run(strings.Replace(problems[name].source, blank, formula, 1))
		s.Until(`($("#skip").hidden || $("#skip").click(), text("log").includes("` + verdict + `"))`)
		return handIn(name)
	}

	open("bungee")
	s.see("log", "A slack cord does not push.")
	pushing := solve("bungee", "return k * (length - rest)", "FAIL  lowest point: got -53")
	bungee := solve("bungee", problems["bungee"].formula, "pass  lowest point")
	open("charging")
	s.see("failure", `what rate returns is missing "q"`)
	untouched := handIn("charging")
	charging := solve("charging", problems["charging"].formula, "pass  charge after RC")

	maps.Copy(files, map[string]string{
		"in/ada/bungee.lua": bungee, "in/ada/charging.lua": charging,
		"in/bo/bungee.lua": bungee, "in/bo/charging.lua": untouched,
		"in/cy/bungee.lua": pushing, "in/cy/bungee (1).lua": bungee,
	})
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	mark := exec.Command(simsh, "mark", "check.lua", "in/ada", "in/bo", "in/cy", "--solution", "solution", "--out", "marked")
	mark.Dir = folder
	results := map[string]string{"summary": succeed(t, mark)}
	for _, name := range []string{"marks.csv", "feedback/ada.html", "feedback/bo.html"} {
		content, err := os.ReadFile(filepath.Join(folder, "marked", name))
		must(t, err)
		results[name] = string(content)
	}
	for _, want := range []struct{ in, text string }{
		{"marks.csv", "name,status,total,current,slack,stretched\nada,passed,4,2,1,1\nbo,incomplete,2,0,1,1\ncy,failed,1,0,0,1\n"},
		{"summary", "cy: The folder has no charging.lua."},
		{"summary", "cy: bungee (1).lua"},
		{"feedback/ada.html", `alt="jump.png"`},
		{"feedback/bo.html", `href="#output"`},
		{"feedback/bo.html", "charging.lua:6: what rate returns is missing"},
	} {
		if !strings.Contains(results[want.in], want.text) {
			t.Errorf("%s lacks %q:\n%.3000s", want.in, want.text, results[want.in])
		}
	}
}

func succeed(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}
