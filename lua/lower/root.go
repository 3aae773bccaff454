package lower

// This file keeps the root frame of a script in step with the interpreter's registers.
// A register that a closure captures is stored at each write, so that the closure's upvalue can read it where it lies.

// root is nil in a rule, and in a call that was not inlined.
func (s *state) root() *frame {
	if !s.frames[0].isRoot {
		return nil
	}
	return &s.frames[0]
}

// loadRegister loads a register of the root frame. If that was not loaded yet, it ends the path with a guard and does not return.
func (b *Builder) loadRegister(register int) {
	if b.root().registers[register].kind != unloadedKind {
		return
	}
	b.emit(instruction{op: opRegister, c: int32(register)})
	b.rewind()
	b.dispatch(func(b *Builder, v Value) { b.root().registers[register] = v })
}

func (b *Builder) storeRegister(register int) {
	root := b.root()
	if root.stored.has(register) {
		return
	}
	b.escape(root.registers[register])
	b.emit(instruction{op: opRegister, c: int32(register)})
	b.fillSlot(root.registers[register])
	root.stored.add(register)
	if root.flow.captured.has(register) {
		b.forgetUpvalues()
	}
}

func (b *Builder) storeCaptured() {
	if root := b.root(); root != nil {
		for register := range root.flow.captured.below(root.flow.size) {
			b.storeRegister(register)
		}
	}
}

// unloadCaptured forgets the captured registers. It must follow anything that may have assigned to an upvalue.
func (s *state) unloadCaptured() {
	if root := s.root(); root != nil {
		for register := range root.flow.captured.below(root.flow.size) {
			root.drop(register)
		}
	}
}

// canonicalizeRoot comes before a join. It makes what is loaded and stored depend on the place alone, or each path would need code of its own.
// The loop that the place is in, or else the function, keeps in the machine the registers that it uses.
func (b *Builder) canonicalizeRoot() {
	root := b.root()
	region := root.flow.outerLoop[root.pc-either(root.isCalling, 1, 0)]
	if region == nil {
		region = &root.flow.whole
	}
	for register := range root.live().without(root.flow.captured).below(root.size()) {
		switch {
		case region.writes.has(register):
			b.loadRegister(register)
			root.stored.remove(register)
		case region.reads.has(register):
			b.loadRegister(register)
			b.storeRegister(register)
		default:
			b.storeRegister(register)
			root.drop(register)
		}
	}
	b.unloadCaptured()
}
