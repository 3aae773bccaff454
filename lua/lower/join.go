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
func (b *Builder) join(mayRepeat bool) {
	const maxTables, maxVersions = 64, 64
	b.dropDead()
	j := joiner{Builder: b, numbers: map[int32]int32{}}
	for _, f := range b.frames {
		j.note(b.name(f.fn.proto), f.pc)
	}
	place := string(j.key)
	if b.isScript() {
		b.limitVersions(mayRepeat, b.versionsAt[place])
	}
	for depth := range b.frames {
		f := &b.frames[depth]
		j.note(either(f.isCalling, -1, f.size()), either(f.isRoot, b.name(f.stored), -1))
		j.canonicalize(&f.fn, depth, -1)
		for register := range f.registers {
			if v := &f.registers[register]; !v.isNil() {
				j.canonicalize(v, depth, register)
			}
		}
	}
	for i := 0; i < len(j.kept); i++ {
		t := j.kept[i]
		j.note(int(t.access), len(t.fields))
		j.canonicalize(&t.list, -1-i, -1)
		j.canonicalize(&t.meta, -1-i, -2)
		for place := range t.fields {
			j.note(b.name(t.fields[place].key))
			j.canonicalize(&t.fields[place].value, -1-i, place)
		}
		j.kept[i] = t
	}
	at, made := b.versions[string(j.key)]
	switch {
	case len(j.kept) > maxTables:
		b.Refuse("it keeps more than %d tables of its own", maxTables)
	case !made && b.isScript() && b.versionsAt[place] >= maxVersions:
		b.Refuse("its values change type in too many ways")
	}
	j.emitMoves()
	if made {
		b.end(instruction{op: opJump, yes: at})
	}
	*b.state = state{frames: b.frames, tables: j.kept, runLength: longRun}
	b.versions[string(j.key)] = b.next()
	b.versionsAt[place]++
}

func (s *state) dropDead() {
	for depth := range s.frames {
		f := &s.frames[depth]
		live := f.live()
		for register := range f.registers {
			if !live.has(register) || register >= f.size() {
				f.drop(register)
			}
		}
	}
}

// limitVersions bounds how a script's paths can differ at a join. A loop keeps in registers only tables that look like
// records, since a list would have another length on each turn.
func (b *Builder) limitVersions(mayRepeat bool, versions int) {
	const fewVersions = 8
	if b.root() != nil {
		b.canonicalizeRoot()
	}
	var held []Value
	for _, f := range b.frames {
		held = append(held, f.registers...)
	}
	b.escapeTablesAndAliases(held, func(v Value) bool { return versions < fewVersions && (!mayRepeat || b.tables[v.at].isRecord()) })
}

// escapeTablesAndAliases makes real the tables that may not stay in registers, and any vec that is held twice.
// Moving that to two registers would make two vecs of it.
func (b *Builder) escapeTablesAndAliases(held []Value, mayStay func(table Value) bool) {
	var seen []Value
	for ; len(held) > 0; held = held[1:] {
		v := held[0]
		isRepeated := slices.ContainsFunc(seen, v.isSameObject)
		switch {
		case !v.lacksIdentity():
		case v.kind == vectorKind && isRepeated, v.kind == localTableKind && !mayStay(v):
			b.escape(v)
		case !isRepeated:
			seen = append(seen, v)
			for i := 0; v.kind == localTableKind && i < len(b.tables[v.at].fields); i++ {
				held = append(held, b.tables[v.at].fields[i].value)
			}
		}
	}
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
	if v.kind == constantKind && v.isNumber() {
		*v = j.Number(*v).Value()
	}
	switch {
	case v.kind == localTableKind:
		if _, kept := j.numbers[v.at]; !kept {
			j.numbers[v.at] = int32(len(j.kept))
			j.kept = append(j.kept, j.tables[v.at])
		}
		v.at = j.numbers[v.at]
	case v.kind == constantKind, v.kind == unloadedKind, v.argument, v.at == noRegister, v.input != nil && v.kind != vectorKind && v.kind != textKind:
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
		wrapper := Value{shape: shape{kind: opaqueKind}, at: v.wrapper}
		if v.wrapper != 0 {
			j.canonicalize(&wrapper, owner, place)
		}
		*v = Value{shape: v.shape, at: j.joinSlots[h], wrapper: wrapper.at}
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
