package lower

import (
	"encoding/binary"
	"slices"
)

// joinSlot names the register that holds a value at every join of paths, so that paths which differ only in their numbers share code.
type joinSlot struct {
	kind         kind
	owner, place int // a frame and its register, or the negative of a table's number and its field
}

type move struct {
	kind     kind
	to, from int32
}

// joiner puts a state into its canonical form.
type joiner struct {
	*Builder
	key     []byte
	moves   []move
	kept    []table
	numbers map[int32]int32 // of the tables kept, by their old ones
}

// join jumps to the code that was made for the same canonical state, if there is any.
func (b *Builder) join() {
	const maxTables = 64
	j := joiner{Builder: b, numbers: map[int32]int32{}}
	for depth := range b.frames {
		f := &b.frames[depth]
		j.note(f.pc, f.top)
		j.canonicalize(&f.fn, depth, -1)
		live := b.flowOf(f.fn.proto).live[f.pc]
		for register := range f.registers {
			if !live.has(register) {
				f.registers[register] = null()
			} else if !f.registers[register].isNil() {
				j.canonicalize(&f.registers[register], depth, register)
			}
		}
	}
	for i := 0; i < len(j.kept); i++ {
		t := j.kept[i]
		j.note(int(t.access), len(t.fields))
		j.canonicalize(&t.list, -1-i, -1)
		for place := range t.fields {
			j.note(b.name(t.fields[place].key))
			j.canonicalize(&t.fields[place].value, -1-i, place)
		}
		j.kept[i] = t
	}
	if len(j.kept) > maxTables {
		b.Refuse("it keeps more than %d tables of its own", maxTables)
	}
	b.tables = j.kept
	b.forked = false
	b.serialOnly = false
	j.emitMoves()
	if at, made := b.versions[string(j.key)]; made {
		b.end(instruction{op: opLoop, yes: at})
	}
	b.versions[string(j.key)] = b.next()
}

func (p *program) name(thing any) int {
	if _, named := p.names[thing]; !named {
		p.names[thing] = len(p.names)
	}
	return p.names[thing]
}

func (j *joiner) note(numbers ...int) {
	for _, n := range numbers {
		j.key = binary.AppendVarint(j.key, int64(n))
	}
}

func (j *joiner) canonicalize(v *Value, owner, place int) {
	if v.isNumber() {
		*v = j.Number(*v).Value()
	}
	switch {
	case v.kind == localTableKind:
		if _, kept := j.numbers[v.at]; !kept {
			j.numbers[v.at] = int32(len(j.kept))
			j.kept = append(j.kept, j.tables[v.at])
		}
		v.at = j.numbers[v.at]
	case v.kind == constantKind, v.argument, v.at == noRegister, v.input != nil && v.kind != vectorKind && v.kind != textKind:
	default:
		h := joinSlot{v.kind, owner, place}
		if _, has := j.joinSlots[h]; !has {
			j.joinSlots[h] = j.allocate(v.kind)
			if v.kind == numberKind || v.kind == vectorKind {
				j.isJoinSlot[j.joinSlots[h]] = v.kind
			}
		}
		if v.at != j.joinSlots[h] {
			j.moves = append(j.moves, move{v.kind, j.joinSlots[h], v.at})
		}
		*v = Value{shape: v.shape, at: j.joinSlots[h]}
	}
	j.note(owner, place, j.name(*v))
}

// emitMoves makes the moves as if at once: a source that another move overwrites is copied first.
func (j *joiner) emitMoves() {
	for i, m := range j.moves {
		if slices.ContainsFunc(j.moves[:i], m.clobberedBy) {
			j.moves[i].from = j.allocate(m.kind)
			j.emit(move{m.kind, j.moves[i].from, m.from}.instruction())
		}
	}
	for _, m := range j.moves {
		j.emit(m.instruction())
	}
}

func (m move) instruction() instruction {
	op := opMoveRef
	switch m.kind {
	case numberKind:
		op = opMove
	case vectorKind:
		op = opMoveVec
	}
	return instruction{op: op, a: m.to, b: m.from}
}

func (m move) clobberedBy(earlier move) bool {
	switch mine, theirs := m.instruction().op, earlier.instruction().op; {
	case mine == opMove && theirs == opMoveVec: // a component is read where it lies
		return earlier.to <= m.from && m.from < earlier.to+3
	default:
		return mine == theirs && earlier.to == m.from
	}
}
