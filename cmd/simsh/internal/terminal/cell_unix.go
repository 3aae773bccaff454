//go:build unix

package terminal

import (
	"os"

	"golang.org/x/sys/unix"
)

// CellAspect returns a cell's height over its width, or 0 if the terminal does not tell.
func (s *Stream) CellAspect() float64 {
	file, ok := s.target.(*os.File)
	if !ok {
		return 0
	}
	size, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Xpixel == 0 || size.Row == 0 {
		return 0
	}
	return float64(size.Ypixel) * float64(size.Col) / (float64(size.Xpixel) * float64(size.Row))
}
