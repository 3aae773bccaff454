package bindings

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/integrate"
)

// namesIn lists the keys of the table that a file of testdata/lib returns.
func namesIn(t *testing.T, library string) (names []string) {
	b := newBench(t)
	b.provideExpect()
	b.mustRun(fmt.Sprintf(`library = dofile("lib/%s.lua")`, library))
	b.host.Lookup("library").(*glua.LTable).ForEach(func(name, _ glua.LValue) { names = append(names, name.String()) })
	if len(names) == 0 {
		t.Fatal(library, "is empty")
	}
	slices.Sort(names)
	return names
}

func TestEveryKindOfModelHasEverySharedMember(t *testing.T) {
	kinds := namesIn(t, "kinds")
	for _, member := range namesIn(t, "members") {
		t.Run(member, func(t *testing.T) {
			t.Parallel()
			b, page := newBench(t), &fakePage{open: member == "view"}
			b.options.Page = page
			b.provideExpect()
			b.mustRun(`kinds, members = dofile("lib/kinds.lua"), dofile("lib/members.lua")`)
			for _, kind := range kinds {
				page.frames = nil
				*b.live = *newLiveLoop(b.Workbench) // which sends its first frame at once
				if err := b.run(fmt.Sprintf("members.%s(kinds.%s)", member, kind)); err != nil {
					t.Errorf("%s: %v", kind, err)
				}
				if page.open && len(page.frames) == 0 {
					t.Errorf("%s: the page was shown nothing", kind)
				}
				if b.stderr.Len() > 0 {
					t.Errorf("%s: %s", kind, &b.stderr)
					b.stderr.Reset()
				}
			}
		})
	}
}

func TestEveryIntegratorMovesEveryMechanism(t *testing.T) {
	const own = `
		sim.integrator{ name = "stepped", step = function(f, t, y, dt) return y + dt * f(t + dt / 2, y + dt / 2 * f(t, y)) end }
		sim.integrator{ name = "ralston", a = { { 0 }, { 2 / 3 } }, b = { 1 / 4, 3 / 4 } }
		local d = math.sqrt(3) / 6
		sim.integrator{ name = "gauss", a = { { 1 / 4, 1 / 4 - d }, { 1 / 4 + d, 1 / 4 } }, b = { 1 / 2, 1 / 2 } }`
	orders := map[string]int{"stepped": 2, "ralston": 2, "gauss": 4}
	for _, method := range integrate.Methods() {
		orders[method.Name] = method.Order
	}
	mechanisms := namesIn(t, "mechanisms")
	for _, method := range slices.Sorted(maps.Keys(orders)) {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.provideExpect()
			b.mustRun(own + ` mechanisms = dofile("lib/mechanisms.lua")`)
			for _, mechanism := range mechanisms {
				if err := b.run(fmt.Sprintf("mechanisms.%s(%q, %d)", mechanism, method, orders[method])); err != nil {
					t.Errorf("%s: %v", mechanism, err)
				}
			}
		})
	}
}
