//go:build !amd64 || purego

package boids

func (*Group) seeVectorized([]Member) bool { return false }
