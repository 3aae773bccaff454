package picture

import (
	"errors"
	"math"
	"strings"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/web"
)

const (
	// MaxClipBytes is the size of a clip's page, which its notebook must hold, save and load.
	MaxClipBytes = 4 << 20
	// MaxClipSeconds is how long a clip plays if the script has not chosen a speed.
	MaxClipSeconds = 40
	// maxHeldBytes bounds the frames in memory, before they are compressed.
	maxHeldBytes = 64 << 20
	// usualRate is the pictures a second, where the model has frames enough.
	usualRate = 25
)

// ErrClipTooLarge says that even the first and last pictures are over MaxClipBytes.
var ErrClipTooLarge = errors.New("the model is too large for a replay in a notebook")

// A Clip is a replay of limited size, of a run whose length need not be known. It keeps within the limit
// by leaving out every other picture, so that time passes evenly in what remains.
type Clip struct {
	// Thinning is the factor by which the limit has cut the pictures a second.
	Thinning int

	renderer       *Renderer
	interval, rate float64
	fitted         bool // the speed rises with the length of the run
	frames         []clipFrame
	heldBytes      int
	sentGeometries int // those of the first frame, which is the only one that is sure to stay
	charts         replayCharts
	ended          bool // the model's recordings are those of this run
}

// clipFrame is held encoded, which is several times smaller, unless it may yet change.
type clipFrame struct {
	time    float64
	encoded []byte
	// whole is nil except in the latest frame, which gets the charts, and in one with a path that grows.
	whole *web.Frame
}

func (f clipFrame) hasGrowingPath() bool {
	return f.whole != nil && f.whole.Path != nil && !f.whole.Path.Profile
}

// NewClip begins a clip with a plan's pictures and speed.
func NewClip(r *Renderer, plan Plan) *Clip {
	r.adapter.restart()
	return &Clip{Thinning: 1, renderer: r, interval: plan.Interval, rate: plan.Rate, charts: replayCharts{renderer: r}}
}

// NewFittedClip begins a clip of whole frames that plays so much of the model's time in each second,
// or more if it would last over MaxClipSeconds.
func NewFittedClip(r *Renderer, timeScale float64) *Clip {
	dt := r.model.DT()
	interval := dt * max(1, math.Round(timeScale/usualRate/dt))
	c := NewClip(r, Plan{Interval: interval, Rate: timeScale / interval})
	c.fitted = true
	return c
}

// Sample takes a picture if one is due.
func (c *Clip) Sample() error {
	if len(c.frames) > 0 && c.renderer.model.Time()-c.frames[0].time < (float64(len(c.frames))-sameTime)*c.interval {
		return nil
	}
	if err := c.take(); err != nil {
		return err
	}
	switch tooLong := c.fitted && float64(len(c.frames)-1) > MaxClipSeconds*c.rate; {
	case len(c.frames)%2 == 0: // Halving must keep the latest.
	case c.heldBytes > maxHeldBytes && len(c.frames) > 2:
		c.thin()
	case tooLong && 2*c.rate <= usualRate:
		c.rate *= 2
	case tooLong:
		c.halve()
	}
	return nil
}

func (c *Clip) take() error {
	mode := laterReplayFrame
	if len(c.frames) == 0 {
		mode = firstReplayFrame
	}
	frame, err := c.renderer.frame(c.interval, mode)
	if err != nil {
		return err
	}
	if frame.World != nil {
		if len(c.frames) == 1 {
			c.sentGeometries = frame.World.SentGeometries
		}
		frame.World.SentGeometries = c.sentGeometries
	}
	if last := len(c.frames) - 1; last >= 0 && !c.frames[last].hasGrowingPath() {
		c.frames[last].whole = nil
	}
	encoded, err := frame.Encode()
	c.heldBytes += len(encoded)
	c.frames = append(c.frames, clipFrame{frame.Time, encoded, frame})
	c.charts.sample()
	return err
}

// halve leaves out every other frame but the last, which doubles the speed.
func (c *Clip) halve() {
	var kept []clipFrame
	for i, frame := range c.frames {
		if i%2 == 0 || i == len(c.frames)-1 {
			kept = append(kept, frame)
			continue
		}
		if frame.hasGrowingPath() {
			c.frames[i+1].whole.Path.Absorb(frame.whole.Path)
		}
		c.heldBytes -= len(frame.encoded)
	}
	c.frames = kept
	c.interval *= 2
}

// thin halves the frames, and keeps the speed.
func (c *Clip) thin() {
	c.halve()
	c.rate /= 2
	c.Thinning *= 2
}

// End adds the present state and the charts, and returns a figure of that state. It is for a model that is still where its run left it.
func (c *Clip) End() (*plots.Figure, error) {
	if len(c.frames) == 0 || c.renderer.model.Time()-c.frames[len(c.frames)-1].time > sameTime*c.interval {
		if err := c.take(); err != nil {
			return nil, err
		}
	}
	c.ended = true
	if c.renderer.scriptFigure == nil {
		return c.renderer.Figure()
	}
	var figure *plots.Figure
	err := c.renderer.model.WithoutSideEffects(func() (err error) {
		figure, err = c.renderer.scriptFigure()
		return err
	})
	return figure, err
}

// Page is the replay, of a clip that has a picture.
func (c *Clip) Page() (string, error) {
	for {
		page, err := c.encode()
		switch {
		case err != nil || len(page) <= MaxClipBytes:
			return page, err
		case len(c.frames) <= 2:
			return "", ErrClipTooLarge
		}
		for size := len(page); size > MaxClipBytes && len(c.frames) > 2; size /= 2 {
			c.thin()
		}
	}
}

func (c *Clip) encode() (string, error) {
	if c.ended {
		c.charts.times = xslices.Map(c.frames, func(frame clipFrame) float64 { return frame.time })
		c.frames[len(c.frames)-1].whole.Charts = c.charts.finish()
	}
	var page strings.Builder
	replay, err := web.NewReplay(&page, c.rate)
	if err != nil {
		return "", err
	}
	for _, frame := range c.frames {
		if frame.whole != nil {
			err = replay.Add(frame.whole)
		} else {
			err = replay.AddEncoded(frame.encoded)
		}
		if err != nil {
			return "", err
		}
	}
	err = replay.Close()
	return page.String(), err
}
