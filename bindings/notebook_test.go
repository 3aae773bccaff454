package bindings

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/internal/testsize"
)

type notebookBench struct {
	*bench
	shown []Output
}

func newNotebook(t *testing.T) *notebookBench {
	n := &notebookBench{bench: newBench(t)}
	n.options.Notebook = func(shown Output) { n.shown = append(n.shown, shown) }
	return n
}

// cell returns the replays that a cell shows.
func (n *notebookBench) cell(code string) (replays []inlineReplay) {
	n.t.Helper()
	n.shown = nil
	n.stderr.Reset()
	if _, err := n.RunCell(n.t.Context(), "cell", code); err != nil {
		n.t.Fatalf("%s: %v", code, err)
	}
	for _, shown := range n.shown {
		replays = append(replays, n.readReplay(shown))
	}
	return replays
}

type inlineReplay struct {
	Output
	rate   float64
	frames []replayedFrame
}

type replayedFrame struct {
	Time   float64
	Charts []any
	World  struct{ Geometries map[string]any }
	Path   struct{ X struct{ Length int } }
}

// String gives the number of pictures, the times of the first and the last, and the seconds that they play for.
func (r inlineReplay) String() string {
	last := len(r.frames) - 1
	return fmt.Sprintf("%d from %.4g to %.4g in %.3g s", len(r.frames), r.frames[0].Time, r.frames[last].Time, float64(last)/r.rate)
}

var packedFrames = regexp.MustCompile(`data-rate="(.*?)">([^<]*)</script>`)

func (n *notebookBench) readReplay(shown Output) inlineReplay {
	must := func(err error) {
		if err != nil {
			n.t.Fatal(err)
		}
	}
	page := html.UnescapeString(shown.HTML)
	found := packedFrames.FindStringSubmatch(page[max(strings.LastIndex(page, `<script id="frames"`), 0):])
	if found == nil {
		n.t.Fatalf("%.100q is no replay", shown.HTML)
	}
	rate, err := strconv.ParseFloat(found[1], 64)
	must(err)
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(found[2])))
	must(err)
	data, err := io.ReadAll(unpacked)
	must(err)
	replay := inlineReplay{Output: shown, rate: rate}
	for len(data) > 0 {
		header, arrays := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
		var frame replayedFrame
		must(json.Unmarshal(data[8:8+header], &frame))
		replay.frames = append(replay.frames, frame)
		data = data[8+header+arrays:]
	}
	return replay
}

func TestEveryKindOfModelReplaysInANotebookUnchanged(t *testing.T) {
	for _, kind := range namesIn(t, "kinds") {
		n := newNotebook(t)
		n.cell(`kinds = dofile("lib/kinds.lua")`)
		replays := n.cell(fmt.Sprintf(`
			local seen, unseen = kinds.%s(), kinds.%[1]s()
			seen.m:view{ size = { 200, 150 } }
			seen.m:step(12) unseen.m:step(12)
			assert(seen.read() == unseen.read())`, kind))
		if len(replays) != 1 || len(replays[0].frames) != 13 || !bytes.HasPrefix(replays[0].PNG, []byte("\x89PNG")) || n.stderr.Len() > 0 {
			t.Errorf("%s: got %v and %q", kind, replays, &n.stderr)
		}
	}
}

func TestWhichReplaysACellShows(t *testing.T) {
	n := newNotebook(t)
	n.cell(`w = sim.world{} b = w:body{ vel = vec(1, 0) } w:record{ x = function() return b.x end } small = { 200, 150 }`)
	for _, step := range []struct{ code, want string }{
		{`w:run(1)`, "[]"},
		{`w:view{ size = small }`, "[1 from 1 to 1 in 0 s]"},
		{`print(w.t)`, "[]"},
		{`for i = 1, 100 do w:step() end`, "[26 from 1 to 2 in 1 s]"},
		{`w:save("w.sim") w:run(1) w:restore("w.sim") w:run(2)`, "[26 from 2 to 3 in 1 s 51 from 2 to 4 in 2 s]"},
		{`w:reset() w:play()`, "[251 from 0 to 10 in 10 s]"},
		{`play`, "[251 from 10 to 20 in 10 s]"},
		{`w:pause() w:run(1) w:reset()`, "[]"},
		{`w:animate("a.gif", { duration = 1, fps = 2, size = small })`, "[3 from 0 to 1 in 1 s]"},
		{`w:animate("a.html", { duration = 1, fps = 2, speed = 0.5, figure = function() return plot.figure{ size = small } end })`, "[5 from 1 to 2 in 2 s]"},
		{`w:reset() w:view() w:run(390)`, "[976 from 0 to 390 in 39 s]"},
		{`w:reset() for i = 1, 128 do w:run(1) end`, "[801 from 0 to 128 in 32 s]"},
	} {
		if got := fmt.Sprint(n.cell(step.code)); got != step.want {
			t.Errorf("%s: got %s, want %s", step.code, got, step.want)
		}
	}
	replays := n.cell(`for i = 1, 20 do w:reset() w:run(0.1) end`)
	if len(replays) != maxViewed || strings.Count(n.stderr.String(), "no more than 8 replays") != 1 {
		t.Errorf("got %v and %q", replays, &n.stderr)
	}
}

func TestAFailedRunShowsItsReplay(t *testing.T) {
	n := newNotebook(t)
	_, err := n.RunCell(t.Context(), "cell", `local w = sim.world{} w:body{} w:at(2, function() error("boom") end) w:view() w:run(5)`)
	if err == nil || len(n.shown) != 1 || n.shown[0].PNG == nil || n.readReplay(n.shown[0]).String() != "51 from 0 to 2 in 2 s" {
		t.Errorf("got %v and %d outputs", err, len(n.shown))
	}
}

func TestALargeReplayIsThinnedEvenly(t *testing.T) {
	testsize.SkipUnlessFull(t)
	n := newNotebook(t)
	replay := n.cell(`
		local w = sim.world{ dims = 2, dt = 0.04 }
		for i = 1, 1500 do w:body{ pos = vec(math.random(), math.random()), vel = sim.random.direction(2) } end
		w:at(0.1, function() w:body{ pos = vec(90, 90), polygon = { vec(0, 0), vec(1, 0), vec(0, 1) } } end)
		w:view() w:run(12)`)[0]
	if len(replay.HTML) > picture.MaxClipBytes*101/100 || !strings.Contains(n.stderr.String(), "one picture in 2") {
		t.Fatalf("got %d bytes and %q", len(replay.HTML), &n.stderr)
	}
	for i, frame := range replay.frames {
		if math.Abs(frame.Time-float64(i)/replay.rate) > 1e-9 {
			t.Fatalf("picture %d, at %g a second, is of t = %g", i, replay.rate, frame.Time)
		}
	}
	if len(replay.frames[2].World.Geometries) != 1 {
		t.Error("the polygon, whose first picture was left out, is missing from its second")
	}
}

func TestASpedUpReplayKeepsAnEquationsPath(t *testing.T) {
	replay := newNotebook(t).cell(`
		local m = sim.ode{ state = { 1, 0 }, rate = function(_, s) return { s[2], -s[1] } end }
		m:view() for i = 1, 50 do m:run(1) end`)[0]
	points := 0
	for _, frame := range replay.frames {
		points += frame.Path.X.Length
	}
	if len(replay.frames) != 626 || points < 5000 || len(replay.frames[625].Charts) != 2 {
		t.Errorf("got %v, with %d of 5000 points", replay, points)
	}
}

func TestACellCanBeEditedAndRunAgain(t *testing.T) {
	n := newNotebook(t)
	for _, speed := range []int{10, 20} {
		n.cell(fmt.Sprintf(`assert(sim.param("speed", %d) == %[1]d) x = math.sin(45)`, speed))
		if !strings.Contains(n.stderr.String(), "angles are in radians") {
			t.Errorf("got %q", &n.stderr)
		}
	}
}

func TestACellWarnsThatAFunctionKeepsAnOldLocal(t *testing.T) {
	for _, user := range []string{`local function weight(m) return m * g end`, `w = sim.world{} w:force(function() return vec(0, -g) end)`} {
		n := newNotebook(t)
		n.cell(`local g = 9.8`)
		n.cell(user)
		n.cell(`local g = 1.6`)
		if !strings.Contains(n.stderr.String(), "earlier g") {
			t.Errorf("%s: got %q", user, &n.stderr)
		}
		n.cell(user)
		if n.cell(`local g = 1.6`); n.stderr.Len() > 0 {
			t.Errorf("%s: got %q for the same value", user, &n.stderr)
		}
	}
}
