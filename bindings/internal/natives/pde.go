package natives

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/lua/lower"
)

// NodeRate compiles fn(t, p), which returns a table with the rate of each of a PDE's variables. A call's Item is its node.
func (c *Compiler) NodeRate(model *pde.PDE, rule *pde.Rule, fn *glua.LFunction) *lower.Rule {
	keys := lower.Keys(model.Names()...)
	return c.Rule(fn, lower.Signature{
		SpanEnd: nodeSpanEnd,
		Arguments: func(b *lower.Builder) []lower.Value {
			t, p := nodeArguments(b, model, rule)
			return []lower.Value{t, p}
		},
		Result: func(b *lower.Builder, result lower.Value) {
			values, ok := b.Entries(result, keys)
			if !ok {
				b.Fail("it returns something other than a new table with a rate for each variable")
			}
			storeResults(b, rule, values)
		},
	})
}

// NodeFunction compiles fn(p), which returns a number.
func (c *Compiler) NodeFunction(model *pde.PDE, rule *pde.Rule, fn *glua.LFunction) *lower.Rule {
	return c.Rule(fn, lower.Signature{
		SpanEnd:    nodeSpanEnd,
		Unreported: true,
		Arguments: func(b *lower.Builder) []lower.Value {
			_, p := nodeArguments(b, model, rule)
			return one(p)
		},
		Result: func(b *lower.Builder, result lower.Value) { storeResults(b, rule, one(result)) },
	})
}

func nodeSpanEnd(node int) int { return (node/pde.SpanLength + 1) * pde.SpanLength }

// nodeArguments are t and p. The rule works out only the fields that some path has read.
func nodeArguments(b *lower.Builder, model *pde.PDE, rule *pde.Rule) (t, p lower.Value) {
	time := &lower.Column{From: func(int) []float64 { return unsafe.Slice(&rule.Time, 1) }}
	fields := nativeTable{}
	for _, name := range model.FieldNames() {
		var values *pde.Column
		column := &lower.Column{Stride: 1, Compute: func(worker, first, end int) []float64 { return values.Span(worker, first, end) }}
		fields[name] = func(b *lower.Builder, _ []lower.Value) []lower.Value {
			field, _ := model.FindField(name)
			found, err := rule.Column(field)
			if err != nil {
				b.Fail("it cannot read p.%s", name)
			}
			values = found
			return one(b.Load(column).Value())
		}
	}
	return b.Load(time).Value(), (&lower.Special{Fields: fields}).Value()
}

func storeResults(b *lower.Builder, rule *pde.Rule, values []lower.Value) {
	for i, value := range values {
		b.Store(&lower.Column{Stride: 1, From: func(node int) []float64 { return rule.Results[i*rule.Nodes+node:] }}, b.Number(value))
	}
}
