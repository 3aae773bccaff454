package geom

// Rect is a rectangle on a surface, or the four margins around one.
type Rect struct{ Left, Top, Right, Bottom float64 }

// LTRB returns the rectangle with these left, top, right and bottom sides.
func LTRB(left, top, right, bottom float64) Rect { return Rect{left, top, right, bottom} }

// RectBetween returns the rectangle with these opposite corners.
func RectBetween(p, q Point) Rect {
	return Rect{min(p.X, q.X), min(p.Y, q.Y), max(p.X, q.X), max(p.Y, q.Y)}
}

// Width is the horizontal size.
func (b Rect) Width() float64 { return b.Right - b.Left }

// Height is the vertical size.
func (b Rect) Height() float64 { return b.Bottom - b.Top }

// Center is the middle.
func (b Rect) Center() Point { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }

// Expand moves every side outwards, or inwards by a negative distance.
func (b Rect) Expand(by float64) Rect {
	return Rect{b.Left - by, b.Top - by, b.Right + by, b.Bottom + by}
}

// Contains reports whether a point is inside or on the border.
func (b Rect) Contains(p Point) bool {
	return p.X >= b.Left && p.X <= b.Right && p.Y >= b.Top && p.Y <= b.Bottom
}

// Nearest returns the point of the box that is closest to p.
func (b Rect) Nearest(p Point) Point {
	return Point{Clamp(p.X, b.Left, b.Right), Clamp(p.Y, b.Top, b.Bottom)}
}

// Outline returns the corners, and the first again.
func (b Rect) Outline() []Point {
	return []Point{{b.Left, b.Top}, {b.Right, b.Top}, {b.Right, b.Bottom}, {b.Left, b.Bottom}, {b.Left, b.Top}}
}

// Align returns a box of the given size inside b; 0 puts it at the left or top, and 1 at the right or bottom.
func (b Rect) Align(size, where Point) Rect {
	left, top := b.Left+where.X*(b.Width()-size.X), b.Top+where.Y*(b.Height()-size.Y)
	return Rect{left, top, left + size.X, top + size.Y}
}

// Overlaps reports whether two rectangles share any area.
func (b Rect) Overlaps(c Rect) bool {
	return b.Left < c.Right && c.Left < b.Right && b.Top < c.Bottom && c.Top < b.Bottom
}
