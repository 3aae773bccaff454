package lower

import glua "github.com/yuin/gopher-lua"

// order is a function of table.sort as a rule. It serves every closure of the same code.
type order struct {
	rule     Rule
	isBefore bool
}

// order implements [vm.Interpreter.Comparator].
func (c *Compiler) order(fn *glua.LFunction) func(a, b glua.LValue) (isBefore, ok bool) {
	f := c.function(fn.Proto)
	if f.order == nil {
		f.order = new(order)
		f.order.rule = Rule{compiler: c, fn: fn, status: new(ruleStatus), signature: f.order.signature()}
	}
	o := f.order
	o.rule.fn = fn
	p := o.rule.prepare(1)
	p.inputs[0].value = fn
	p.begin(c.host.Random())
	return func(a, b glua.LValue) (isBefore, ok bool) {
		p.refs[p.inputs[0].as.at] = fn
		p.fetched[0], p.fetched[1] = a, b
		p.warm(1)
		ok = p.serially(0, 1) == 1
		return o.isBefore, ok
	}
}

func (o *order) signature() Signature {
	return Signature{
		Arguments: func(*Builder) []Value { return []Value{pendingValue(0), pendingValue(1)} },
		Result: func(b *Builder, result Value) {
			isBefore := result.Truthy()
			b.Do(func(*Machine) bool {
				o.isBefore = isBefore
				return true
			})
		},
	}
}
