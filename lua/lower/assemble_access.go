package lower

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/asm"
	"github.com/simsh/simsh/lua/internal/vm"
)

// Machine code holds the addresses of the instructions' constants. Go does not move those, and the program keeps them alive.

func address(pointer unsafe.Pointer) int64 { return int64(uintptr(pointer)) }

// typeInValue and typeInRef are the first word of a value as an LValue and as an any.
func typeInValue(value glua.LValue) int64 { return address(wordsOf(&value).kind) }
func typeInRef(value any) int64           { return address(wordsOf(&value).kind) }

var slotType, slotData = mem(slotReg, 0), mem(slotReg, dataWord)

// lengthWord is the offset of the length in a slice or a string.
const lengthWord = 8

// access assembles an instruction that finds or writes a Lua value.
func (a *assembly) access(pc int32, in *instruction) {
	switch in.op {
	case opMoveRef:
		a.Load(temp0, refType(in.b))
		a.Store(refType(in.a), temp0)
		a.setRef(in.a, refData(in.b))
	case opEnvironment:
		a.StoreConst(refType(in.a), typeInRef((*glua.LTable)(nil)))
		a.setRef(in.a, mem(a.ref(in.b), int32(unsafe.Offsetof(glua.LFunction{}.Env))))
	case opLength:
		a.length(pc, in)
	case opElement, opElementToSet:
		a.element(pc, in)
	case opField, opFieldToSet:
		a.field(pc, in)
	case opMetatable:
		a.AddConst(slotReg, a.ref(in.b), int32(unsafe.Offsetof(glua.LTable{}.Metatable)))
	case opUpvalue:
		a.upvalue(in)
	case opRegister:
		a.Load(temp0, inMachine(unsafe.Offsetof(Machine{}.registers)))
		a.AddConst(slotReg, temp0, in.c*valueSize)
	case opStack:
		a.Load(temp0, inMachine(stackValues))
		a.Load(temp1, inMachine(stackTop))
		a.AddConst(temp1, temp1, in.c)
		a.item(slotReg, temp1)
	case opFetched:
		a.AddConst(slotReg, machineReg, int32(unsafe.Offsetof(Machine{}.fetched))+in.c*valueSize)
	case opStoreNumber:
		a.storeNumber(pc, in)
	case opStoreRef:
		a.StoreConst(slotType, typeInValue(in.constant))
		a.Store(slotData, a.ref(in.b))
	case opStoreConstant:
		a.StoreConst(slotType, typeInValue(in.constant))
		a.StoreConst(slotData, address(wordsOf(&in.constant).data))
	}
}

// item puts in a register the address of a value in an array, which starts at temp0.
func (a *assembly) item(to, index asm.Reg) {
	a.AddScaled(temp1, index, index, 0)
	a.AddScaled(to, temp0, temp1, 3)
}

func (a *assembly) element(pc int32, in *instruction) {
	table, index, slow := a.ref(in.b), a.index(in.c), a.slow(pc)
	length, outside := mem(table, vm.TableArray+lengthWord), slow
	if in.op == opElementToSet {
		outside = a.NewLabel()
	}
	a.BranchMem(index, asm.NotBelow, length, outside)
	a.Load(temp0, mem(table, vm.TableArray))
	a.item(slotReg, index)
	if in.op == opElement {
		return
	}
	// The rest is [vm.SlotToSet], for a table that has no keys but its array's.
	empty, done := a.NewLabel(), a.NewLabel()
	a.BranchMemConst(slotType, asm.Equal, typeInValue(glua.LNil), empty)
	a.Bind(done)
	requirePlain := func() {
		a.BranchMemConst(mem(table, int32(unsafe.Offsetof(glua.LTable{}.Metatable))), asm.NotEqual, typeInValue(glua.LNil), slow)
		a.BranchMemConst(mem(table, vm.TableKeys+lengthWord), asm.NotEqual, 0, slow)
	}
	a.later = append(a.later, func() {
		a.Bind(empty)
		requirePlain()
		a.Jump(done)

		a.Bind(outside)
		a.BranchMem(index, asm.NotEqual, length, slow)
		a.BranchMem(index, asm.NotBelow, mem(table, vm.TableArray+2*lengthWord), slow)
		a.BranchConst(index, asm.NotBelow, int64(glua.MaxArrayIndex-1), slow)
		requirePlain()
		a.AddConst(temp0, index, 1)
		a.Store(length, temp0)
		a.Load(temp0, mem(table, vm.TableArray))
		a.item(slotReg, index)
		a.StoreConst(slotType, typeInValue(glua.LNil))
		a.StoreConst(slotData, address(wordsOf(&someNil).data))
		a.Jump(done)
	})
}

// length is for a table whose array does not end in nil.
func (a *assembly) length(pc int32, in *instruction) {
	table, result, isEmpty := a.ref(in.b), a.spare(), a.NewLabel()
	a.Load(temp1, mem(table, vm.TableArray+lengthWord))
	a.Convert(result, temp1)
	a.BranchConst(temp1, asm.Equal, 0, isEmpty)
	a.Load(temp0, mem(table, vm.TableArray))
	a.item(temp0, temp1)
	a.BranchMemConst(mem(temp0, -valueSize), asm.Equal, typeInValue(glua.LNil), a.slow(pc))
	a.Bind(isEmpty)
	a.setNumber(in.a, result, positive)
}

// field checks what the inline cache last found.
func (a *assembly) field(pc int32, in *instruction) {
	f, table, slow := in.field, a.ref(in.b), a.slow(pc)
	if f.Finding == vm.NotKnown || f.Finding == vm.NotInSmallMap && in.op == opFieldToSet {
		a.Jump(slow)
		return
	}
	empty := slow
	if f.Finding == vm.NotInSmallMap {
		empty = a.NewLabel()
	}
	a.Load(temp0, mem(table, vm.TableFields))
	a.BranchConst(temp0, asm.Equal, 0, empty)
	a.BranchMemConst(mem(temp0, vm.MapTables), either(f.Finding == vm.InLargeMap, asm.Equal, asm.NotEqual), 0, slow)
	a.Load(temp0, mem(temp0, vm.MapDirectory))
	if f.Finding == vm.InLargeMap {
		a.Load(temp0, mem(temp0, 0))
		a.BranchMemConst(mem(temp0, vm.TableLastGroup), asm.Less, int64(f.Slot/vm.GroupSlots), slow)
		a.Load(temp0, mem(temp0, vm.TableGroups))
	} else {
		a.BranchConst(temp0, asm.Equal, 0, empty)
	}
	if f.Finding == vm.NotInSmallMap {
		a.lacks(f.Key, slow)
		a.Bind(empty)
		a.Const(slotReg, address(unsafe.Pointer(&someNil)))
		return
	}
	offset := vm.SlotOffset(f.Slot)
	a.BranchMemConst(mem(temp0, offset), asm.NotEqual, address(unsafe.Pointer(unsafe.StringData(f.Key))), slow)
	a.BranchMemConst(mem(temp0, offset+lengthWord), asm.NotEqual, int64(len(f.Key)), slow)
	a.AddConst(slotReg, temp0, offset+vm.SlotValue)
}

// lacks checks that each key of the group at temp0 differs from one in its length or its last byte.
func (a *assembly) lacks(key string, unsure asm.Label) {
	last := len(key) - 1
	for slot := range vm.GroupSlots {
		offset, sameLength, differs := vm.SlotOffset(slot), a.NewLabel(), a.NewLabel()
		a.BranchMemConst(mem(temp0, offset+lengthWord), asm.Equal, int64(len(key)), sameLength)
		a.Bind(differs)
		a.later = append(a.later, func() {
			a.Bind(sameLength)
			a.Load(temp1, mem(temp0, offset))
			a.LoadByte(temp1, mem(temp1, int32(last)))
			a.BranchConst(temp1, asm.NotEqual, int64(key[last]), differs)
			a.Jump(unsure)
		})
	}
}

func (a *assembly) upvalue(in *instruction) {
	done := a.NewLabel()
	a.Load(temp0, mem(a.ref(in.b), int32(unsafe.Offsetof(glua.LFunction{}.Upvalues))))
	a.Load(temp1, mem(temp0, 8*in.c))
	a.AddConst(slotReg, temp1, vm.UpvalueValue)
	a.LoadByte(temp0, mem(temp1, vm.UpvalueClosed))
	a.BranchConst(temp0, asm.NotEqual, 0, done)
	a.Load(temp0, mem(temp1, vm.UpvalueStack))
	a.BranchConst(temp0, asm.Equal, 0, done)
	a.Load(temp0, mem(temp0, 0))
	a.Load(temp1, mem(temp1, vm.UpvalueIndex))
	a.item(slotReg, temp1)
	a.Bind(done)
}

// storeNumber is [numberBoxes.store], until the page is full.
func (a *assembly) storeNumber(pc int32, in *instruction) {
	boxes := unsafe.Offsetof(Machine{}.boxes)
	owned := inMachine(boxes + unsafe.Offsetof(numberBoxes{}.owned))
	used := inMachine(boxes + unsafe.Offsetof(numberBoxes{}.used))
	room := inMachine(boxes + unsafe.Offsetof(numberBoxes{}.room))
	x, write := a.exact(in.b), a.NewLabel()
	a.Load(temp0, slotData)
	a.AddConst(temp1, temp0, 0)
	a.SubtractMem(temp1, owned)
	a.BranchMem(temp1, asm.Below, used, write)
	a.Load(temp1, used)
	a.BranchMem(temp1, asm.NotBelow, room, a.slow(pc))
	a.Load(temp0, owned)
	a.AddScaled(temp0, temp0, temp1, 0)
	a.AddConst(temp1, temp1, boxSize)
	a.Store(used, temp1)
	a.StoreConst(slotType, address(numberType))
	a.Store(slotData, temp0)
	a.Bind(write)
	a.StoreFloat(mem(temp0, 0), x)
}

// guard tests the slot, and loads it.
func (a *assembly) guard(in *instruction) {
	otherwise := a.target(in.no)
	a.BranchMemConst(slotType, asm.NotEqual, typeInValue(in.constant), otherwise)
	loadRef := func(r int32) {
		a.StoreConst(refType(r), typeInRef(in.constant))
		a.setRef(r, slotData)
	}
	switch in.op {
	case opLoadNumber:
		a.Load(temp0, slotData)
		a.loadNumber(in.a, mem(temp0, 0))
	case opLoadRef:
		loadRef(in.a)
	case opLoadFunction:
		a.Load(temp0, slotData)
		proto := mem(temp0, int32(unsafe.Offsetof(glua.LFunction{}.Proto)))
		a.BranchMemConst(proto, asm.NotEqual, address(unsafe.Pointer(in.constant.(*glua.LFunction).Proto)), otherwise)
		loadRef(in.a)
	case opLoadVec:
		const value = int32(unsafe.Offsetof(glua.LUserData{}.Value))
		a.Load(temp0, slotData)
		a.BranchMemConst(mem(temp0, value), asm.NotEqual, typeInRef(in.constant.(*glua.LUserData).Value), otherwise)
		a.Load(temp0, mem(temp0, value+dataWord))
		a.loadVec(in.a, temp0, 0)
		if in.c != noRegister {
			loadRef(in.c)
		}
	case opIs:
		switch constant := in.constant.(type) {
		case glua.LBool:
			a.Load(temp0, slotData)
			a.LoadByte(temp0, mem(temp0, 0))
			a.BranchConst(temp0, either(bool(constant), asm.Equal, asm.NotEqual), 0, otherwise)
		case *glua.LFunction:
			a.BranchMemConst(slotData, asm.NotEqual, address(unsafe.Pointer(constant)), otherwise)
		}
	}
}

func (a *assembly) condition(pc int32, in *instruction) {
	object := a.ref(in.b)
	if in.yes != 0 {
		a.Load(temp0, mem(object, in.yes))
		object = temp0
	}
	either(in.op == opHasNil, a.Load, a.LoadByte)(temp0, mem(object, in.c))
	a.BranchConst(temp0, asm.NotEqual, int64(in.a), a.slow(pc))
}

func (a *assembly) loadNumber(r int32, from asm.Mem) {
	x := a.spare()
	a.LoadFloat(x, from)
	a.setNumber(r, x, eitherSign)
}

func (a *assembly) loadVec(r int32, base asm.Reg, offset int32) {
	for axis := range int32(3) {
		a.loadNumber(r+axis, mem(base, offset+8*axis))
	}
}

func (a *assembly) nextRow(in *instruction) {
	const rows, next = int32(unsafe.Offsetof(Cursor{}.rows)), int32(unsafe.Offsetof(Cursor{}.next))
	cursor := a.ref(in.b)
	a.Load(temp1, mem(cursor, next))
	a.BranchMem(temp1, asm.NotBelow, mem(cursor, rows+lengthWord), a.target(in.no))
	a.AddConst(temp0, temp1, 1)
	a.Store(mem(cursor, next), temp0)
	a.StoreConst(refType(in.a), typeInRef(in.constant.(*glua.LUserData).Value))
	a.Load(temp0, mem(cursor, rows))
	a.AddScaled(temp1, temp1, temp1, 0) // A row is as long as two values.
	a.item(temp0, temp1)
	a.setRef(in.a, mem(temp0, int32(unsafe.Offsetof(row{}.object))))
	a.loadVec(in.c, temp0, int32(unsafe.Offsetof(row{}.vector)))
}
