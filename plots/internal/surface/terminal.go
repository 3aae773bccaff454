package surface

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/tex"
	"github.com/simsh/simsh/plots/internal/theme"
)

// A braille character is 2 dots wide and 4 tall, which makes its dots about square.
const (
	DotsAcross = 2
	DotsDown   = 4
)

// Terminal is a surface of terminal cells. Its pixel is one braille dot.
type Terminal struct {
	Notes
	Columns int
	Colored bool
	rows    [][]cell
}

// cell shows its text, or else its dots, or else its shade.
type cell struct {
	text string
	// covered by the wide character to its left.
	covered bool
	dots    uint8
	// rgba is clear for the terminal's own colour.
	rgba color.NRGBA
	// upper and lower shade the cell's two halves.
	upper, lower color.NRGBA
}

// at returns a cell, adding rows as needed. What is out of range goes to a cell that nobody sees.
func (s *Terminal) at(column, row int) *cell {
	if column < 0 || column >= s.Columns || row < 0 {
		return &cell{}
	}
	for row >= len(s.rows) {
		s.rows = append(s.rows, make([]cell, s.Columns))
	}
	return &s.rows[row][column]
}

// CellOf returns the cell that holds a dot.
func CellOf(p geom.Point) (column, row int) {
	return int(math.Floor(p.X / DotsAcross)), int(math.Floor(p.Y / DotsDown))
}

func (s *Terminal) dot(p geom.Point, rgba color.NRGBA) {
	bits := [DotsDown][DotsAcross]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	if c := s.at(CellOf(p)); c.text == "" && p.X >= 0 && p.Y >= 0 {
		c.dots |= bits[int(p.Y)%DotsDown][int(p.X)%DotsAcross]
		c.rgba = rgba
	}
}

// Stroke sets the dots along each line.
func (s *Terminal) Stroke(lines [][]geom.Point, p Pen) {
	if theme.Opaque(p.Color) == theme.Background {
		return
	}
	// One character for each dot along the line.
	pattern := map[Dash]string{
		Dashed: "####   ", Dotted: "#  ", DashDot: "#####  #  ", LongDash: "########   ", DashDotDot: "####  #  #  ",
	}[p.Dash]
	for _, line := range lines {
		count, last := 0, geom.Pt(-1, -1)
		geom.EachDash(line, nil, func(from, to geom.Point) {
			geom.EachStep(from, to, func(q geom.Point) {
				q = geom.Pt(math.Floor(q.X), math.Floor(q.Y))
				if q != last {
					if pattern == "" || pattern[count%len(pattern)] == '#' {
						s.dot(q, p.Color)
					}
					count++
					last = q
				}
			})
		})
	}
}

// Fill stipples a translucent area, more sparsely the fainter it is.
func (s *Terminal) Fill(polygon []geom.Point, rgba color.NRGBA) {
	geom.EachInside(polygon, func(p geom.Point) {
		x, y := int(p.X), int(p.Y)
		if rgba.A > 0x80 || rgba.A > 0x40 && (x+y)%2 == 0 || x%4 == 0 && y%4 == 2 {
			s.dot(p, rgba)
		}
	})
}

// Mark writes a symbol for each point.
func (s *Terminal) Mark(points []geom.Point, m Marker, _ float64, rgba color.NRGBA) {
	const maxSymbols = 80 // More would hide one another, and are drawn as dots.
	symbol := map[Marker]string{
		Circle: "●", Square: "■", Triangle: "▲", Diamond: "◆", TriangleDown: "▼", Plus: "+", Cross: "×", Star: "*", Ring: "○",
		CrossHairs: "+",
	}[m]
	for _, p := range points {
		if len(points) > maxSymbols {
			s.dot(p, rgba)
		} else {
			c := s.at(CellOf(p))
			c.text = symbol
			c.rgba = rgba
		}
	}
}

// Paint shades the two halves of each cell.
func (s *Terminal) Paint(b geom.Rect, m CellImage) {
	left, top := CellOf(geom.Pt(b.Left, b.Top))
	right, bottom := CellOf(geom.Pt(b.Right, b.Bottom))
	picture := m.sample(b, right-left+1, 2*(bottom-top+1))
	for y := range bottom - top + 1 {
		for x := range right - left + 1 {
			if upper, lower := picture.NRGBAAt(x, 2*y), picture.NRGBAAt(x, 2*y+1); upper.A > 0 || lower.A > 0 {
				c := s.at(left+x, top+y)
				c.upper, c.lower = upper, lower
			}
		}
	}
}

// Measure returns the size of the text in dots.
func (s *Terminal) Measure(l Label) geom.Point {
	var extent geom.Point
	lines, problems := tex.Parse(l.Text)
	s.note(problems...)
	for _, line := range lines {
		text := line.String()
		if strings.ContainsFunc(text, isRightToLeft) {
			s.note("some terminals show right-to-left text backwards")
		}
		extent = geom.Pt(max(extent.X, float64(DotsAcross*uniseg.StringWidth(text))), extent.Y+DotsDown)
	}
	return extent
}

func (s *Terminal) Write(l Label) {
	b := l.Bounds(s.Measure(l))
	column, row := CellOf(geom.Pt(b.Left+DotsAcross/2, b.Top+DotsDown/2))
	for i, line := range TextLines(l.Text) {
		s.Put(column, row+i, line, l.Color)
	}
}

// Put writes one line of text from a cell onwards.
func (s *Terminal) Put(column, row int, text string, rgba color.NRGBA) {
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); column += clusters.Width() {
		if clusters.Width() > 0 {
			*s.at(column, row) = cell{text: clusters.Str(), rgba: rgba}
		}
		for i := 1; i < clusters.Width(); i++ {
			*s.at(column+i, row) = cell{covered: true}
		}
	}
}

func (s *Terminal) String() string {
	var out strings.Builder
	for _, row := range s.rows {
		for len(row) > 0 && row[len(row)-1] == (cell{}) {
			row = row[:len(row)-1]
		}
		current := ""
		for _, c := range row {
			text, colors := c.appearance(s.Colored)
			if s.Colored && colors != current {
				out.WriteString("\x1b[0" + colors + "m")
				current = colors
			}
			out.WriteString(text)
		}
		if current != "" {
			out.WriteString("\x1b[0m")
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// appearance returns a cell's text and the parameters of the escape sequence that colours it.
func (c cell) appearance(colored bool) (text, colors string) {
	const foreground, background = 38, 48
	code := func(plane int, rgba color.NRGBA) string {
		if rgba.A == 0 {
			return ""
		}
		// The nearest of the 256-colour palette's cube, whose levels are 0, 95, 135, 175, 215 and 255.
		level := func(v uint8) int { return max(min(int(v)/48, 1), (int(v)-35)/40) }
		return fmt.Sprintf(";%d;5;%d", plane, 16+36*level(rgba.R)+6*level(rgba.G)+level(rgba.B))
	}
	// Dark or grey takes the terminal's own colour, since its background may be dark.
	if max(c.rgba.R, c.rgba.G, c.rgba.B)-min(c.rgba.R, c.rgba.G, c.rgba.B) < 0x18 {
		c.rgba = color.NRGBA{}
	}
	switch {
	case c.covered:
		return "", ""
	case c.text != "":
		return c.text, code(foreground, c.rgba) + code(background, c.lower)
	case c.dots != 0:
		return string(rune(0x2800 + int(c.dots))), code(foreground, c.rgba) + code(background, c.lower)
	case c.upper.A == 0 && c.lower.A == 0:
		return " ", ""
	case c.upper.A == 0 && colored:
		return "▄", code(foreground, c.lower)
	case colored:
		return "▀", code(foreground, c.upper) + code(background, c.lower)
	}
	if c.upper.A == 0 {
		c.upper = c.lower
	}
	ramp := []rune("·░▒▓█")
	return string(ramp[int(theme.Lightness(c.upper))*len(ramp)/256]), ""
}
