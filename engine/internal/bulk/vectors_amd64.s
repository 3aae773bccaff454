//go:build !purego

#include "textflag.h"

// In each loop AX counts numbers up to CX, a chunk of four vectors at a time.
#define NEXT_CHUNK \
	ADDQ $16, AX \
	CMPQ AX, CX  \
	JLT  loop

// REDUCE combines all the lanes of four vectors in X0.
#define REDUCE(op, a, b, c, d) \
	op           a, b, b    \
	op           c, d, d    \
	op           b, d, Y0   \
	VEXTRACTF128 $1, Y0, X1 \
	op           X0, X1, X0 \
	VPERMILPD    $1, X0, X1 \
	op           X0, X1, X0

// func sum(values []float64) float64
TEXT ·sum(SB), NOSPLIT, $0-32
	MOVQ   values_base+0(FP), SI
	MOVQ   values_len+8(FP), CX
	XORQ   AX, AX
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5

loop:
	VADDPD (SI)(AX*8), Y2, Y2
	VADDPD 32(SI)(AX*8), Y3, Y3
	VADDPD 64(SI)(AX*8), Y4, Y4
	VADDPD 96(SI)(AX*8), Y5, Y5
	NEXT_CHUNK
	REDUCE(VADDPD, Y2, Y3, Y4, Y5)
	VMOVSD X0, ret+24(FP)
	VZEROUPPER
	RET

#define START_EXTREMES(least, greatest) \
	VBROADCASTSD (SI), least \
	VBROADCASTSD (SI), greatest

#define EXTREMES(at, least, greatest) \
	VMOVUPD at(SI)(AX*8), Y0 \
	VMINPD  Y0, least, least \
	VMAXPD  Y0, greatest, greatest

// func extremes(values []float64) (low, high float64)
TEXT ·extremes(SB), NOSPLIT, $0-40
	MOVQ values_base+0(FP), SI
	MOVQ values_len+8(FP), CX
	XORQ AX, AX
	START_EXTREMES(Y2, Y6)
	START_EXTREMES(Y3, Y7)
	START_EXTREMES(Y4, Y8)
	START_EXTREMES(Y5, Y9)

loop:
	EXTREMES(0, Y2, Y6)
	EXTREMES(32, Y3, Y7)
	EXTREMES(64, Y4, Y8)
	EXTREMES(96, Y5, Y9)
	NEXT_CHUNK
	REDUCE(VMINPD, Y2, Y3, Y4, Y5)
	VMOVSD X0, low+24(FP)
	REDUCE(VMAXPD, Y6, Y7, Y8, Y9)
	VMOVSD X0, high+32(FP)
	VZEROUPPER
	RET

#define ADD_SCALED(at) \
	VMULPD  at(DX)(AX*8), Y1, Y0 \
	VADDPD  at(SI)(AX*8), Y0, Y0 \
	VMOVUPD Y0, at(DI)(AX*8)

// func addScaled(result []float64, y, x *float64, h float64)
TEXT ·addScaled(SB), NOSPLIT, $0-48
	MOVQ         result_base+0(FP), DI
	MOVQ         result_len+8(FP), CX
	MOVQ         y+24(FP), SI
	MOVQ         x+32(FP), DX
	VBROADCASTSD h+40(FP), Y1
	XORQ         AX, AX

loop:
	ADD_SCALED(0)
	ADD_SCALED(32)
	ADD_SCALED(64)
	ADD_SCALED(96)
	NEXT_CHUNK
	VZEROUPPER
	RET

#define DIFFERENCE(at) \
	VMOVUPD at(SI)(AX*8), Y0 \
	VMOVUPD at(BX)(AX*8), Y1 \
	VMOVUPD at(DX)(AX*8), Y2 \
	VSUBPD  Y1, Y0, Y0       \
	VSUBPD  Y1, Y2, Y2       \
	VMULPD  Y3, Y0, Y0       \
	VMULPD  Y4, Y2, Y2       \
	VADDPD  Y2, Y0, Y0       \
	VMOVUPD Y0, at(DI)(AX*8)

// func difference(result []float64, u *float64, stride int, a, b float64)
TEXT ·difference(SB), NOSPLIT, $0-56
	MOVQ         result_base+0(FP), DI
	MOVQ         result_len+8(FP), CX
	MOVQ         u+24(FP), SI
	MOVQ         stride+32(FP), AX
	LEAQ         (SI)(AX*8), BX
	LEAQ         (BX)(AX*8), DX
	VBROADCASTSD a+40(FP), Y3
	VBROADCASTSD b+48(FP), Y4
	XORQ         AX, AX

loop:
	DIFFERENCE(0)
	DIFFERENCE(32)
	DIFFERENCE(64)
	DIFFERENCE(96)
	NEXT_CHUNK
	VZEROUPPER
	RET
