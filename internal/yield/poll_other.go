//go:build !js

package yield

// Poll does nothing where goroutines are preempted.
func Poll() {}
