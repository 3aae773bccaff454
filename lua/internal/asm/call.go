//go:build amd64 || arm64

package asm

import "unsafe"

//go:noescape
func call(code uintptr, argument unsafe.Pointer, storesPointers bool) int32
