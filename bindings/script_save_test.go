package bindings

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings/internal/xslices"
)

func (b *bench) writeOutput(name string, content []byte) {
	if err := os.WriteFile(filepath.Join(b.out, name), content, 0o600); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) wantOutputs(want string) {
	b.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(b.out, "*"))
	if got := xslices.Map(paths, filepath.Base); !slices.Equal(got, strings.Fields(want)) {
		b.t.Errorf("the files are %v, want %s", got, want)
	}
}

func TestEverySaveKeepsALoadedFileUnlessToldToOverwrite(t *testing.T) {
	const measured = "t,y\n0,1\n1,2\n"
	for name, call := range map[string]string{
		"a.csv":  `data.table{ a = { 1 } }:save("a.csv", { OPTION })`,
		"a.svg":  `plot.line({ 1, 2 }):save("a.svg", { OPTION })`,
		"a.rle":  `sim.grid{}:export("a.rle", { OPTION })`,
		"a":      `sim.world{}:save("a", { OPTION })`,
		"a.gif":  `sim.world{}:animate("a.gif", { duration = 0.04, OPTION })`,
		"a.html": `sim.world{}:animate("a.html", { duration = 0.04, OPTION })`,
		"a2.png": `sim.world{}:animate("a%d.png", { duration = 0.04, OPTION })`,
	} {
		b := newBench(t)
		b.writeOutput(name, []byte(measured))
		b.mustRun(`data.load("` + name + `")`)
		for _, option := range []string{"", "overwrite = true"} {
			err := b.run(strings.Replace(call, "OPTION", option, 1))
			kept := string(readFile(t, filepath.Join(b.out, name))) == measured
			if refused := err != nil && strings.Contains(err.Error(), "overwrite = true"); refused != kept || kept != (option == "") {
				t.Errorf("%s with %q gave %v, and kept the file: %t", call, option, err, kept)
			}
		}
	}
}

const filmFunction = `function film(name, frames, clock)
	return sim.world{}:animate(name, { duration = (frames - 1) / 10, fps = 10, size = { 200, 150 }, clock = clock })
end `

func TestAShorterAnimationRemovesOnlyTheOlderFrames(t *testing.T) {
	b := newBench(t)
	b.mustRun(filmFunction + `film("a.png", 6) film("a%d0.png", 3) film("a_b.png", 2) os.remove("a_0004.png")
		sim.world{}:draw{ size = { 200, 150 } }:save("a_0007.png")`)
	frame := readFile(t, filepath.Join(b.out, "a_0001.png"))
	if _, err := png.Decode(bytes.NewReader(frame)); err != nil {
		t.Fatal(err)
	}
	b.writeOutput("a_2024.png", frame)
	b.writeOutput("a_00001.png", frame) // of an animation so long as to need five digits
	b.mustRun(`film("a.png", 2) film("a%d0.png", 2)`)
	b.wantOutputs("a10.png a20.png a_0001.png a_0002.png a_0007.png a_2024.png a_b_0001.png a_b_0002.png")
	if b.stderr.Len() > 0 {
		t.Error(b.stderr.String())
	}
	b.mustRun(`film("a.png", 6)`)
	if !strings.Contains(b.stderr.String(), "a_0007.png is not part of this animation") {
		t.Errorf("the log is %q", b.stderr.String())
	}
}

func TestAFailedAnimationKeepsEveryOlderFrame(t *testing.T) {
	b := newBench(t)
	b.mustRun(filmFunction + `film("a.png", 4)`)
	first := readFile(t, filepath.Join(b.out, "a_0001.png"))
	if err := os.Chmod(filepath.Join(b.out, "a_0003.png"), 0o400); err != nil {
		t.Fatal(err)
	}
	if b.run(`film("a.png", 3, false)`) == nil || !bytes.Equal(first, readFile(t, filepath.Join(b.out, "a_0001.png"))) {
		t.Error("a frame was replaced")
	}
	b.wantOutputs("a_0001.png a_0002.png a_0003.png a_0004.png")
}

func TestRestoreLooksFirstWhereSaveWrites(t *testing.T) {
	teacher, earlier := newBench(t), newBench(t)
	teacher.mustRun(`local w = sim.world{} w:run(1) w:save("run")`)
	options := earlier.options
	options.ScriptDir = teacher.out
	for _, want := range []string{"1", "2"} {
		b := &bench{t: t, Workbench: New(options)}
		b.mustRun(`local w = sim.world{} assert(io.open("run")):close() w:restore("run") assert(w.t == ` + want + `) w:run(1) w:save("run")`)
	}
	if strings.Count(earlier.stderr.String(), "restored from") != 1 {
		t.Errorf("the log is %q", earlier.stderr.String())
	}
}
