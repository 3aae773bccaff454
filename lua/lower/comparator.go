package lower

import glua "github.com/yuin/gopher-lua"

// comparator is the function given to table.sort, as a rule. It serves every closure of the same code.
type comparator struct {
	rule     Rule
	isBefore bool
}

// comparator implements [vm.Interpreter.Comparator].
func (c *Compiler) comparator(fn *glua.LFunction) func(a, b glua.LValue) (isBefore, ok bool) {
	f := c.function(fn.Proto)
	if f.comparator == nil {
		f.comparator = new(comparator)
		f.comparator.rule = Rule{compiler: c, fn: fn, status: new(ruleStatus), signature: f.comparator.signature()}
	}
	o := f.comparator
	o.rule.fn = fn
	p := o.rule.prepare(1)
	p.inputs[0].value = fn
	p.begin(c.host.Random())
	return func(a, b glua.LValue) (isBefore, ok bool) {
		p.refs[p.inputs[0].as.at] = fn
		p.fetched[0], p.fetched[1] = a, b
		p.warm(1)
		ok = p.runSerially(0, 1) == 1
		return o.isBefore, ok
	}
}

func (o *comparator) signature() Signature {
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
