#include "textflag.h"

// func call(code uintptr, argument unsafe.Pointer, storesPointers bool) int32
TEXT ·call(SB), NOSPLIT, $8-28
	CMPB storesPointers+16(FP), $0
	JEQ  run
	CMPL runtime·writeBarrier(SB), $0
	JEQ  run
	MOVL $-1, ret+24(FP)
	RET

run:
	MOVQ  code+0(FP), AX
	MOVQ  argument+8(FP), DI
	XORPS X15, X15
	CALL  AX
	MOVL  AX, ret+24(FP)
	RET
