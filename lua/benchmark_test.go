package lua_test

import (
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
)

// BenchmarkWorkarounds sets each workload beside plain gopher-lua, with and without the context that interrupts need.
// Package vm's instruction handlers serve the whole process, so to judge them, compare one commit with another.
func BenchmarkWorkarounds(b *testing.B) {
	for _, work := range []struct{ name, source string }{
		{"arithmetic", "local x, v, h = 1, 0, 1e-3 for i = 1, 1e5 do v = v - x*h x = x + v*h end"},
		{"swap", "local x, v, h = 1, 0, 1e-6 for i = 1, 1e5 do x, v = x + v*h, v - x*h end"},
		{"fields", "local b, n, s = {x = 1, y = 2}, 3, 0 for i = 1, 2e4 do for j = 1, n do s = s + math.sqrt(b.x^2 + b.y^2) end end"},
		{"calls", "local function f(n) if n < 2 then return n end return f(n - 1) + f(n - 2) end f(22)"},
		{"ipairs", "local t, s = {}, 0 for i = 1, 1e3 do t[i] = i end for i = 1, 100 do for _, x in ipairs(t) do s = s + x end end"},
		{"list", "local a, b = {}, {} for n = 1, 100 do for i = 1, 1e3 do a[i] = n b[i] = a[i] end end"},
		{"stores", "local b = {x = 1} for i = 1, 1e5 do b.x = i g = i end"},
		{"stack", "local s = {} for n = 1, 100 do for i = 1, 500 do s[#s + 1] = i end while #s > 0 do table.remove(s) end end"},
		{"pairs", "local t = {} for i = 1, 1e3 do t[i + 0.5] = i end for i = 1, 100 do for k, x in pairs(t) do t[k] = x + 1 end end"},
		{"churn", "local t = {} for i = 1, 1e5 do t[-i] = i t[10 - i] = nil end"},
		{"power", "local s = 0 for i = 1, 1e5 do s = s + i^1.5 end"},
		{"concat", "local s for i = 1, 1e5 do s = 'x' .. i end"},
		{"pcall", "local function f() end for i = 1, 1e5 do pcall(f) end"},
	} {
		b.Run(work.name+"/simsh", func(b *testing.B) {
			h := newHost(b, lua.Options{})
			for b.Loop() {
				eval(b, h, work.source)
			}
		})
		for _, kind := range []string{"plain", "interruptible"} {
			b.Run(work.name+"/"+kind, func(b *testing.B) {
				L := glua.NewState()
				if kind == "interruptible" {
					L.SetContext(b.Context())
				}
				for b.Loop() {
					if err := L.DoString(work.source); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkCall(b *testing.B) {
	h := newHost(b, lua.Options{})
	eval(b, h, "function nothing() end")
	nothing := h.Lookup("nothing")
	for b.Loop() {
		if _, err := h.Call(nothing); err != nil {
			b.Fatal(err)
		}
	}
}
