package bindings

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/testsize"
)

// sceneBench has the models of testdata/lib/scenes.lua.
func sceneBench(t testing.TB) *bench {
	b := newBench(t)
	b.provideExpect()
	b.mustRun(`
		expect, scenes = require("expect"), dofile("lib/scenes.lua")
		function same(what, got, want)
			for i = 1, math.max(#got, #want) do
				if got[i] ~= want[i] then error(("%s has\n%s, want\n%s"):format(what, tostring(got[i]), tostring(want[i]))) end
			end
		end`)
	return b
}

func sceneNames(t testing.TB) []string {
	b := sceneBench(t)
	b.mustRun(`names = table.concat(scenes.names, " ")`)
	return strings.Fields(glua.LVAsString(b.host.Lookup("names")))
}

func TestARestoredRunGoesOnBitForBit(t *testing.T) {
	for _, name := range sceneNames(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seeds := 12
			if name == "crowd" {
				seeds = 3
			}
			sceneBench(t).mustRun(fmt.Sprintf("local name, seeds = %q, %d", name, testsize.Cases(seeds)) + `
				for seed = 1, seeds do
					local function check(what, m, log, want) same(what .. " of seed " .. seed, scenes.state(m, log), want) end
					local plain, plain_log = scenes.make(name, seed)
					local saver, saver_log = scenes.make(name, seed)
					local heir, heir_log = scenes.make(name, seed)
					local first = (math.random(0, 40) + (plain.dt == 1 and 0 or math.random(0, 1) / 3)) * plain.dt
					plain:run(first)
					local middle = scenes.state(plain, plain_log)
					plain:step(25)
					local last = scenes.state(plain, plain_log)

					saver:run(first)
					saver:save("middle")
					saver:step(25)
					check("the run that was saved", saver, saver_log, last)

					heir:restore("middle")
					check("the restored state", heir, heir_log, middle)
					heir:step(25)
					check("the restored run", heir, heir_log, last)

					saver:restore("middle")
					saver:step(10)
					saver:save("later")
					heir:restore("later")
					heir:step(15)
					check("the run restored twice", heir, heir_log, last)

					heir:reset()
					heir:run(first)
					check("the run after a reset", heir, heir_log, middle)
				end`)
		})
	}
}

// version1 gives the files that the first release wrote, by scene. They are never written again.
func version1(t testing.TB) map[string][]byte {
	paths, err := filepath.Glob("testdata/checkpoints/*.v1")
	if err != nil || len(paths) == 0 {
		t.Fatal("no files:", err)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		files[strings.TrimSuffix(filepath.Base(path), ".v1")] = readFile(t, path)
	}
	return files
}

func readFile(t testing.TB, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func stateIn(file []byte) []byte {
	_, state, _ := bytes.Cut(file, []byte("\n"))
	return state
}

func TestVersion1FilesOpenAndLoseNothing(t *testing.T) {
	for name, old := range version1(t) {
		t.Run(name, func(t *testing.T) {
			b := sceneBench(t)
			b.mustRun(fmt.Sprintf(`local m = scenes.make(%q, 1) m:restore("checkpoints/%s.v1") m:save("again") m:step(5)`, name, name))
			var before, after any
			if err := errors.Join(json.Unmarshal(stateIn(old), &before), json.Unmarshal(stateIn(readFile(t, filepath.Join(b.out, "again"))), &after)); err != nil {
				t.Fatal(err)
			}
			moveHalvingsToBodies(before)
			wantKept(t, "", before, after)
		})
	}
}

// moveHalvingsToBodies is the one migration: each constrained body has its own count of how far its steps are split.
func moveHalvingsToBodies(state any) {
	system, _ := state.(map[string]any)["system"].(map[string]any)
	for _, name := range []string{"halvings", "calm_steps"} {
		count, has := system[name]
		if !has {
			continue
		}
		delete(system, name)
		for _, body := range system["bodies"].([]any) {
			if links, _ := body.(map[string]any)["links"].(map[string]any); links["ties"] != nil {
				links[name] = count
			}
		}
	}
}

// wantKept lets a later release add fields.
func wantKept(t *testing.T, path string, before, after any) {
	switch before := before.(type) {
	case map[string]any:
		fields, _ := after.(map[string]any)
		for name, value := range before {
			wantKept(t, path+"."+name, value, fields[name])
		}
	case []any:
		items, _ := after.([]any)
		if len(items) != len(before) {
			t.Fatalf("%s has %d items, want %d", path, len(items), len(before))
		}
		for i, item := range before {
			wantKept(t, fmt.Sprintf("%s[%d]", path, i), item, items[i])
		}
	default:
		if before != after {
			t.Errorf("%s is %v, want %v", path, after, before)
		}
	}
}

func TestARestoreWarnsOfAnotherParameter(t *testing.T) {
	const model = `local k = sim.param("k", 1) local m = sim.map{ state = { x = 1 }, next = function(_, s) return { x = k * s.x } end } `
	saver := newBench(t, Setting{"k", "2"})
	saver.mustRun(model + `m:save("run")`)
	for value, want := range map[string]bool{"2": false, "3": true} {
		b := newBench(t, Setting{"k", value})
		b.mustRun(model + fmt.Sprintf(`m:restore(%q)`, filepath.Join(saver.out, "run")))
		if strings.Contains(b.stderr.String(), "give --set k=2") != want {
			t.Errorf("with k = %s the log is %q", value, b.stderr.String())
		}
	}
}

// FuzzRestore gives each state a true checksum, so that the fields themselves are tried. The edit is to one value,
// since most changes of bytes only break the JSON.
func FuzzRestore(f *testing.F) {
	files := version1(f)
	names := slices.Sorted(maps.Keys(files))
	for scene := range names {
		for i, value := range []string{"0", "1", "-1", "99999999999", "null", "[]", "[{}]", "{}", `""`, `"7ff8000000000001"`, "true", "]"} {
			f.Add(uint(scene), uint(7919*i), value)
		}
	}
	anyField := regexp.MustCompile(`"\w+":`)
	f.Fuzz(func(t *testing.T, scene, place uint, value string) {
		name := names[scene%uint(len(names))]
		state := stateIn(files[name])
		fields := anyField.FindAllIndex(state, -1)
		start := fields[place%uint(len(fields))][1]
		var old json.RawMessage
		if err := json.NewDecoder(bytes.NewReader(state[start:])).Decode(&old); err != nil {
			t.Fatal(err)
		}
		state = slices.Concat(state[:start], []byte(value), state[start+len(old):])

		b := sceneBench(t)
		file := fmt.Appendf(nil, "simsh checkpoint 1 length %d sha256 %x\n%s", len(state), sha256.Sum256(state), state)
		if err := os.WriteFile(filepath.Join(b.out, "edited"), file, 0o600); err != nil {
			t.Fatal(err)
		}
		b.mustRun(fmt.Sprintf(`local m = scenes.make(%q, 1)`, name) + `
			m:step()
			m:save("before")
			local taken, why = pcall(m.restore, m, "edited")
			if taken then m:reset() else expect.contains(why, "cannot restore edited") m:save("after") end
			m:step()`)
		if after, err := os.ReadFile(filepath.Join(b.out, "after")); err == nil && !bytes.Equal(after, readFile(t, filepath.Join(b.out, "before"))) {
			t.Error("a refused file changed the model")
		}
	})
}

func BenchmarkCheckpointOfManyTables(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			script := newBench(b)
			script.mustRun(fmt.Sprintf(`w = sim.world{} w:step() for i = 1, %d do w.data.list = { next = w.data.list, i } end`, count))
			b.ReportAllocs()
			for b.Loop() {
				script.mustRun(`w:save("tables") w:restore("tables")`)
			}
		})
	}
}
