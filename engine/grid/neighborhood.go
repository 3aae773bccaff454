package grid

// Neighborhood says which of the eight cells around one are its neighbours.
type Neighborhood uint8

// The neighbourhoods.
const (
	Moore      Neighborhood = iota // all eight
	VonNeumann                     // the four that share a side
	Hexagonal                      // all but the top right and the bottom left
	Row                            // left and right
)

type point struct{ x, y int }

// surrounding lists the eight cells around the origin, row by row.
func surrounding() [8]point {
	return [...]point{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}
}

// counted says which of the surrounding cells are neighbours.
func (n Neighborhood) counted() (counted [8]bool) {
	for i, p := range surrounding() {
		counted[i] = n == Moore || n == VonNeumann && p.x*p.y == 0 || n == Hexagonal && p.x*p.y >= 0 || p.y == 0
	}
	return counted
}

func (n Neighborhood) size() int { return [...]int{8, 4, 6, 2}[n] }
