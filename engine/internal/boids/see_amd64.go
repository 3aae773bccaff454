//go:build !purego

package boids

import "golang.org/x/sys/cpu"

// seeVectorized reports whether the processor could do it.
func (g *Group) seeVectorized(others []Member) bool {
	if cpu.X86.HasAVX2 {
		seeAVX2(g, &others[0], len(others))
	}
	return cpu.X86.HasAVX2
}

//go:noescape
func seeAVX2(group *Group, others *Member, n int)
