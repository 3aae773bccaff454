//go:build !amd64 && !arm64

package asm

import "unsafe"

func call(uintptr, unsafe.Pointer, bool) int32 { return Refused }
