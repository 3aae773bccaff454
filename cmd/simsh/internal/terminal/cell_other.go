//go:build !unix

package terminal

// CellAspect returns 0, since the terminal does not tell the shape of its cells.
func (*Stream) CellAspect() float64 { return 0 }
