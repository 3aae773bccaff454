package gif

import "math"

// quantizer chooses a palette for each picture of an animation. Colours that agree in the top six bits of each
// channel share a bin, which keeps for good the first colour put in it, so that a colour looks the same in every picture.
type quantizer struct {
	bins []colorBin
	used []int32
}

type colorBin struct {
	// color has red in its lowest byte. It is opaque, and so not 0, once it is set.
	color, pixels uint32
	index         byte
}

func binOf(pixel uint32) int32 { return int32(pixel>>2&0x3f | pixel>>4&0xfc0 | pixel>>6&0x3f000) }

// start forgets the last picture.
func (q *quantizer) start() {
	if q.bins == nil {
		q.bins = make([]colorBin, 1<<18)
	}
	for _, i := range q.used {
		q.bins[i].pixels = 0
	}
	q.used = q.used[:0]
}

func (q *quantizer) count(pixel uint32) {
	bin := &q.bins[binOf(pixel)]
	bin.pixels++
	if bin.pixels == 1 {
		q.used = append(q.used, binOf(pixel))
	}
	if bin.color == 0 {
		bin.color = pixel | 0xff<<24
	}
}

// index is the place of a counted colour in the palette last chosen.
func (q *quantizer) index(pixel uint32) byte { return q.bins[binOf(pixel)].index }

// choose returns up to 256 colours, of which the first is left unused. It is a farthest-point selection, with each
// colour's distance from the palette weighted by its pixels. So large areas are exact, and stray pixels are close.
func (q *quantizer) choose() []uint32 {
	type candidate struct {
		red, green, blue, distance int32
		weight                     float32
		index                      byte
	}
	candidates := make([]candidate, len(q.used))
	for n, i := range q.used {
		c := q.bins[i].color
		candidates[n] = candidate{int32(c & 0xff), int32(c >> 8 & 0xff), int32(c >> 16 & 0xff), math.MaxInt32, float32(q.bins[i].pixels), 0}
	}
	colors := []uint32{0}
	for next := 0; next >= 0 && len(candidates) > 0 && len(colors) <= math.MaxUint8; {
		taken, worst := candidates[next], float32(0)
		colors = append(colors, q.bins[q.used[next]].color)
		next = -1
		for n := range candidates {
			c := &candidates[n]
			red, green, blue := c.red-taken.red, c.green-taken.green, c.blue-taken.blue
			if distance := 3*red*red + 4*green*green + 2*blue*blue; distance < c.distance {
				c.distance = distance
				c.index = byte(len(colors) - 1)
			}
			if weighted := c.weight * float32(c.distance); weighted > worst {
				next, worst = n, weighted
			}
		}
	}
	for n, i := range q.used {
		q.bins[i].index = candidates[n].index
	}
	return colors
}
