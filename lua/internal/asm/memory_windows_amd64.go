package asm

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

const canMapCode = true

func mapCode(code []byte) ([]byte, error) {
	size := uintptr(len(code))
	start, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	mapped := unsafe.Slice((*byte)(unsafe.Add(nil, start)), size)
	copy(mapped, code)
	var before uint32
	if err := windows.VirtualProtect(start, size, windows.PAGE_EXECUTE_READ, &before); err != nil {
		unmapCode(mapped)
		return nil, err
	}
	return mapped, nil
}

func unmapCode(mapped []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&mapped[0])), 0, windows.MEM_RELEASE)
}
