//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define LESS $1
#define UNEQUAL $4

// ADD_IF adds a value to a sum in the lanes that a mask chooses. It spoils Y15.
#define ADD_IF(mask, value, sum) \
	VANDPD mask, value, Y15; \
	VADDPD Y15, sum, sum

// Y0 to Y9 are the sums, in the order of Group; Y10 to Y12 the offset; Y13 its square; Y14 the lanes that see it.
// func seeAVX2(group *Group, others *Member, n int)
TEXT ·seeAVX2(SB), NOSPLIT, $0-24
	MOVQ group+0(FP), AX
	MOVQ others+8(FP), SI
	MOVQ n+16(FP), CX
	VMOVUPD Group_count+0(AX), Y0
	VMOVUPD Group_offsets+0(AX), Y1
	VMOVUPD Group_offsets+32(AX), Y2
	VMOVUPD Group_offsets+64(AX), Y3
	VMOVUPD Group_velocities+0(AX), Y4
	VMOVUPD Group_velocities+32(AX), Y5
	VMOVUPD Group_velocities+64(AX), Y6
	VMOVUPD Group_crowding+0(AX), Y7
	VMOVUPD Group_crowding+32(AX), Y8
	VMOVUPD Group_crowding+64(AX), Y9

next:
	VBROADCASTSD Member_Pos+0(SI), Y10
	VSUBPD Group_pos+0(AX), Y10, Y10
	VBROADCASTSD Member_Pos+8(SI), Y11
	VSUBPD Group_pos+32(AX), Y11, Y11
	VBROADCASTSD Member_Pos+16(SI), Y12
	VSUBPD Group_pos+64(AX), Y12, Y12
	VMULPD Y10, Y10, Y13
	VMULPD Y11, Y11, Y15
	VADDPD Y15, Y13, Y13
	VMULPD Y12, Y12, Y15
	VADDPD Y15, Y13, Y13

	VBROADCASTSD Member_Index(SI), Y15
	VCMPPD UNEQUAL, Group_index(AX), Y15, Y15
	VCMPPD LESS, Group_sight(AX), Y13, Y14
	VANDPD Y15, Y14, Y14
	VCMPPD LESS, Group_closer(AX), Y13, Y13
	VANDPD Y14, Y13, Y13

	VBROADCASTSD one<>(SB), Y15
	ADD_IF(Y14, Y15, Y0)
	ADD_IF(Y14, Y10, Y1)
	ADD_IF(Y14, Y11, Y2)
	ADD_IF(Y14, Y12, Y3)
	VBROADCASTSD Member_Vel+0(SI), Y15
	ADD_IF(Y14, Y15, Y4)
	VBROADCASTSD Member_Vel+8(SI), Y15
	ADD_IF(Y14, Y15, Y5)
	VBROADCASTSD Member_Vel+16(SI), Y15
	ADD_IF(Y14, Y15, Y6)
	ADD_IF(Y13, Y10, Y7)
	ADD_IF(Y13, Y11, Y8)
	ADD_IF(Y13, Y12, Y9)

	ADDQ $Member__size, SI
	DECQ CX
	JNZ  next

	VMOVUPD Y0, Group_count+0(AX)
	VMOVUPD Y1, Group_offsets+0(AX)
	VMOVUPD Y2, Group_offsets+32(AX)
	VMOVUPD Y3, Group_offsets+64(AX)
	VMOVUPD Y4, Group_velocities+0(AX)
	VMOVUPD Y5, Group_velocities+32(AX)
	VMOVUPD Y6, Group_velocities+64(AX)
	VMOVUPD Y7, Group_crowding+0(AX)
	VMOVUPD Y8, Group_crowding+32(AX)
	VMOVUPD Y9, Group_crowding+64(AX)
	VZEROUPPER
	RET

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8
