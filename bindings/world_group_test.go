package bindings

import "testing"

func TestAGroupThatNoBodyJoinsIsWarnedOf(t *testing.T) {
	b := newBench(t)
	b.mustRun(`local world = sim.world{}
		world:drag{ linear = 1, on = "ball" }
		world:ignore("late", "sparks")
		world:emitter{ rate = 1, body = { group = "sparks" } }
		local ball = world:body{ group = "balls" }
		world:at(0.05, function() ball.group = "late" end)
		world:run(0.1)`)
	if err := b.Finish(t.Context(), false); err != nil {
		t.Fatal(err)
	}
	const want = `warning: test.lua:2: no body was ever in the group "ball", so this applied to none; did you mean "balls"?` + "\n"
	if got := b.stderr.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
