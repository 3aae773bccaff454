package asm

import (
	"runtime"
	"unsafe"
)

// Code is machine code that can run. Its memory is never writable and executable at once, and is freed with it.
type Code struct{ start uintptr }

// Load copies code to executable memory. The system may forbid that.
func Load(code []byte) (*Code, error) {
	mapped, err := mapCode(code)
	if err != nil {
		return nil, err
	}
	c := &Code{uintptr(unsafe.Pointer(&mapped[0]))}
	runtime.AddCleanup(c, unmapCode, mapped)
	return c, nil
}

// Refused is the result of a call that did not run.
const Refused = -1

// Call runs the code from an offset, and gives the operand of its Return.
//
// Go's collector needs a write barrier on each store of a pointer while it is marking, and the code has none. So code that
// stores pointers is refused at those times. Marking cannot start during a call, since that needs every goroutine to stop first.
func (c *Code) Call(offset int32, argument unsafe.Pointer, storesPointers bool) int32 {
	result := call(c.start+uintptr(offset), argument, storesPointers)
	runtime.KeepAlive(c)
	return result
}
