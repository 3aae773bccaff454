package lower

import (
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/internal/asm"
)

// The comparisons with the interpreter would pass just as well if nothing were compiled.
func TestOnlyWhatIsHotIsCompiled(t *testing.T) {
	host := lua.New(lua.Options{})
	defer host.Close()
	c := New(host, declare.New(host), Options{Box: func(v Vector) glua.LValue { return &glua.LUserData{Value: v} }})
	const source = `
		for name, turns in pairs{ cold = 50, warm = 400, hot = 1e5 } do
			_G[name] = loadstring "local turns, t = ..., { 0 } for i = 1, turns do t[1] = t[1] + i end"
			_G[name](turns)
		end`
	if err := host.Run(t.Context(), "test.lua", []byte(source), nil); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][2]bool{"cold": {false, false}, "warm": {true, false}, "hot": {true, asm.Supported()}} {
		p := c.function(host.State().GetGlobal(name).(*glua.LFunction).Proto).script
		if got := [2]bool{p != nil, p != nil && p.assembled != nil}; got != want {
			t.Errorf("%s: translated and assembled are %v, want %v", name, got, want)
		}
	}
}

func TestArithmeticOnColumnsBecomesAKernel(t *testing.T) {
	host := lua.New(lua.Options{})
	defer host.Close()
	c := New(host, declare.New(host), Options{Box: func(v Vector) glua.LValue { return &glua.LUserData{Value: v} }})
	if err := host.Run(t.Context(), "test.lua", []byte("k = 3 function f(x) return k * x ^ 2 - 1 end"), nil); err != nil {
		t.Fatal(err)
	}
	const n = 5003
	in, out := make([]float64, n), make([]float64, n)
	for i := range in {
		in[i] = float64(i)
	}
	over := func(values []float64) *Column {
		return &Column{Stride: 1, From: func(item int) []float64 { return values[item:] }}
	}
	rule := c.Rule(host.State().GetGlobal("f").(*glua.LFunction), Signature{
		Arguments: func(b *Builder) []Value { return []Value{b.Load(over(in)).Value()} },
		Result:    func(b *Builder, result Value) { b.Store(over(out), b.Number(result)) },
	})
	if done := rule.Run(n, nil, nil); done != n || (rule.latest.kernel != nil) != asm.Supported() {
		t.Errorf("it did %d calls, and its kernel is %v", done, rule.latest.kernel)
	}
	for i, got := range out {
		if want := float64(3*i*i - 1); got != want {
			t.Fatalf("call %d gave %v, want %v", i, got, want)
		}
	}
}
