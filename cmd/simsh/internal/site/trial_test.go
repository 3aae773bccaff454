package site

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// load runs course/week.lua from the folder above it, among files that it may or may not read.
func load(t *testing.T, source string) (lesson Lesson, warnings string, err error) {
	t.Helper()
	t.Chdir(t.TempDir())
	table := []byte("x,y\n1,2\n")
	files := Site{
		"course/week.lua": []byte(source), "course/solution.lua": nil, "course/marks.csv": table,
		"course/a.csv": table, "course/b.csv": table, "course/data/c.csv": table, "shared/d.csv": table, "here.csv": table,
		"course/tools.lua": []byte("-- \xb5m\nreturn { later = function() return require 'lib.deep' end }"), "course/lib/deep.lua": nil,
	}
	must(t, files.writeFiles("."))
	lesson, err = Load(t.Context(), filepath.Join("course", "week.lua"), []byte(source), func(text string) { warnings += text })
	if left := filesIn(t, "."); len(left) != len(files) {
		t.Errorf("the trial left files behind: %q", left)
	}
	return lesson, warnings, err
}

func TestALessonTakesWhatItReadsAndNothingElse(t *testing.T) {
	for source, want := range map[string]string{
		`print("see solution.lua") -- require "solution"`:                "",
		"--[[\ndata.load('marks.csv')\n]] print('require \"solution\"')": "",
		`data.load("a" .. ".csv"); io.open("data/c.csv"):close()`:        "a.csv data/c.csv",
		`require "tools"`: "lib/deep.lua tools.lua",
		`data.load("../shared/d.csv"); data.load("here.csv")`:                                                            "../shared/d.csv here.csv",
		`sim.button("Load", function() data.load("b.csv") end)`:                                                          "b.csv",
		`data.load(sim.param("run", "a", { choices = { "a", "b" } }) .. ".csv")`:                                         "a.csv b.csv",
		`data.load("a.csv"):save("marks.csv"); data.load("marks.csv")`:                                                   "a.csv",
		`local file = io.open("marks.csv", "w"); file:write("x\n"); file:close()`:                                        "",
		`sim.button("Go", function() data.table{}:save("marks.csv"); data.load("marks.csv") end)`:                        "",
		`sim.button("Go", function() io.lines("a.csv"); io.open("b.csv", "rb"); io.open("marks.csv", "a") end)`:          "a.csv b.csv",
		`local run = sim.param("run", "-", { choices = { "-", "b" } }); if run ~= "-" then data.load(run .. ".csv") end`: "b.csv",
		`pcall(require, "missing"); os.exit(0)`:                                                                          "",
	} {
		t.Run(source, func(t *testing.T) {
			lesson, warnings, err := load(t, source)
			must(t, err)
			var names []string
			for _, file := range lesson.Files[1:] {
				names = append(names, file.Name)
				if file.IsLua != strings.HasSuffix(file.Name, ".lua") || file.Name == "tools.lua" && !bytes.Contains(file.Content, []byte("µm")) {
					t.Errorf("got %+v", file)
				}
			}
			slices.Sort(names)
			if got := strings.Join(names, " "); got != want || warnings != "" {
				t.Errorf("got %q and the warnings %q; want %q", got, warnings, want)
			}
		})
	}
}

func TestALessonToBeCompletedKeepsItsFiles(t *testing.T) {
	lesson, warnings, err := load(t, "-- Fill it in.\nlocal g = ???\ndata.load('a.csv')\nlocal other = 'b.csv'")
	must(t, err)
	if len(lesson.Files) != 2 || lesson.Summary != "Fill it in." || !strings.Contains(warnings, "week.lua:2") || !strings.Contains(warnings, "names b.csv") {
		t.Errorf("got %+v and %q", lesson, warnings)
	}
}

func TestAnAbsolutePathIsRefused(t *testing.T) {
	elsewhere := t.TempDir()
	must(t, Site{"private.csv": []byte("x\n1\n")}.writeFiles(elsewhere))
	_, _, err := load(t, fmt.Sprintf("data.load(%q)", filepath.Join(elsewhere, "private.csv")))
	if err == nil || !strings.Contains(err.Error(), "put the file beside the script") {
		t.Errorf("got %v", err)
	}
}

func TestALessonsPictureIsItsFigureOrItsModel(t *testing.T) {
	for source, has := range map[string]bool{
		`plot.curve(math.sin, 0, 1):show()`:                      true,
		`plot.curve(math.sin, 0, 1):save("sine.png")`:            true,
		`local w = sim.world{}; w:body{}; w:view(); w:run(3600)`: true,
		`print(1)`: false,
		`sim.ode{ state = { q = 0 }, rate = function() end }:run(1)`: false,
	} {
		t.Run(source, func(t *testing.T) {
			lesson, _, err := load(t, source)
			must(t, err)
			if _, err := jpeg.DecodeConfig(bytes.NewReader(lesson.Picture)); (err == nil) != has {
				t.Errorf("got %v", err)
			}
		})
	}
}
