package world

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/vec"
)

// crowd is a world of random bodies whose queries are checked by brute force.
type crowd struct {
	*World
	t      testing.TB
	random *rand.Rand
	seen   int
}

func newCrowd(t testing.TB, mode Mode, high vec.Vec3) *crowd {
	c := &crowd{World: New(), t: t, random: rand.New(rand.NewPCG(1, 2))}
	c.ok(c.SetBounds(Bounds{Max: high, Mode: mode, Restitution: 1}))
	return c
}

func (c *crowd) ok(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *crowd) point() vec.Vec3 {
	high := c.Bounds().Max
	return vec.XYZ(high.X*c.random.Float64(), high.Y*c.random.Float64(), high.Z*c.random.Float64())
}

func (c *crowd) add(pos, vel vec.Vec3) *Body {
	def := DefaultBody()
	def.Pos, def.Vel = pos, vel
	b, err := c.AddBody(def)
	c.ok(err)
	return b
}

func (c *crowd) any() *Body { return c.Bodies()[c.random.IntN(len(c.Bodies()))] }

func (c *crowd) check(place Place, radius float64) {
	c.t.Helper()
	got, err := c.Near(place, radius, nil)
	c.ok(err)
	centre, _ := c.Locate(place)
	var want []Neighbor
	for _, b := range c.Bodies() {
		if offset := c.Offset(centre, b.Pos()); b != place.Body && offset.Len() < radius {
			want = append(want, Neighbor{b, offset})
		}
	}
	if !slices.EqualFunc(got, want, func(a, b Neighbor) bool { return a.Body == b.Body && a.Offset.Sub(b.Offset).Len() < 1e-12 }) {
		c.t.Fatalf("at t = %g, within %g of %v:\ngot  %v\nwant %v", c.Time(), radius, centre, got, want)
	}
	c.seen += len(want)
}

func (c *crowd) edit() {
	switch c.random.IntN(4) {
	case 0:
		c.add(c.point(), c.point())
	case 1:
		c.any().Remove()
	case 2:
		c.ok(c.any().SetVel(c.point()))
	default:
		c.ok(c.any().SetPos(c.point()))
	}
}

func TestNearAgreesWithBruteForceThroughEditsStepsAndResets(t *testing.T) {
	for _, mode := range []Mode{Bounce, Wrap} {
		for _, high := range []vec.Vec3{vec.XY(10, 3), vec.XYZ(10, 7, 2)} {
			c := newCrowd(t, mode, high)
			for range 200 {
				c.check(Place{Body: c.add(c.point(), c.point())}, 1)
			}
			for round := range 1500 {
				radius := []float64{0, 0.05, 0.4, 1, 1.5, 4, 30, math.Inf(1)}[c.random.IntN(8)]
				c.check(Place{Body: c.any()}, radius)
				c.check(Place{Point: c.point().Scale(3).Sub(high)}, radius)
				switch c.edit(); {
				case round%500 == 499:
					c.ok(c.Reset(t.Context()))
				case round%100 == 50:
					c.ok(c.Step(t.Context(), 1))
				}
			}
		}
	}
}

func TestNearIsRightInForcesEventsAndTimers(t *testing.T) {
	for _, method := range integrate.Methods() {
		for _, mode := range []Mode{Bounce, Wrap} {
			c := newCrowd(t, mode, vec.XY(4, 4))
			c.ok(cmp.Or(c.SetIntegrator(method), c.SetDT(0.1)))
			for range 20 {
				c.add(c.point(), c.point())
			}
			_, err := c.AddForce(Custom{On: Only(c.Bodies()[:2]...), Force: PerBody(func(b *Body, _ float64) vec.Vec3 {
				c.check(Place{Body: b}, 1)
				return vec.XY(0, 1)
			})})
			c.ok(err)
			lookAndEdit := func() {
				c.check(Place{Body: c.any()}, 1)
				c.edit()
				c.check(Place{Body: c.any()}, 1)
			}
			c.Listen(Collision, func(Hit) error { lookAndEdit(); return nil })
			_, err = c.Every(0.07, func() error { lookAndEdit(); return nil })
			c.ok(err)
			c.ok(c.Step(t.Context(), 4))
			if c.seen == 0 {
				t.Errorf("%s: nothing was ever near", method.Name)
			}
		}
	}
}

func TestNearKeepsItsIndexThroughEdits(t *testing.T) {
	c := newCrowd(t, Wrap, vec.XY(30, 30))
	for range 900 {
		c.add(c.point(), vec.Vec3{})
	}
	c.check(Place{}, 1)
	for range 300 {
		c.edit()
		if !c.nearby.current {
			t.Fatal("one edit made the next query look at every body")
		}
		c.check(Place{Body: c.any()}, 1)
		if c.nearby.search.searcher.Examined() > 30 {
			t.Fatalf("a query looked at %d bodies, where about 4 are in its square", c.nearby.search.searcher.Examined())
		}
	}
}

func BenchmarkNearWhileMovingEveryBody(b *testing.B) {
	for _, side := range []float64{30, 300} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			c := newCrowd(b, Wrap, vec.XY(side, side))
			for range int(side * side) {
				c.add(c.point(), vec.Vec3{})
			}
			var found []Neighbor
			for b.Loop() {
				body := c.any()
				found, _ = c.Near(Place{Body: body}, 2, found[:0])
				c.ok(body.SetPos(c.point()))
			}
		})
	}
}

func TestNeighborSumsAgreesWithNear(t *testing.T) {
	for _, mode := range []Mode{Bounce, Wrap} {
		for _, high := range []vec.Vec3{vec.XY(10, 3), vec.XYZ(10, 7, 2), vec.XY(300, 1)} {
			c := newCrowd(t, mode, high)
			for range 301 {
				c.add(c.point(), c.point())
			}
			for _, radius := range []float64{0.1, 0.45, 0.99, 1.4, 4, math.Inf(1)} {
				var sums NeighborSums
				visited := map[int]bool{}
				sums.Load(c.World, c.Bodies(), radius, 0.3)
				sorted := map[int]*Body{}
				for i, b := range c.Bodies() {
					sorted[sums.Place(i)] = b
				}
				sums.Each(new(Search), 0, 301, func(place int, vel vec.Vec3, got Sums) {
					var want Sums
					found, _ := c.Near(Place{Body: sorted[place]}, radius, nil)
					for _, n := range found {
						want.Count, want.Offsets, want.Velocities = want.Count+1, want.Offsets.Add(n.Offset), want.Velocities.Add(n.Body.Vel())
						if n.Offset.Len() < 0.3 {
							want.Crowding = want.Crowding.Add(n.Offset)
						}
					}
					gap := got.Offsets.Sub(want.Offsets).Len() + got.Velocities.Sub(want.Velocities).Len() + got.Crowding.Sub(want.Crowding).Len()
					visited[place] = true
					if got.Count != want.Count || gap > 1e-9 || vel != sorted[place].Vel() {
						t.Fatalf("in %v, within %g: got %v, want %v", high, radius, got, want)
					}
				})
				if len(visited) != 301 {
					t.Fatalf("%d were visited", len(visited))
				}
			}
		}
	}
}
