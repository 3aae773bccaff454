package picture

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/gif"
)

const (
	// maxPictures would take some twenty minutes to draw. More is a mistake of units, or a run that never stops.
	maxPictures = 100_000
	// maxDefaultPictures is where real time stops being the default speed.
	maxDefaultPictures = 5000
	// FittedSeconds is how long an animation lasts when real time would give too many pictures, or only one.
	FittedSeconds = 8
	// AnimationWidth is less than a figure's default, which keeps the file small.
	AnimationWidth = 640
	// AnimationHeight goes with it.
	AnimationHeight = 480
	// runShare is the part of an animation's progress that stands for running the model. The rest is drawing.
	runShare = 0.4
	// sameTime is the share of the interval between pictures that counts as round-off.
	sameTime = 1e-6
)

// Plan is the timing of an animation.
type Plan struct {
	Duration float64 // of the run, in the model's time
	Interval float64 // between pictures, in the model's time
	Rate     float64 // pictures for each second of playing
	// FittedSpeed is the speed chosen to last FittedSeconds, or 0 if there was no need.
	FittedSpeed float64
}

// NewPlan chooses the speed if it is 0.
func NewPlan(m *engine.Model, duration, rate, speed float64) (Plan, error) {
	plan := Plan{Duration: duration, Interval: cmp.Or(speed, 1) / rate, Rate: rate}
	discrete := m.IsDiscrete()
	if ticks := discrete || m.DT() == 1; speed == 0 && ticks { // A world of agents counts its time in frames too.
		plan.Interval = m.DT()
	}
	endless := math.IsInf(duration, 0)
	if count := duration / plan.Interval; speed == 0 && !endless && (count < 1 || count > maxDefaultPictures) {
		plan.Interval = duration / math.Ceil(FittedSeconds*rate)
		plan.FittedSpeed = plan.Interval * rate
	}
	if discrete {
		plan.Interval = m.DT() * max(1, math.Round(plan.Interval/m.DT()))
	}
	if count := duration / plan.Interval; count > maxPictures && !endless {
		return plan, declare.Errorf("that would be %.3g pictures, and the most is %d; give a higher speed or a lower fps", count, maxPictures)
	}
	return plan, nil
}

// Animation runs a model and writes its pictures. Each Write method returns their number.
type Animation struct {
	Plan
	Renderer *Renderer
	Host     *lua.Host
	// Path is the file's name, as the script gave it.
	Path string
	// Run advances the model by the plan's duration, reporting to progress.
	Run func(progress func(fraction float64)) error
	// Progress may be nil.
	Progress func(fraction float64)
	Warn     func(format string, arguments ...any)
	// OnSample, if not nil, is called at the time of each picture.
	OnSample func() error

	// imagesSize holds the images of any one capture, side by side.
	imagesSize image.Point
}

// WriteGIF writes an animated GIF.
func (a *Animation) WriteGIF(file io.Writer) (int, error) {
	movie, err := gif.NewWriter(file, a.Rate)
	if err != nil {
		return 0, err
	}
	count, err := a.eachFigure(func(f still, _, _ int) ([]string, error) {
		image, notes, err := f.Image()
		if err != nil {
			return nil, err
		}
		return notes, movie.Add(image)
	})
	if err != nil {
		return 0, err
	}
	return count, movie.Close()
}

// eachFigure runs the model, spooling its snapshots to a temporary file, and then writes figure n of count, from 1.
// So the axes can hold the whole motion, although the model runs once and memory does not grow with the length.
func (a *Animation) eachFigure(write func(f still, n, count int) (notes []string, err error)) (int, error) {
	spool, release, err := a.Host.Files().Temporary()
	if err != nil {
		return 0, spoolError(err)
	}
	defer func() { _ = release() }()
	count, err := a.spoolSnapshots(spool)
	if err != nil {
		return 0, err
	}
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return 0, spoolError(err)
	}
	decoder := gob.NewDecoder(spool)
	for done := range count {
		if err := a.Host.Context().Err(); err != nil {
			return 0, err
		}
		var now capture
		if err := decoder.Decode(&now); err != nil {
			return 0, spoolError(err)
		}
		f, err := a.still(now)
		if err != nil {
			return 0, err
		}
		notes, err := write(f, done+1, count)
		for _, note := range notes {
			a.Warn("%s: %s", a.Path, note)
		}
		if err != nil {
			return 0, err
		}
		a.report(runShare + (1-runShare)*float64(done)/float64(count))
	}
	return count, nil
}

func (a *Animation) spoolSnapshots(spool io.Writer) (int, error) {
	buffer := bufio.NewWriter(spool)
	encoder := gob.NewEncoder(buffer)
	count, err := a.sampleRun(runShare, func() error {
		now, err := a.capture()
		if err != nil {
			return err
		}
		if now.State != nil {
			gob.Register(now.State)
		}
		return spoolError(encoder.Encode(now))
	})
	return count, cmp.Or(err, spoolError(buffer.Flush()))
}

// sampleRun runs the model, and calls sample at the start, after each interval, and at the end. The run is a share of the progress.
func (a *Animation) sampleRun(share float64, sample func() error) (count int, err error) {
	model := a.Renderer.model
	latest := math.Inf(-1)
	take := func() error {
		count++
		if count > maxPictures+2 {
			return declare.Errorf("the model has not stopped after %d pictures; give a finite duration", maxPictures)
		}
		latest = model.Time()
		if err := sample(); err != nil || a.OnSample == nil {
			return err
		}
		return a.OnSample()
	}
	sampler, err := model.Sample(a.Interval, take)
	if err != nil {
		return 0, err
	}
	defer sampler.Remove()
	if err := a.Run(func(fraction float64) { a.report(share * fraction) }); err != nil {
		return 0, err
	}
	if model.Time()-latest > sameTime*a.Interval {
		err = take()
	}
	return count, err
}

func (a *Animation) report(fraction float64) {
	if a.Progress != nil {
		a.Progress(fraction)
	}
}

// spoolError hides its cause's type, or the animation's own file would be blamed.
func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(fmt.Sprint("cannot keep the animation's pictures in a temporary file: ", err))
}
