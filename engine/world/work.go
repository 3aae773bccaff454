package world

import (
	"slices"

	"github.com/simsh/simsh/engine/integrate"
)

// The work of forces is kept by name. Each name has a number, its channel, and the integrator sums one quadrature
// for each body and each channel that can act on it.

// The names of the work that no force handle does.
const (
	gravityName  = "gravity"
	motionName   = "motion"
	conveyorName = "surface_velocity"
)

// The first channels are theirs.
const (
	gravityChannel channel = iota
	motionChannel
	conveyorChannel
	// pushChannel is the work of driven bodies through per-stage rows, which the audit needs apart. It is booked with motionChannel.
	pushChannel
)

type channel int32

// channels numbers the names. A number is never given to another name.
type channels struct {
	names   []string
	numbers map[string]channel
}

func newChannels() channels {
	c := channels{numbers: map[string]channel{}}
	for _, name := range [...]string{gravityName, motionName, conveyorName} {
		c.number(name)
	}
	c.names = append(c.names, motionName)
	return c
}

func (c *channels) number(name string) channel {
	number, known := c.numbers[name]
	if !known {
		number = channel(len(c.names))
		c.names = append(c.names, name)
		c.numbers[name] = number
	}
	return number
}

// namedWork is a channel's work over a path, as a polynomial in θ.
type namedWork struct {
	channel channel
	terms   [integrate.MaxDegree + 1]float64
}

func (n *namedWork) at(theta float64) (work float64) {
	for k := len(n.terms) - 1; k >= 1; k-- {
		work = (work + n.terms[k]) * theta
	}
	return work
}

// workList has at most a few entries for each channel.
type workList []namedWork

// add takes the terms in θ and θ².
func (l *workList) add(c channel, linear, square float64) {
	if linear == 0 && square == 0 {
		return
	}
	index := slices.IndexFunc(*l, func(n namedWork) bool { return n.channel == c })
	if index < 0 {
		index = len(*l)
		*l = append(*l, namedWork{channel: c})
	}
	(*l)[index].terms[1] += linear
	(*l)[index].terms[2] += square
}

func (l workList) total() (work float64) {
	for i := range l {
		work += l[i].at(1)
	}
	return work
}

func (l workList) book(theta float64, account *energyAccount) {
	for i := range l {
		account.addWork(l[i].channel, l[i].at(theta))
	}
}

// countChannel gives a force that does work its place among the quadratures: of every body if it is a field, else of its ends.
func (l *layout) countChannel(f *Force) {
	f.channel = l.world.channels.number(f.Name())
	if f.flags&DoesWork == 0 || slices.Contains(l.fieldChannels, f.channel) {
		return
	}
	if !f.isLink() {
		l.fieldChannels = append(l.fieldChannels, f.channel)
		return
	}
	l.anyLinkChannels = true
	f.pairing().each(func(b *Body) {
		if !slices.Contains(b.extra.channels, f.channel) {
			b.extra.channels = append(b.extra.channels, f.channel)
		}
	})
}

func (b *Body) linkChannels() []channel {
	if b.extra == nil {
		return nil
	}
	return b.extra.channels
}

// layOutWork returns the number of quadratures.
func (s *Stage) layOutWork() int {
	layout := &s.world.layout
	s.workStarts = s.workStarts[:0]
	if !layout.anyLinkChannels {
		return len(s.bodies) * len(layout.fieldChannels)
	}
	count := 0
	for _, b := range s.bodies {
		s.workStarts = append(s.workStarts, count)
		count += len(layout.fieldChannels) + len(b.linkChannels())
	}
	return count
}

// firstWork is the place of the first quadrature of the body that has an index.
func (s *Stage) firstWork(index int32) int {
	if len(s.workStarts) > 0 {
		return s.workStarts[index]
	}
	return int(index) * len(s.world.layout.fieldChannels)
}

// workOf is the place of a body's quadrature for a channel.
func (s *Stage) workOf(b *Body, c channel) int {
	fields := s.world.layout.fieldChannels
	if i := slices.Index(fields, c); i >= 0 {
		return s.firstWork(b.index) + i
	}
	return s.firstWork(b.index) + len(fields) + slices.Index(b.linkChannels(), c)
}

// appendWork appends the work on a body through a system's step, given its index there and the step's curve.
func (s *Stage) appendWork(list workList, b *Body, index int32, curve *curveTerms) workList {
	place := s.firstWork(index)
	for _, channels := range [...][]channel{s.world.layout.fieldChannels, b.linkChannels()} {
		for _, c := range channels {
			work := namedWork{channel: c}
			for k := 1; k <= curve.full.Degree; k++ {
				work.terms[k] = curve.work[k][place]
			}
			list = append(list, work)
			place++
		}
	}
	return list
}

// bookWhole books the work on a body in all of a system's step.
func (s *Stage) bookWhole(b *Body, index int32, whole []float64, account *energyAccount) {
	place := s.firstWork(index)
	for _, channels := range [...][]channel{s.world.layout.fieldChannels, b.linkChannels()} {
		for _, c := range channels {
			account.addWork(c, whole[place])
			place++
		}
	}
}

// addDrivenPower is for a law's force on a driven body, against which its motion does work. That is booked to a body which the law
// also acts on, since a driven one is in no system.
func (s *Stage) addDrivenPower(power float64) {
	ends, bodies := [...]*Body{s.law.ends.A, s.law.ends.B}, s.bodies
	if s.law.isLink() {
		bodies = ends[:]
	}
	index := slices.IndexFunc(bodies, func(b *Body) bool { return b != nil && s.has(b) && (s.law.pairLaw == nil || s.law.pairLaw.Includes(b)) })
	if index < 0 {
		return
	}
	owner := bodies[index]
	s.power[s.workOf(owner, motionChannel)] -= power
	if s.doesWork {
		s.power[s.workOf(owner, s.law.channel)] += power
	}
}
