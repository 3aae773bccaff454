#include "textflag.h"

// func call(code uintptr, argument unsafe.Pointer, storesPointers bool) int32
TEXT ·call(SB), NOSPLIT, $16-28
	MOVBU storesPointers+16(FP), R0
	CBZ   R0, run
	MOVWU runtime·writeBarrier(SB), R0
	CBZ   R0, run
	MOVW  $-1, R0
	MOVW  R0, ret+24(FP)
	RET

run:
	MOVD code+0(FP), R0
	MOVD argument+8(FP), R1
	VEOR V15.B16, V15.B16, V15.B16
	CALL (R0)
	MOVW R0, ret+24(FP)
	RET
