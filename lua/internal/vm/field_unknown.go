//go:build go1.27

package vm

// knowsMapLayout is false, so fields are looked up in the ordinary way. docs/architecture.md says how to admit a version of Go.
const knowsMapLayout = false
