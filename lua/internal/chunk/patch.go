package chunk

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// patch finishes a compiled function and those inside it: constants, lines, sites, helpers and gotos.
func (r *rewriter) patch(proto *glua.FunctionProto) {
	info := &Info{Source: r.source, Sites: map[int]*Site{}, helpers: r.helpers}
	var definition *Site
	proto.LineDefined, definition = r.locate(proto.LineDefined)
	if definition != nil {
		info.Name = definition.function
	}
	proto.LastLineDefined, _ = r.locate(proto.LastLineDefined)
	if len(proto.DbgUpvalues) > math.MaxUint8 {
		r.fail(proto.LineDefined, "the function uses more than 255 locals of the functions around it")
	}
	if proto.IsVarArg != 0 { // A tail call loses the last register, which here may hold "arg".
		proto.NumUsedRegisters++
	}
	// The compiler reserves kilobytes for even the smallest function.
	proto.Code = slices.Clone(proto.Code)
	proto.DbgSourcePositions = slices.Clone(proto.DbgSourcePositions)
	r.restoreConstants(proto)
	for pc, tag := range proto.DbgSourcePositions {
		line, site := r.locate(tag)
		proto.DbgSourcePositions[pc] = line
		if site == nil {
			continue
		}
		info.Sites[pc] = site
		if site.jumps && Instruction(proto.Code[pc]).Op() == glua.OP_CLOSE {
			proto.Code[pc] = Encode(glua.OP_CLOSE, site.closes, 0, 0)
		}
	}
	r.renumberListBatches(proto)
	r.checkLoopLengths(proto)
	for i, constant := range proto.Constants {
		if text, ok := constant.(glua.LString); ok && r.helpers[Helper(text)] != nil {
			proto.Constants[i] = r.helpers[Helper(text)]
		}
	}
	proto.LineDefined += r.source.Before
	proto.LastLineDefined += r.source.Before
	for pc := range proto.DbgSourcePositions {
		proto.DbgSourcePositions[pc] += r.source.Before
	}
	proto.Constants = append(proto.Constants, &glua.LUserData{Value: info, Metatable: glua.LNil})
	for _, inner := range proto.FunctionPrototypes {
		r.patch(inner)
	}
}

// A constructor stores its list in numbered batches of 50. The compiler gives a
// call after a full batch that batch's number, stores a full batch again after
// each named field, and numbers every batch past 511 as 0.
func (r *rewriter) renumberListBatches(proto *glua.FunctionProto) {
	const largestOperand = 511
	var batches [256]int // so far, for the table in each register
	code := proto.Code
	for pc := 0; pc < len(code); pc++ {
		this := Instruction(code[pc])
		if this.Op() == glua.OP_NEWTABLE {
			batches[this.A()] = 0
		}
		if this.Op() != glua.OP_SETLIST {
			continue
		}
		before, first := Instruction(code[pc-1]), pc
		if this.C() == 0 { // The number is in the next word.
			pc++
		}
		afterField := before.A() == this.A() && (before.Op() == glua.OP_SETTABLE || before.Op() == glua.OP_SETTABLEKS)
		if afterField && this.B() == glua.FieldsPerFlush {
			code[first], code[pc] = Encode(glua.OP_NOP, 0, 0, 0), Encode(glua.OP_NOP, 0, 0, 0)
			continue
		}
		batches[this.A()]++
		switch batch := batches[this.A()]; {
		case this.C() == 0:
			code[pc] = uint32(batch)
		case batch <= largestOperand:
			code[pc] = Encode(glua.OP_SETLIST, this.A(), this.B(), batch)
		default:
			r.fail(proto.DbgSourcePositions[pc], "a list of 25550 items cannot end with a call; put the call in brackets")
		}
	}
}

// markMain also turns tail calls into calls, so that a traceback always reaches the script's own line.
func markMain(proto *glua.FunctionProto) {
	InfoOfProto(proto).Main = true
	for pc, word := range proto.Code {
		if this := Instruction(word); this.Op() == glua.OP_TAILCALL {
			proto.Code[pc] = Encode(glua.OP_CALL, this.A(), this.B(), 0)
		}
	}
}
