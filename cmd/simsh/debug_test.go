//go:build unix

package main

import (
	"strings"
	"syscall"
	"testing"
	"time"
)

const fallingBall = `local world = sim.world{ gravity = vec(0, -10), dt = 0.1 }
local k = 0
local ball = world:body{}
local function drag(b, t)
  local pull = -k * b.vel
  if t > 0.95 then sim.breakpoint() end
  return pull
end
world:force(drag)
world:on("finish", function() sim.breakpoint() print("closed") end)
world:run(2)
print(string.format("ended at %.3f", ball.vy))`

func stopped(t *testing.T, args ...string) *user {
	t.Helper()
	u := launch(t, setup{args: args})
	u.await("stopped at ")
	u.await(lineStarts)
	return u
}

// mentions types one line, and checks that its output has some words.
func (u *user) mentions(keys, want string) {
	u.t.Helper()
	if got := u.enter(keys+"\r", 1); !strings.Contains(got, want) {
		u.t.Errorf("%q printed %q, which lacks %q", keys, got, want)
	}
}

func TestABreakpointInAForce(t *testing.T) {
	u := stopped(t, "-e", fallingBall)
	u.expect("t, b == ball, pul\t.y == 0", "1\ttrue\ttrue\n")
	u.mentions("locals", "  k = 0\n")
	u.mentions("where", "-e:6: in function 'drag'\n  -e:11: in main chunk")
	u.mentions("pull.nothing", "has no field")
	u.mentions("world:step()", "cannot run from inside one of its own callbacks")
	u.mentions("ball.x = 1", "must not change the world")
	u.expect("drag(ball, 5).x == 0", "true\n") // with no second breakpoint
	u.press("print('lo' .. 'oping') while true do end\r")
	u.await("looping")
	u.press(controlC)
	u.await("interrupted")
	u.await(lineStarts)
	u.enter("unfinished"+controlC, 1)
	u.mentions("continue", "stopped at -e:6, in function 'drag'")
	u.mentions("ign\t", "ended at -20.000\nstopped at -e:10")
	u.press("continue\r")
	if output := u.ends(0); !strings.Contains(output, "closed") {
		t.Errorf("the script ended with %q", output)
	}
}

func TestAssigningAtABreakpoint(t *testing.T) {
	u := stopped(t, "-e", `local function make(step, unused)
			return function(scale)
				local sum = 0
				local function read() return sum end
				for i = 1, 1e6 + 2 do
					if i == 1e6 + 1 then sim.breakpoint() end
					sum = sum + step * scale + (offset or 0)
				end
				return sum
			end
		end
		local offset, unused = 1000, "top"
		for round = 7, 7 do print("sum", make(1, "inner")(2)) end`)
	u.expect("sum, i, offset", "2000000\t1000001\tnil\n")
	u.mentions("unused", "the value of local 'unused' was not kept")
	u.expect("sum, step, scale, offset = 5, 10, 3, 100", "")
	u.mentions("local sum = read() + 1", "function 'read' at -e:4 still uses the earlier sum")
	u.expect("sum", "6\n")
	u.press("continue\r")
	if output := u.ends(0); !strings.Contains(output, "sum\t265") {
		t.Errorf("the script ended with %q", output)
	}
}

func TestABreakpointInARuleOnManyThreads(t *testing.T) {
	u := stopped(t, "--threads", "4", "-e", `local function run(count)
			local world = sim.world{ dt = 1 }
			for i = 1, count do world:body{ pos = vec(i, 0) } end
			world:rule(function(b)
				local twice = 2 * b.x
				if b.x == 4321 and world.t == 3 then sim.breakpoint() end
				return { vel = vec(0, 1) }
			end)
			world:step(5)
		end
		run(5000)`)
	u.expect("twice, b.y, count", "8642\t3\t5000\n")
	u.press("continue\r")
	u.ends(0)
}

func TestLeavingABreakpoint(t *testing.T) {
	for keys, status := range map[string]int{"\x04": 130, "quit\r": 130, "os.exit(3)\r": 3} {
		u := stopped(t, "-e", strings.Replace(fallingBall, "sim.breakpoint() print", "print", 1))
		u.press(keys)
		if output := u.ends(status); strings.Contains(output, "ended") || !strings.Contains(output, "closed") {
			t.Errorf("after %q came %q", keys, output)
		}
	}

	u := stopped(t, "-e", fallingBall)
	must(t, u.command.Process.Signal(syscall.SIGTERM))
	u.ends(143)

	u = stopped(t, "-i", "-e", fallingBall)
	u.mentions("quit", "interrupted")
	u.mentions("world:step()", "stopped at -e:6")
	u.enter("\x04", 1)
	u.expect("t", "nil\n")
	u.enter("\x04", 1) // to the breakpoint of the closing phase
	u.press("continue\r")
	u.ends(130)
}

func TestTheTimeLimitWaitsAtABreakpoint(t *testing.T) {
	u := stopped(t, "--timeout", "1s", "-e", "sim.breakpoint()")
	time.Sleep(1200 * time.Millisecond)
	u.expect("1 + 1", "2\n")
	u.press("while true do end\r")
	if output := u.ends(1); !strings.Contains(output, "out of time") {
		t.Errorf("the script ended with %q", output)
	}
}

func TestThePromptAfterAnErrorHasTheLocals(t *testing.T) {
	u := launch(t, setup{args: []string{"-i", "-e", `local world, k, b = sim.world{}, 2, "top"
		local ball = world:body{ vel = vec(1, 0) }
		world:force(function(b, t)
			local depth = k * b.x
			return t > 1.001 and k > 0 and vec.polar(depth, "up") or vec(0, 0)
		end)
		world:run(2)`}})
	if banner := u.await(lineStarts); !strings.Contains(banner, "failed at -e:5, in the function at line 3\r\n  k = 2") {
		t.Errorf("the prompt began with %q", banner)
	}
	u.expect("string.format('%.2f', depth), b == ball", "\"2.02\"\ttrue\n")
	u.expect("k = 0 world:run(1) local kept = depth", "")
	u.expect("continue", "")
	u.expect("b, depth, kept > 2", "\"top\"\tnil\ttrue\n")
	u.press("\x04")
	u.ends(1)
}
