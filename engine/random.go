package engine

import "math/rand/v2"

// stageStream is what forces and rates draw from. It starts afresh at every evaluation, from a key that lasts for the frame.
// So noise has one value through a frame, whatever the integrator and however events and impacts cut it.
type stageStream struct {
	rand.PCG
	key        uint64
	keyIsFixed bool // the frame's physics is under way
	inUse      bool
}

// Seed is the seed of the model's random stream.
func (m *Model) Seed() uint64 { return m.seed }

// SetSeed starts the random stream afresh, now and, unless a callback does it, after each reset.
func (m *Model) SetSeed(seed uint64) {
	Set(m, &m.seed, seed)
	// Neighbouring seeds give PCG neighbouring states, so one stream picks the state of the next.
	mixer := rand.NewPCG(seed, seed)
	m.random.Seed(mixer.Uint64(), mixer.Uint64())
	m.watchRandom.Seed(mixer.Uint64(), mixer.Uint64())
	if !m.changeIsTransient() {
		m.startRandom = m.random
	}
}

// Random is the stream for the callback now running to draw from. Reset rewinds it.
func (m *Model) Random() *rand.PCG {
	switch {
	case m.stageRandom.inUse:
		return &m.stageRandom.PCG
	case m.drawing != nil:
		return &m.drawing.random
	case m.watching:
		return &m.watchRandom
	}
	return &m.random
}

// BeginStage makes the model read as at one of the integrator's evaluations: Time is t, and Random repeats the frame's draws.
// It returns the time to give to EndStage.
func (m *Model) BeginStage(t float64) (now float64) {
	s := &m.stageRandom
	if !s.keyIsFixed {
		m.chooseStageKey()
	}
	s.inUse = true
	s.Seed(s.key, s.key)
	return m.SwapTime(t)
}

// EndStage undoes BeginStage.
func (m *Model) EndStage(now float64) {
	m.stageRandom.inUse = false
	if m.lawIsSteady {
		m.lawIsSteady = !m.StageHasDrawn()
	}
	m.clock.now = now
}

// StageHasDrawn reports whether a random number has been drawn since BeginStage.
func (m *Model) StageHasDrawn() bool {
	s := &m.stageRandom
	return s.PCG != *rand.NewPCG(s.key, s.key)
}

// SelectStream starts a stage's draws afresh for one of its terms, such as one force on one body. The term's draws then
// do not depend on which other terms are evaluated, or on how many numbers those draw.
func (m *Model) SelectStream(term uint64) {
	s := &m.stageRandom
	s.Seed(mix(s.key+term*goldenGamma), s.key)
}

// chooseStageKey takes the key from a copy of the main stream, so that having a force does not shift the draws of the hooks.
func (m *Model) chooseStageKey() {
	ahead := m.random
	m.stageRandom.key = mix(ahead.Uint64() + uint64(m.clock.frames)*goldenGamma)
}

// goldenGamma and mix are the increment and the output function of SplitMix64, which gives neighbouring numbers unrelated results.
const goldenGamma = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
