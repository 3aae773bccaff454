package world

import (
	"math"
	"testing"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// TestRaycastAgreesWithMarching walks along each ray by the distance to the nearest surface, which is slow but sure.
func TestRaycastAgreesWithMarching(t *testing.T) {
	const limit, touch = 25, 1e-10
	for _, mode := range []Mode{Bounce, Wrap} {
		c := newCrowd(t, mode, vec.XYZ(10, 8, 6))
		for i := range 20 {
			def := DefaultBody()
			def.Pos, def.Fixed, def.Radius = c.point(), true, 0.1+c.random.Float64()
			if i%2 == 0 {
				def.Radius, def.Size = 0, c.point().Scale(0.3)
			}
			_, err := c.AddBody(def)
			c.ok(err)
		}
		nearest := func(p vec.Vec3) (gap float64, body *Body, normal vec.Vec3) {
			gap = math.Inf(1)
			for _, wall := range c.bounds.walls {
				if height := wall.height(p); height < gap {
					gap, normal = height, wall.def.Normal
				}
			}
			for _, b := range c.Bodies() {
				if g := b.Shape().Bounds().Gap(c.Offset(b.Pos(), p)); g.Width < gap {
					gap, body, normal = g.Width, b, g.Normal
				}
			}
			return gap, body, normal
		}
		for range 300 {
			r := broadphase.Ray{Origin: c.point(), Direction: c.point().Sub(vec.XYZ(5, 4, 3)).Unit()}
			gap, body, normal := nearest(r.Origin)
			if gap < 0 {
				continue
			}
			distance := 0.0
			for ; gap > touch && distance <= limit; gap, body, normal = nearest(r.At(distance)) {
				distance += gap
			}
			hit, err := c.Raycast(Place{Point: r.Origin}, r.Direction.Scale(3), limit)
			c.ok(err)
			if (hit == nil) != (distance > limit) || hit != nil && (hit.Body != body || math.Abs(hit.Distance-distance) > 1e-6 ||
				hit.Normal.Sub(normal).Len() > 1e-5 || c.Offset(hit.Point, r.At(distance)).Len() > 1e-6) {
				t.Fatalf("%+v: got %+v, want %v at %g, facing %v", r, hit, body, distance, normal)
			}
		}
	}
}

// The first rays after the bodies have moved look at every one of them, and later ones use the index.
func TestIndexedRaysHitWhatAFullSearchDoes(t *testing.T) {
	for _, mode := range []Mode{Bounce, Wrap} {
		indexed, full := newCrowd(t, mode, vec.XYZ(40, 30, 6)), newCrowd(t, mode, vec.XYZ(40, 30, 6))
		hits := 0
		for i := range 600 {
			var found [2]RayHit
			for k, c := range []*crowd{indexed, full} {
				def := DefaultBody()
				def.Pos, def.Radius = c.point(), math.Pow(2, 6*c.random.Float64()-5)
				_, err := c.AddBody(def)
				c.ok(err)
				b := c.Bodies()[c.random.IntN(len(c.Bodies()))]
				switch traits := b.Traits(); i % 3 {
				case 0:
					c.ok(b.SetPos(c.point()))
				case 1:
					traits.Radius = c.random.Float64() + 0.01
					c.ok(b.SetTraits(traits))
				default:
					b.Remove()
				}
				if c == full {
					c.nearby.invalidate()
				}
				hit, err := c.Raycast(Place{Point: c.point()}, c.point().Sub(c.point()), math.Inf(1))
				c.ok(err)
				if hit != nil && hit.Body != nil {
					found[k] = RayHit{Point: hit.Point, Normal: hit.Normal, Distance: hit.Distance}
					hits++
				}
			}
			if found[0] != found[1] {
				t.Fatalf("mode %v, ray %d: got %+v, want %+v", mode, i, found[0], found[1])
			}
		}
		if !indexed.nearby.hasRayGrid() || hits < 200 {
			t.Errorf("mode %v: %d hits, and index built: %v", mode, hits, indexed.nearby.hasRayGrid())
		}
	}
}
