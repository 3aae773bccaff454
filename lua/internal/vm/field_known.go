//go:build !go1.27

package vm

// knowsMapLayout is true for the versions of Go whose source has been compared with field.go.
const knowsMapLayout = true
