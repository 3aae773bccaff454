package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/portable"
	"github.com/simsh/simsh/lua/internal/chunk"
)

// call calls the function in a register with the n arguments above it. A negative n or wanted means all there are.
func (b *Builder) call(register, n, wanted int) {
	callee := b.frame().get(register)
	arguments := b.frame().span(register+1, n)
	if callee.kind == tableKind && callee.input != nil {
		arguments = slices.Insert(arguments, 0, callee)
		callee = b.read(callee, handler("__call"))
	}
	b.wanted = wanted
	switch fn, inGo := callee.known.(*glua.LFunction); {
	case callee.kind == functionKind:
		b.receive(register, 0, nil)
		b.enter(callee, arguments, register, wanted)
	case callee.kind == specialKind && callee.special.Call != nil:
		b.receive(register, wanted, callee.special.Call(b, slices.Insert(arguments, 0, callee)))
	case inGo:
		b.receive(register, wanted, b.callGo(fn, arguments))
	default:
		b.Fail("it calls %v", callee)
	}
}

// enter begins to inline a Lua function.
func (b *Builder) enter(fn Value, arguments []Value, base, wanted int) {
	const maxInlineDepth = 32
	switch {
	case len(b.frames) == maxInlineDepth:
		b.Refuse("its calls go more than %d deep", maxInlineDepth)
	case fn.proto.IsVarArg != 0:
		b.Refuse("a function here takes ...; name its parameters")
	}
	arguments = arguments[:min(len(arguments), int(fn.proto.NumParameters))]
	b.frames = append(b.frames, frame{fn: fn, registers: slices.Clone(arguments), base: base, wanted: wanted})
}

// leave returns from the innermost function.
func (b *Builder) leave(results []Value) {
	f := *b.frame()
	if len(b.frames) == 1 {
		b.rule.signature.Result(b, append(results, null())[0])
		b.end(instruction{op: opFinish})
	}
	b.frames = b.frames[:len(b.frames)-1]
	b.receive(f.base, f.wanted, results)
}

// receive puts the results of a call in the registers from base on, and empties those above.
func (b *Builder) receive(base, wanted int, results []Value) {
	f := b.frame()
	f.registers = f.registers[:min(base, len(f.registers))]
	f.top = 0
	if wanted < 0 {
		wanted = len(results)
		f.top = base + wanted
		if b.pendingTest != nil {
			b.Refuse("it passes on all that an iterator gives")
		}
	}
	for i, v := range results[:min(wanted, len(results))] {
		f.set(base+i, v)
	}
}

// native finds the Native for a title such as "Vec:len", or nil.
func (b *Builder) native(title string) Native {
	native := b.compiler.options.Natives[title]
	special := b.rule.signature.Special
	if native == nil || special == nil {
		return native
	}
	return func(b *Builder, arguments []Value) []Value {
		if results := special(b, title, arguments); results != nil {
			return results
		}
		return native(b, arguments)
	}
}

// watch serves [Options.Watch].
func (b *Builder) watch(title string, arguments []Value) {
	for i, v := range arguments {
		known := v.known
		if v.input != nil {
			known = v.input.value
		}
		if x, ok := known.(glua.LNumber); ok && b.compiler.options.Watch != nil {
			b.compiler.options.Watch(b.here.place(), title, i, float64(x))
		}
	}
}

func (b *Builder) callGo(fn *glua.LFunction, arguments []Value) []Value {
	title, pure := b.compiler.registry.Title(fn)
	b.watch(title+b.compiler.titles[fn], arguments)
	if native := b.compiler.standard[fn]; native != nil {
		return native(b, arguments)
	}
	switch chunk.HelperOf(b.here.proto, fn) {
	case chunk.Power:
		return []Value{b.apply2(portable.Pow, arguments[0], arguments[1])}
	case chunk.Concat:
		return pureForPrimitives(fn)(b, arguments)
	}
	switch native := b.native(title); {
	case native != nil:
		return native(b, arguments)
	case title == "" && b.compiler.titles[fn] == "":
		b.Refuse("it calls a function that is not written in Lua")
	case !pure:
		b.Refuse("it calls %s, which is not compiled", title+b.compiler.titles[fn])
	}
	// A declared function looks at how its caller wrote a nil or a table, to catch a misspelt global.
	if i := slices.IndexFunc(arguments, func(v Value) bool { return v.isNil() || v.kind == localTableKind }); i >= 0 {
		b.Refuse("it passes %v to %s", arguments[i], title)
	}
	return b.callBoxed(fn, arguments)
}

// callBoxed calls a Go function that changes nothing, as the interpreter would.
func (b *Builder) callBoxed(fn *glua.LFunction, arguments []Value) (results []Value) {
	b.Alone()
	boxes := make([]func(*Machine) glua.LValue, len(arguments))
	for i, v := range arguments {
		boxes[i] = b.Box(v)
	}
	n, exactly := b.wanted, b.wanted < 0
	if exactly {
		n = 1
	} else if n > maxResults {
		b.Refuse("it takes more than %d results from a call", maxResults)
	}
	main := &b.Machine
	host := b.compiler.host
	given := 0
	call := func(L *glua.LState) {
		base := L.GetTop()
		L.Push(fn)
		for _, box := range boxes {
			L.Push(box(main))
		}
		L.Call(len(boxes), glua.MultRet)
		given = L.GetTop() - base
		for i := range n {
			main.fetched[i] = L.Get(base + 1 + i)
		}
		L.SetTop(base)
	}
	b.Do(func(*Machine) bool {
		return host.Context().Err() == nil && host.Protect(call) == nil && (!exactly || given == n)
	})
	for slot := range n {
		results = append(results, pendingValue(slot))
	}
	return results
}
