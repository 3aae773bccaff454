package lua_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

var (
	programs = flag.Int("programs", 1000, "how many programs each comparison with lua5.1 generates")
	seed     = flag.Uint64("seed", 1, "the seed of the generated programs")
)

// The harness prints one line for each program: its results, or that it failed.
const harness = `
local function show(v, depth)
	if type(v) == "table" and depth < 2 then
		local parts = {}
		for k, x in pairs(v) do parts[#parts + 1] = show(k, 2) .. "=" .. show(x, depth + 1) end
		table.sort(parts)
		return "{" .. table.concat(parts, ",") .. "}"
	elseif type(v) == "number" then
		return v ~= v and "nan" or v == 0 and "0" or string.format("%.17g", v)
	elseif type(v) == "string" then
		return "'" .. v:gsub("%c", function(c) return "<" .. c:byte() .. ">" end) .. "'"
	end
	return (v == nil or type(v) == "boolean") and tostring(v) or type(v)
end
function list(...)
	local parts = {}
	for i = 1, select("#", ...) do parts[i] = show((select(i, ...)), 0) end
	return table.concat(parts, ", ")
end
local function report(ok, ...) print(ok and list(...) or "error") end
function try(source) report(pcall(assert(loadstring(source)))) end
`

func batch(sources []string) string {
	var script strings.Builder
	script.WriteString(harness)
	for _, source := range sources {
		fmt.Fprintf(&script, "try [====[%s\n]====]\n", source)
	}
	return script.String()
}

func reference(t *testing.T, script string) string {
	t.Helper()
	if _, err := exec.LookPath("lua5.1"); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal("lua5.1 is needed when CI=true")
		}
		t.Skip("lua5.1 is not installed, so there is nothing to compare with")
	}
	command := exec.CommandContext(t.Context(), "lua5.1", "-")
	command.Stdin = strings.NewReader(script)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.1: %v\n%s", err, output[max(len(output)-500, 0):])
	}
	return string(output)
}

func compiledOutput(t *testing.T, script string) string {
	t.Helper()
	var out strings.Builder
	h := newHost(t, lua.Options{Stdout: &out})
	lower.New(h, declare.New(h), lower.Options{Eager: true, Box: func(v lower.Vector) glua.LValue { return &glua.LUserData{Value: v} }})
	if err := h.Run(t.Context(), "s.lua", []byte(script), nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func compareWithReference(t *testing.T, generate func(g *generator) string) {
	t.Parallel()
	sources := make([]string, *programs)
	for i := range sources {
		sources[i] = generate(&generator{Rand: rand.New(rand.NewPCG(*seed, uint64(i)))})
	}
	want := strings.Split(reference(t, batch(sources)), "\n")
	interpreted := output(t, batch(sources))
	got := strings.Split(interpreted, "\n")
	if some := sources[:len(sources)/4]; !strings.HasPrefix(interpreted, compiledOutput(t, batch(some))) {
		t.Error("compiled code gives other results than the interpreter")
	}
	wrong, failing := 0, 0
	for i, source := range sources {
		if want[i] == "error" {
			failing++
		}
		if got[i] != want[i] {
			wrong++
			if wrong <= 3 {
				t.Errorf("%s\n got %s\nwant %s", source, got[i], want[i])
			}
		}
	}
	if wrong > 0 || failing > len(sources)/2 {
		t.Errorf("of %d programs, %d differ and %d only raise an error", len(sources), wrong, failing)
	}
}

func TestProgramsAgreeWithReference(t *testing.T) { compareWithReference(t, (*generator).program) }

func TestPatternsAgreeWithReference(t *testing.T) {
	compareWithReference(t, func(g *generator) string {
		subject := g.several(8, "", func() string { return g.pick("a", "a", "b", "B", "1", " ", "(", ")", "-", "^", "]") })
		item := func() string {
			return g.pick("a", "b", ".", "%a", "%D", "%s", "%p", "%w", "%u", "[ab]",
				"[^a]", "[a-c1]", "[%a-]", "[]]", "[^]]", "%(") + g.pick("", "", "*", "+", "-", "?")
		}
		pattern := g.pick("", "", "^") + g.several(3, "", func() string {
			return g.pick(item(), item(), item(), "("+item()+")", "(.)%1", "()", "%b()", "%f[%w]", "(("+item()+")"+item()+")")
		}) + g.pick("", "", "$")
		return fmt.Sprintf(`local s, p, all = %q, %q, {} for a, b in s:gmatch(p) do all[#all + 1] = list(a, b) end
			return list(s:find(p, %d)), list(s:match(p)), all, list(s:gsub(p, "<%%0%%1%%%%>", %d)),
				list(s:gsub(p, {a = 1, b = false})), s:gsub(p, list)`,
			subject, pattern, g.IntN(14)-4, g.IntN(5))
	})
}

func TestFormatAgreesWithReference(t *testing.T) {
	compareWithReference(t, func(g *generator) string {
		x := g.pick(fmt.Sprint(g.IntN(2000)-1000), fmt.Sprintf("%ge%d", g.Float64()-0.3, g.IntN(24)-12), "0.5", "1e5", "1e15", "123456.5")
		directive := "%" + g.pick("", "", "-", "+", " ", "0", "+0", "-+") + g.pick("", "3", "12") + g.pick("", ".", ".0", ".3", ".10", ".17")
		return fmt.Sprintf(`local x = %s return ("%s"):format(x), tostring(x), x .. "", tonumber(tostring(x))`,
			x, directive+g.pick("d", "e", "E", "f", "g", "G", "s"))
	})
}

func TestListsAgreeWithReference(t *testing.T) {
	compareWithReference(t, func(g *generator) string {
		return "local t, log = {}, {}\n" + g.several(20, "\n", func() string {
			return fmt.Sprintf(g.pick(
				"t[#t + 1] = %d", "table.insert(t, %d)", "table.insert(t, math.min(%d, #t + 1), 0)",
				"t[#t] = nil -- %d", "local n = #t t[n] = nil -- %d",
				"log[#log + 1] = list(table.remove(t, %d))", "log[#log + 1] = list(table.remove(t), %d)", "table.sort(t) -- %d",
				"log[#log + 1] = list(unpack(t, %d - 2, #t))", "log[#log + 1] = table.concat(t, '+', %d)",
				"log[#log + 1] = list(('abcd'):sub(%d - 4, #t - 2), ('abcd'):byte(-#t, 3))",
			), 1+g.IntN(6))
		}) + "\nreturn t, #t, log"
	})
}
