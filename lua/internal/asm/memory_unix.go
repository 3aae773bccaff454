//go:build linux || darwin

package asm

import "golang.org/x/sys/unix"

const canMapCode = true

// mapCode relies on the system to flush the instruction cache when a new page becomes executable.
func mapCode(code []byte) ([]byte, error) {
	mapped, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	copy(mapped, code)
	if err := unix.Mprotect(mapped, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmapCode(mapped)
		return nil, err
	}
	return mapped, nil
}

func unmapCode(mapped []byte) { _ = unix.Munmap(mapped) }
