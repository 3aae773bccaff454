package engine

import "unsafe"

// PresenceByte lets machine code do [Handle.Alive]: the byte at this offset in a Handle then has this value.
func PresenceByte() (offset uintptr, alive byte) {
	return unsafe.Offsetof(Handle{}.presence), byte(inModel)
}
