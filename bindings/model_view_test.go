package bindings

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots/web"
)

// fakePage is a page that always wants a frame.
type fakePage struct {
	open     bool
	commands chan web.Command
	guests   []web.Guest
	frames   []*web.Frame
	controls []web.Controls
	files    []string
	// react, if not nil, hears of each update.
	react func()
}

func (page *fakePage) Open(context.Context) error     { page.open = true; return nil }
func (page *fakePage) IsOpen() bool                   { return page.open }
func (page *fakePage) WantsFrames() bool              { return true }
func (page *fakePage) ShowInputs([]web.Input)         {}
func (page *fakePage) ShowFile(name string, _ []byte) { page.files = append(page.files, name) }
func (page *fakePage) Commands() <-chan web.Command   { return page.commands }
func (page *fakePage) Guests() []web.Guest            { return page.guests }

func (page *fakePage) Show(frames []*web.Frame, controls web.Controls) {
	page.frames = append(page.frames, frames...)
	page.controls = append(page.controls, controls)
	if page.react != nil {
		page.react()
	}
}

func newViewedBench(t testing.TB, commands ...web.Command) (*bench, *fakePage) {
	b, page := newBench(t), &fakePage{open: true, commands: make(chan web.Command, 16)}
	b.live.Page = page
	b.live.FollowAll = true
	for _, command := range commands {
		page.commands <- command
	}
	return b, page
}

// execute gives commands as the page does while no script runs.
func (b *bench) execute(commands ...web.Command) {
	b.t.Helper()
	for _, command := range commands {
		if err := b.live.Execute(b.t.Context(), command); err != nil {
			b.t.Fatal(err)
		}
	}
}

// renderer draws the last model made.
func (b *bench) renderer() *picture.Renderer {
	renderer, err := newRenderer(b.Workbench, b.live.Latest, nil)
	if err != nil {
		b.t.Fatal(err)
	}
	return renderer
}

const noisyWorld = `
	world = sim.world{ gravity = vec(0, -9.8), bounds = { min = vec(0, 0), max = vec(4, 3) } }
	for i = 1, 6 do world:body{ pos = vec(0.5 * i, 1 + i / 5), vel = vec(i, 0), radius = 0.2, trail = 1 } end
	world:thrust{ force = 1, toward = function(t) return vec(math.random(), t) end }
	world:on("update", function() world:bodies()[1].vx = math.random() end)
	function report() for _, b in ipairs(world:bodies()) do print(("%.17g %.17g"):format(b.x, b.vy)) end end
`

func TestWatchingPausingAndSteppingNeverChangeARun(t *testing.T) {
	plain := newBench(t)
	plain.mustRun(noisyWorld + "world:run(1) report()")

	viewed, page := newViewedBench(t, web.Command{Verb: web.Speed, Value: 10}, web.Command{Verb: web.Pause})
	var stepped *web.Frame
	page.react = func() {
		// On a slow machine the first frame is shown again before the step is taken.
		switch latest := page.frames[len(page.frames)-1]; {
		case len(page.frames) == 1:
			page.commands <- web.Command{Verb: web.Step}
		case stepped == nil && latest.Time > page.frames[0].Time:
			stepped = latest
			page.commands <- web.Command{Verb: web.Click, Model: 1, ID: 2}
			page.commands <- web.Command{Verb: web.Play}
		}
	}
	viewed.mustRun(noisyWorld + "world:run(1) report()")
	if got, want := viewed.stdout.String(), plain.stdout.String(); got != want {
		t.Errorf("viewed, the run gave\n%s\nand not\n%s", got, want)
	}
	if first := page.frames[0]; page.controls[0].Playing || first.Time != 0.01 || stepped.Time != 0.02 {
		t.Errorf("paused at %g (%+v) and stepped to %g; want 0.01 and 0.02", first.Time, page.controls[0], stepped.Time)
	}
}

func TestPlayingIsTheSameAsRunning(t *testing.T) {
	played := newBench(t)
	played.mustRun(noisyWorld + "world:at(0.1, function() world:stop() end) world:play()")
	requests := make(chan func(), 1)
	for played.live.Playing() {
		go func() { requests <- func() {} }()
		if _, err := played.Idle(t.Context(), requests); err != nil {
			t.Fatal(err)
		}
	}
	played.mustRun("report()")
	plain := newBench(t)
	plain.mustRun(noisyWorld + "world:at(0.1, function() world:stop() end) world:step(100) report()")
	if got, want := played.stdout.String(), plain.stdout.String(); got != want {
		t.Errorf("played, the run gave\n%s\nand not\n%s", got, want)
	}
}

func TestAnErrorPausesPlay(t *testing.T) {
	b := newBench(t)
	b.mustRun(`world = sim.world{} world:at(0.02, function() error("boom") end) world:play()`)
	if _, err := b.Idle(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "boom") || b.live.Playing() {
		t.Errorf("got %v, playing %v", err, b.live.Playing())
	}
}

func TestOnlyTheViewedModelIsFollowed(t *testing.T) {
	b, page := newViewedBench(t)
	b.live.FollowAll = false
	page.open = false
	b.mustRun(`sim.world{}:view{ title = "Seen" } sim.grid{}:step(100000)`)
	if len(page.frames) != 1 || page.frames[0].Title != "Seen" || page.frames[0].World == nil {
		t.Errorf("got %+v", page.frames)
	}
}

func TestDraggingStaysInsideAndThrowingAllowsForTheSpeed(t *testing.T) {
	b, _ := newViewedBench(t)
	b.mustRun(`world = sim.world{ dims = 2, bounds = { min = vec(0, 0), max = vec(4, 3) } }
		ball = world:body{ pos = vec(1, 1), radius = 0.5 } world:view()`)
	b.execute(web.Command{Verb: web.Speed, Value: 0.5}, web.Command{Verb: web.Drag, Model: 1, ID: 1, At: [3]float64{9, 2}},
		web.Command{Verb: web.Throw, Model: 1, ID: 1, To: [3]float64{-1, 0}}, web.Command{Verb: web.Drag, Model: 1, ID: 99})
	b.mustRun(`assert(ball.pos == vec(3.5, 2) and ball.vel == vec(-2, 0), tostring(ball.pos) .. tostring(ball.vel))`)

	b.execute(web.Command{Verb: web.Play}, web.Command{Verb: web.Drag, Model: 1, ID: 1, At: [3]float64{1, 1}})
	for range 50 {
		b.execute(web.Command{Verb: web.Step})
	}
	b.mustRun(`assert((ball.pos - vec(1, 1)):len() < 1e-6, tostring(ball.pos))`)
}

func TestPaintingStopsAtTheEdge(t *testing.T) {
	b, _ := newViewedBench(t)
	b.mustRun(`life = sim.grid{ width = 8, height = 8, edges = "wrap" } life:view()`)
	b.execute(web.Command{Verb: web.Paint, Model: 1, At: [3]float64{5.2, 2.9}, To: [3]float64{11, 3}, Value: 1})
	b.mustRun(`assert(life:count() == 4 and life:get(5, 3) == 1 and life:get(8, 3) == 1, life:count())`)
}

func TestThrustFollowsThePointer(t *testing.T) {
	b, _ := newViewedBench(t)
	b.mustRun(`world = sim.world{} rocket = world:body{} world:thrust{ force = 2, toward = sim.pointer } world:view()
		assert(not sim.pointer.active)`)
	b.execute(web.Command{Verb: web.Point, At: [3]float64{30, 40}, Down: true}, web.Command{Verb: web.Step})
	b.mustRun(`assert(sim.pointer.down and sim.pointer.x == 30 and (rocket.vel - vec(0.012, 0.016)):len() < 1e-12, tostring(rocket.vel))`)
	b.execute(web.Command{Verb: web.Leave})
	b.mustRun(`assert(not sim.pointer.active and sim.pointer.y == 40)`)
}

func TestEveryKindOfModelMakesAFrame(t *testing.T) {
	for want, source := range map[string]string{
		`"view":"xy"`:        `m = sim.world{}`,
		`"view":"3d"`:        `m = sim.world{} m:body{} m:body{ pos = vec(1, 1, 1), fixed = true, mass = 100 }`,
		`"texts":{"0":"ω₀"}`: `m = sim.grid{} m:on("draw", function(c) c:text(vec(1, 1), [[$\omega_0$]]) end)`,
		`"bits":1`:           `m = sim.grid{} m:place("3o!")`,
		`"history":true`:     `m = sim.grid{ width = 9, rule = 30 } m:set(5, 1, 1)`,
		`"width":1000`:       `m = sim.grid{ width = 3000, height = 4 }`,
		`"bits":24`:          `m = sim.grid{ width = 4, height = 4, palette = "rgb" }`,
		`"limits":[0,`:       `m = sim.field{ width = 4, height = 4 } m:add(2, 2, 3)`,
		`"labels":["x","v"]`: `m = sim.ode{ state = { x = 1, v = 0 }, rate = function(_, s) return { x = s.v, v = -s.x } end }`,
	} {
		b, page := newViewedBench(t, web.Command{Verb: web.Skip})
		b.mustRun(source + " m:step()")
		encoded, err := page.frames[0].Encode()
		if err != nil || b.stderr.Len() > 0 || !strings.Contains(string(encoded), want) {
			t.Errorf("%s: got %v, %q and no %s in %.900q", source, err, &b.stderr, want, encoded)
		}
	}
}

func TestRecordedColumnsAreChartedAndSavedFiguresShown(t *testing.T) {
	b, page := newViewedBench(t)
	b.mustRun(`m = sim.ode{ dt = 0.5, state = { x = 0 }, rate = function() return { x = 2 } end }
		m:record{ double = function() return 2 * m.state.x end }
		m:record({ half = function() return m.state.x / 2 end }, { every = 1 })
		m:view() m:draw():save("x.svg")`)
	b.execute(web.Command{Verb: web.Step}, web.Command{Verb: web.Step})
	want := []web.Chart{web.NewChart("double", "t", []float64{0, 0.5, 1}, []float64{0, 2, 4}), web.NewChart("half", "t", []float64{0, 1}, []float64{0, 1})}
	frame, _ := b.renderer().Frame(1)
	if got := frame.Charts; !reflect.DeepEqual(got, want) || !slices.Equal(page.files, []string{"x.svg"}) {
		t.Errorf("got %v and %v", got, page.files)
	}
}

func TestResetShrinksTheViewAgain(t *testing.T) {
	b, _ := newViewedBench(t)
	b.mustRun(`m = sim.world{} m:body{} m:body{ pos = vec(1, 1), vel = vec(1e4, 0) } m:view()`)
	renderer := b.renderer()
	for _, c := range []struct {
		verb web.Verb
		want float64
	}{{web.Step, 101}, {web.Reset, 1}} {
		b.execute(web.Command{Verb: c.verb})
		if frame, err := renderer.Frame(1); err != nil || frame.World.Viewport.Max.X != c.want {
			t.Errorf("after %s: got %+v, %v", c.verb, frame.World.Viewport, err)
		}
	}
}

func TestARowsViewLeavesOutTheHistoryThatIsGone(t *testing.T) {
	b := newBench(t)
	b.mustRun(`m = sim.grid{ width = 9, rule = 30 } m:set(5, 1, 1) m:step()`)
	renderer := b.renderer()
	for range 2 {
		frame, err := renderer.Frame(1)
		if err != nil || frame.Cells.View[1] != frame.Cells.Box[1] {
			t.Fatalf("the view is %v, and the cells are in %v: %v", frame.Cells.View, frame.Cells.Box, err)
		}
		b.mustRun(`m:step(5000)`)
	}
}

func TestAReplayOfAHundredBodiesIsSmall(t *testing.T) {
	b := newBench(t)
	b.mustRun(`local world = sim.world{ gravity = vec(0, -1), bounds = { min = vec(0, 0, 0), max = vec(11, 11, 11) } }
		for i = 0, 99 do
			world:body{ pos = vec(1 + i % 10, 1 + math.floor(i / 10), 1 + 9 * math.random()), radius = 0.3, trail = true, name = "ball " .. i,
				vel = vec(math.random(), math.random(), math.random()) * 5 }
		end
		assert(world:animate("lesson.html", { duration = 10, velocities = true }) == 251)`)
	page, err := os.ReadFile(filepath.Join(b.out, "lesson.html"))
	t.Logf("%d bytes", len(page))
	if err != nil || len(page) > 1e6 {
		t.Errorf("got %d bytes, %v", len(page), err)
	}
}

func BenchmarkFrame(b *testing.B) {
	for name, source := range map[string]string{
		"bodies": `m = sim.world{} for i = 1, 10000 do m:body{ pos = vec(i % 100, i / 100, math.random()), radius = 0.1 } end`,
		"life":   `m = sim.grid{ width = 1024, height = 1024 } m:fill(function() return math.random() < 0.3 and 1 or 0 end)`,
		"field":  `m = sim.field{ width = 1024, height = 1024 } m:fill(function() return math.random() end)`,
	} {
		bench, _ := newViewedBench(b)
		bench.mustRun(source)
		renderer := bench.renderer()
		frame, _ := renderer.Frame(1)
		b.Run(name+"/snapshot", func(b *testing.B) {
			for b.Loop() {
				_, _ = renderer.Frame(1)
			}
		})
		b.Run(name+"/encode", func(b *testing.B) {
			var encoded []byte
			for b.Loop() {
				encoded, _ = frame.Encode()
			}
			b.ReportMetric(float64(len(encoded)), "bytes")
		})
	}
}

type undrawable struct{ model }

func TestAKindOfModelWithNoPictureIsAnError(t *testing.T) {
	b, _ := newViewedBench(t)
	if err := b.live.View(undrawable{world.New()}, nil); err == nil || !strings.Contains(err.Error(), "has no picture") {
		t.Errorf("got %v", err)
	}
}
