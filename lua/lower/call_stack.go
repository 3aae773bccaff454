package lower

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"
)

// This file has the calls of a script that are not inlined, such as recursive ones. A function uses the same registers of the
// machine at every depth, so a call saves its caller's values on a stack, and then the number of its callSite. A return tests
// that number, and starts a path for each caller, which so gets the results in registers.

type callStack struct {
	values []glua.LValue
	top    int
	limit  int // for top. The interpreter has room for that many frames, and a call saves at least one value for each.
	room   int
}

// A callSite has the caller's frames, in which each saved value is pending at its place below the top.
type callSite struct {
	frames []frame
	caller *snapshot
	saved  []Value
}

func (c *callStack) setRoom(room int) {
	c.room = room
	c.limit = min(room, len(c.values))
}

func (c *callStack) grow(slots int) bool {
	if c.top+slots > c.room {
		return false
	}
	c.values = append(c.values, make([]glua.LValue, c.top+slots)...)
	c.setRoom(c.room)
	c.top += slots
	return true
}

// latestCall is the number of the callSite on top of the stack.
func (c *callStack) latestCall() int { return int(c.values[c.top-1].(glua.LNumber)) }

// callOutOfLine goes on with the callee as the only frame.
func (b *Builder) callOutOfLine(callee frame, into, wanted int) {
	caller := b.clone()
	caller.suspend(into, wanted)
	caller.dropDead()
	caller.unloadCaptured()
	caller.tables = nil
	site := &callSite{frames: caller.frames}
	var places []*Value
	caller.eachValue(func(v *Value) {
		b.escape(*v)
		if v.kind != constantKind && v.kind != unloadedKind && !v.argument {
			places = append(places, v)
		}
	})
	for _, v := range callee.registers {
		if v.kind == localTableKind {
			b.escape(v)
		}
	}
	slots := len(places) + 1
	grow := func(m *Machine) bool { return m.calls.grow(slots) }
	b.withFallback(instruction{op: opPush, c: int32(slots), step: grow}, func() {})
	save := func(place int, v Value) {
		b.emit(instruction{op: opStack, c: int32(place - slots)})
		b.fillSlot(v)
	}
	for i, v := range places {
		site.saved = append(site.saved, *v)
		save(i, *v)
		v.kind = pendingKind
		v.at = int32(i - slots)
	}
	save(slots-1, Constant(glua.LNumber(len(b.callSites))))
	site.caller = caller.snapshot()
	b.callSites = append(b.callSites, site)
	*b.state = state{frames: []frame{callee}, mustJoin: true}
}

// returnOutOfLine ends the path.
func (b *Builder) returnOutOfLine(results []Value) {
	b.emit(instruction{op: opStack, c: -1})
	id := b.loadKnown(Number(0).Value())
	b.addStub(stub{
		state: b.state,
		makeGuard: func(b *Builder) instruction {
			return instruction{op: opEqual, a: id.at, b: int32(b.constant(float64(b.calls.latestCall())))}
		},
		begin: func(b *Builder) { b.restoreCaller(b.callSites[b.calls.latestCall()], results) },
	})
	panic(pathEnd{})
}

func (b *Builder) restoreCaller(site *callSite, results []Value) {
	slots := int32(len(site.saved) + 1)
	caller := (&state{frames: site.frames}).clone()
	caller.eachValue(func(v *Value) {
		if v.kind == pendingKind {
			b.emit(instruction{op: opStack, c: v.at})
			*v = b.loadKnown(site.saved[v.at+slots])
		}
	})
	b.emit(instruction{op: opPop, c: slots})
	*b.state = state{frames: caller.frames, tables: b.tables, runLength: longRun, mustJoin: true}
	b.resume(results)
}

// loadKnown loads the slot, which has the shape of another value, into new registers.
func (b *Builder) loadKnown(like Value) Value {
	v := Value{shape: like.shape, at: b.allocate(like.kind)}
	load := instruction{op: opLoadRef, a: v.at, constant: typeExamples[v.Type()]}
	switch v.kind {
	case numberKind:
		load.op = opLoadNumber
		load.constant = zero
	case vectorKind:
		v.wrapper = int32(b.NewRef())
		load.op = opLoadVec
		load.c = v.wrapper
		load.constant = b.compiler.options.Box(Vector{})
	case objectKind:
		load = loadObject(Ref(v.at), v.class)
	}
	load.no, load.yes = b.next()+1, b.next()+2
	b.emit(load)
	b.emit(instruction{op: opFinish}) // never reached
	return v
}

func (m *Machine) stackSlot(offset int32) *glua.LValue {
	return &m.calls.values[m.calls.top+int(offset)]
}

const (
	callsOffset = unsafe.Offsetof(Machine{}.calls)
	stackValues = callsOffset + unsafe.Offsetof(callStack{}.values)
	stackTop    = callsOffset + unsafe.Offsetof(callStack{}.top)
	stackLimit  = callsOffset + unsafe.Offsetof(callStack{}.limit)
)
