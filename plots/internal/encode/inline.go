package encode

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
)

// ITerm2 returns the escape sequence that shows a PNG file, over so many columns and rows, in iTerm2's protocol.
func ITerm2(png []byte, columns, rows int) string {
	data := base64.StdEncoding.EncodeToString(png)
	return fmt.Sprintf("\x1b]1337;File=inline=1;size=%d;width=%d;height=%d;preserveAspectRatio=1:%s\a\n", len(png), columns, rows, data)
}

// Kitty is ITerm2 for kitty's graphics protocol, which stretches the picture to fill the cells.
func Kitty(png []byte, columns, rows int) string {
	const chunkSize = 4096 // the largest allowed
	data := base64.StdEncoding.EncodeToString(png)
	left := len(data)
	keys := fmt.Sprintf("a=T,f=100,q=2,c=%d,r=%d,", columns, rows) // Transmit and show a PNG, with no reply.
	var out strings.Builder
	for chunk := range slices.Chunk([]byte(data), chunkSize) {
		left -= len(chunk)
		fmt.Fprintf(&out, "\x1b_G%sm=%d;%s\x1b\\", keys, min(left, 1), chunk)
		keys = ""
	}
	return out.String() + "\n"
}
