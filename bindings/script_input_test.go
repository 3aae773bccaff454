package bindings

import (
	"reflect"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/plots/web"
)

func keys(names ...string) (command web.Command) {
	command.Verb = web.Keys
	for _, name := range names {
		command.Keys |= web.KeyNamed(name)
	}
	return command
}

func TestWhichParametersGetInputs(t *testing.T) {
	b := newBench(t, Setting{"g", "1.6"}, Setting{"n", "4"})
	b.mustRun(`sim.param("g", 9.8, { min = 0, max = 30 }) sim.param("half", 1, { min = 0 }) sim.param("name", "x")
		sim.control("n", 2, { choices = { 0.5, 2, 4 } }) sim.param("on", true)`)
	want := []web.Input{
		{Name: "g", Widget: web.Slider, Max: 30, Default: 9.8, Value: 1.6},
		{Name: "n", Widget: web.Menu, Live: true, Max: 2, Choices: []string{"0.5", "2", "4"}, Default: 1, Value: 2},
		{Name: "on", Widget: web.Switch, Max: 1, Default: 1, Value: 1},
	}
	if got := b.inputs(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

// Compiled code, and integrators that keep their last evaluation, must see input in the very next frame.
func TestInputActsInTheNextFrameOfAScriptsRun(t *testing.T) {
	for _, integrator := range []string{"verlet", "rk4", "dopri5", "leapfrog"} {
		b, page := newViewedBench(t, web.Command{Verb: web.Skip})
		b.host.State().SetGlobal("send", b.host.Function(func(*glua.LState) int {
			page.commands <- keys("up")
			page.commands <- web.Command{Verb: web.Set, Name: "thrust", Value: 3}
			return 0
		}))
		b.mustRun(`world = sim.world{ dt = 0.001, integrator = "` + integrator + `" }
			local ship, thrust = world:body{}, sim.control("thrust", 0)
			world:force(function() return vec(thrust.value, sim.keys.up and 2 or 0) end)
			world:at(2.9995, send)
			world:run(4)
			assert((ship.vel - vec(3, 2)):len() < 1e-9, tostring(ship.vel))`)
	}
}

func TestATapLastsOneFrame(t *testing.T) {
	b, _ := newViewedBench(t)
	b.mustRun(`world, frames = sim.world{}, 0 world:on("update", function() frames = frames + (sim.keys.a and 1 or 0) end) world:play()`)
	b.execute(keys("a"), keys(), web.Command{Verb: web.Step}, web.Command{Verb: web.Step})
	b.execute(keys("a"), keys(), web.Command{Verb: web.Step}) // It is paused by now, so no frame was waiting for this one.
	b.mustRun(`assert(frames == 1, frames)`)
}

func TestResetTakesBackThePartsOfInputButNotItsSettings(t *testing.T) {
	for _, begun := range []string{"", "world:step()"} {
		b, _ := newViewedBench(t)
		b.mustRun(`world = sim.world{} first = world:body{} world:view()
			world:on("key", function() world:body{} first.vx = 1 first:remove() world.dt = 0.5 end)
			sim.button("setup", function() world.integrator = "rk4" world:reset() first:remove() made = world:body{} end)
			sim.button("study", function() verdict = world:trust{ measure = function() return first.x end, duration = 1 } end)`)
		b.execute(web.Command{Verb: web.Skip})
		b.live.FollowAll = false
		b.mustRun(begun)
		b.execute(keys("a"), web.Command{Verb: web.Reset})
		b.mustRun(`assert(#world:bodies() == 1 and first.alive and first.vx == 0 and world.dt == 0.5)`)
		setup := web.Command{Verb: web.Press, Name: "setup"}
		b.execute(setup, web.Command{Verb: web.Step}, setup, setup, web.Command{Verb: web.Step})
		b.mustRun(`assert(#world:bodies() == 1 and made.alive and world.integrator == "rk4" and world.frame == 1, #world:bodies())`)
		b.execute(web.Command{Verb: web.Press, Name: "study"})
		b.mustRun(`assert(verdict)`)
	}
}

func TestAnErrorInAKeysFunctionEndsAScriptsRun(t *testing.T) {
	b, _ := newViewedBench(t, keys("x"))
	err := b.host.Run(t.Context(), "game.lua", []byte(`world = sim.world{}
		world:on("key", function(key) error("no " .. key) end)
		world:run(math.huge)`), nil)
	if err == nil || !strings.HasPrefix(err.Error(), "game.lua:2: no x") {
		t.Errorf("got %v", err)
	}
}

func TestGuestsJoinAScriptsRunAndAgainAfterAReset(t *testing.T) {
	b, page := newViewedBench(t, web.Command{Verb: web.Speed, Value: 1000})
	page.guests = []web.Guest{{ID: 1, Name: "Ada", Keys: web.KeyNamed("up")}, {ID: 2, Name: "Bo"}}
	b.mustRun(`world = sim.world{}
		world:on("join", function(guest) world:body{ name = guest.name } print("+" .. guest.name, guest.keys.up) ada = ada or guest end)
		world:on("quit", function(guest) print("-" .. guest.name, guest.keys.up) end)
		world:step(3) world:reset() world:step(3) assert(#world:bodies() == 2)`)
	page.guests = page.guests[1:]
	b.mustRun(`world:step(3) assert(not pcall(function() ada.name = "Eve" end))`)
	if got, want := b.stdout.String(), "+Ada\ttrue\n+Bo\tfalse\n+Ada\ttrue\n+Bo\tfalse\n-Ada\tfalse\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAGuestQuitsBeforeAnotherJoinsUnderTheName(t *testing.T) {
	b, page := newViewedBench(t, web.Command{Verb: web.Speed, Value: 1000})
	page.guests = []web.Guest{{ID: 1, Name: "Ada"}}
	b.mustRun(`world, pucks = sim.world{}, {}
		world:on("join", function(guest) pucks[guest.name] = world:body{} end)
		world:on("quit", function(guest) pucks[guest.name]:remove() end)
		world:step(3)`)
	page.guests = []web.Guest{{ID: 2, Name: "Ada"}}
	b.mustRun(`world:step(3) assert(pucks.Ada.alive and world:count() == 1)`)
}

// newGameBench runs an example, and leaves its world in a global.
func newGameBench(t *testing.T, name string) (*bench, *fakePage) {
	b, page := newViewedBench(t, web.Command{Verb: web.Skip})
	b.mustRun(`local make = sim.world
		sim.world = function(options) world = make(options) return world end
		dofile("../scripts/games/` + name + `.lua")`)
	return b, page
}

// The pilot looks, and changes keys, only every 0.3 s.
func TestTheLanderCanBeLandedWithFuelToSpare(t *testing.T) {
	b, _ := newGameBench(t, "lunar_lander")
	b.mustRun(`local ship = world:bodies()[1]
		while not world.data.verdict do
			local lean = (ship:to_world(vec(0, 1)) - ship.pos).x
			local wanted = ship.y > 6 and math.max(-0.4, math.min(0.4, -0.3 * ship.vx)) or 0
			sim.keys.left, sim.keys.right = lean > wanted + 0.15, lean < wanted - 0.15
			sim.keys.up = ship.vy < -0.15 - 0.3 * ship.y
			world:step(30)
		end
		assert(world.data.verdict:find("^Landed") and ship.mass > 990, world.data.verdict .. ship.mass)`)
}

func TestARocketThatCrashesOrStraysStartsAgain(t *testing.T) {
	b, page := newGameBench(t, "class_rockets")
	page.guests = []web.Guest{{ID: 1, Name: "Ada", Keys: web.KeyNamed("up")}, {ID: 2, Name: "Bo", Keys: web.KeyNamed("down")}}
	b.mustRun(`world:run(40)
		assert(world:count("rockets") == 3)
		world:ask("rockets", function(rocket) assert(rocket.pos:len() > 3.01 and rocket.pos:len() < 31, rocket.name) end)`)
}
