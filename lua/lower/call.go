package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/portable"
	"github.com/simsh/simsh/lua/internal/chunk"
)

// call puts the results in the registers from into on. A negative wanted means all there are.
func (b *Builder) call(callee Value, arguments []Value, into, wanted int) {
	if callee.kind == tableKind || callee.kind == localTableKind {
		arguments = slices.Insert(arguments, 0, callee)
		callee = b.metamethod(callee, "__call")
	}
	b.wanted = wanted
	switch fn, inGo := callee.known.(*glua.LFunction); {
	case callee.kind == functionKind:
		b.callLua(callee, arguments, into, wanted)
	case callee.kind == specialKind && callee.special.Call != nil:
		b.receive(into, wanted, callee.special.Call(b, slices.Insert(arguments, 0, callee)))
	case inGo:
		b.receive(into, wanted, b.callGo(fn, arguments))
	case callee.Type() == glua.LTFunction:
		b.Refuse("it calls a function that is not written in Lua")
	default:
		b.Fail("it calls %v", callee)
	}
}

// maxInlineDepth counts the outermost function too.
const maxInlineDepth = 32

func (b *Builder) callLua(fn Value, arguments []Value, into, wanted int) {
	callee := b.newFrame(fn, arguments)
	switch {
	case b.isScript() && !b.shouldInline(fn.proto):
		b.callOutOfLine(callee, into, wanted)
	case len(b.frames) == maxInlineDepth:
		b.Refuse("its calls go more than %d deep", maxInlineDepth)
	default:
		b.suspend(into, wanted)
		b.frames = append(b.frames, callee)
	}
}

func (b *Builder) newFrame(fn Value, arguments []Value) frame {
	function := b.compiler.function(fn.proto)
	if fn.proto.IsVarArg != 0 || function.profile == nil {
		b.Refuse("a function here takes ...; name its parameters")
	}
	function.isCompiled = true
	arguments = arguments[:min(len(arguments), int(fn.proto.NumParameters))]
	return frame{fn: fn, flow: either(b.isScript(), function.flow, function.ruleFlow), registers: slices.Clone(arguments)}
}

// shouldInline keeps a script's code from growing with the whole tree of its calls.
func (b *Builder) shouldInline(proto *glua.FunctionProto) bool {
	const tiny, small, shallow = 16, 200, 4
	switch size := len(proto.Code); {
	case len(b.frames) == maxInlineDepth || slices.ContainsFunc(b.frames, func(f frame) bool { return f.fn.proto == proto }):
		return false
	case size <= tiny:
		return true
	default:
		return size <= small && len(b.frames) <= shallow && b.translated < maxTranslated/4
	}
}

// suspend makes the innermost frame wait for a call.
func (s *state) suspend(into, wanted int) {
	f := s.frame()
	f.isCalling = true
	f.into = into
	f.wanted = wanted
	if !f.callsMetamethod() {
		f.dropFrom(into)
	}
}

// resume gives the innermost frame the results of the call that it waits for.
func (b *Builder) resume(results []Value) {
	f := b.frame()
	f.isCalling = false
	if f.callsMetamethod() {
		f.set(f.into, nth(results, 0))
	} else {
		b.receive(f.into, f.wanted, results)
	}
}

func (f *frame) dropFrom(first int) {
	for register := first; register < len(f.registers); register++ {
		f.drop(register)
	}
}

// returnFrom returns from the innermost function.
func (b *Builder) returnFrom(results []Value) {
	switch {
	case len(b.frames) > 1:
		b.frames = b.frames[:len(b.frames)-1]
		b.resume(results)
		b.mustJoin = b.forked
	case b.isScript():
		b.returnOutOfLine(results)
	default:
		b.rule.signature.Result(b, nth(results, 0))
		if !b.hasSteps {
			b.emit(instruction{op: opNextItem})
		}
		b.end(instruction{op: opFinish})
	}
}

// receive puts the results of a call in the registers from base on, and empties those above.
func (b *Builder) receive(base, wanted int, results []Value) {
	if wanted < 0 && b.pendingTest != nil {
		b.Refuse("it passes on all that an iterator gives")
	}
	f := b.frame()
	f.dropFrom(base)
	if wanted < 0 {
		wanted = len(results)
	}
	f.top = base + wanted // "return (f())" goes by the top too
	for i := range wanted {
		f.set(base+i, nth(results, i))
	}
}

// native finds the Native for a title such as "Vec:len", or nil.
func (b *Builder) native(title string) Native {
	native := b.compiler.options.Natives[title]
	if native != nil && b.isScript() {
		return withoutSpecials(title, native)
	}
	if native == nil || b.rule.signature.Special == nil {
		return native
	}
	special := b.rule.signature.Special
	return func(b *Builder, arguments []Value) []Value {
		if results := special(b, title, arguments); results != nil {
			return results
		}
		return native(b, arguments)
	}
}

// withoutSpecials takes back a native whose result a script could not hand to the interpreter.
func withoutSpecials(title string, native Native) Native {
	return func(b *Builder, arguments []Value) []Value {
		start := b.next()
		results := native(b, arguments)
		if slices.ContainsFunc(results, func(v Value) bool { return v.kind == specialKind }) {
			b.code, b.sites, b.exits = b.code[:start], b.sites[:start], b.exits[:start]
			b.Refuse("it calls %s, which is compiled only in a rule", title)
		}
		return results
	}
}

func (b *Builder) callGo(fn *glua.LFunction, arguments []Value) []Value {
	title, pure := b.compiler.registry.Title(fn)
	if native := b.compiler.standard[fn]; native != nil {
		return native(b, arguments)
	}
	switch chunk.HelperOf(b.here.proto, fn) {
	case chunk.Power:
		return []Value{b.apply2(portable.Pow, arguments[0], arguments[1])}
	case chunk.Concat:
		return b.concat(fn, arguments)
	}
	switch native := b.native(title); {
	case native != nil:
		return native(b, arguments)
	case title == "" && b.compiler.titles[fn] == "":
		b.Refuse("it calls a function that is not written in Lua")
	case !pure || b.isScript(): // A warning must find the line in a frame that is up to date.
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
	b.RequireSerial()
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
