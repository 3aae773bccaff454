// Package boids sums what the members of a flock see of their neighbours, for four members at a time.
// Each lane adds its neighbours in the order given, so the vector code and the plain code give the same bits.
package boids

import "github.com/simsh/simsh/engine/vec"

// Lanes is how many members are summed for at once.
const Lanes = 4

// Member is one of a flock. Index is its place in the list, by which it skips itself.
type Member struct {
	Pos, Vel vec.Vec3
	Index    float64
}

type (
	numbers [Lanes]float64
	vectors [3]numbers
)

func (v *vectors) at(lane int) vec.Vec3 { return vec.XYZ(v[0][lane], v[1][lane], v[2][lane]) }

func (v *vectors) set(lane int, value vec.Vec3) {
	v[0][lane], v[1][lane], v[2][lane] = value.X, value.Y, value.Z
}

// Group is one member in each lane, and the sums over their neighbours so far.
type Group struct {
	pos                  vectors
	index, sight, closer numbers // the last two are squares of distances

	count                         numbers
	offsets, velocities, crowding vectors
}

// Sums is what one member sees.
type Sums struct {
	Count               float64
	Offsets, Velocities vec.Vec3
	Crowding            vec.Vec3 // the offsets of those that are too close
}

// Begin empties the sums. Neighbours are nearer than sight, and too close if nearer than personal.
func (g *Group) Begin(sight, personal float64) {
	*g = Group{}
	for lane := range Lanes {
		g.sight[lane], g.closer[lane] = sight*sight, personal*personal
	}
}

// Place puts a member in a lane.
func (g *Group) Place(lane int, index float64, pos vec.Vec3) {
	g.index[lane] = index
	g.pos.set(lane, pos)
}

// Sums is what a lane has seen.
func (g *Group) Sums(lane int) Sums {
	return Sums{g.count[lane], g.offsets.at(lane), g.velocities.at(lane), g.crowding.at(lane)}
}

// See adds those of some members that are in sight.
func (g *Group) See(others []Member) {
	if len(others) > 0 && !g.seeVectorized(others) {
		g.seeScalar(others)
	}
}

func (g *Group) seeScalar(others []Member) {
	for lane := range Lanes {
		centre, sums := g.pos.at(lane), g.Sums(lane)
		for i := range others {
			d := others[i].Pos.Sub(centre)
			square := float64(d.X*d.X) + float64(d.Y*d.Y) + float64(d.Z*d.Z) // The conversions forbid fusing.
			if square < g.sight[lane] && others[i].Index != g.index[lane] {
				sums.Count++
				sums.Offsets = sums.Offsets.Add(d)
				sums.Velocities = sums.Velocities.Add(others[i].Vel)
				if square < g.closer[lane] {
					sums.Crowding = sums.Crowding.Add(d)
				}
			}
		}
		g.count[lane] = sums.Count
		g.offsets.set(lane, sums.Offsets)
		g.velocities.set(lane, sums.Velocities)
		g.crowding.set(lane, sums.Crowding)
	}
}
