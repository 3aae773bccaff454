package bindings

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

const (
	// mostPictures would take some twenty minutes to draw. More is a mistake of units, or a run that never stops.
	mostPictures = 100_000
	// mostUnaskedPictures is where real time stops being the default speed, and fittedSeconds how long the animation then lasts.
	mostUnaskedPictures, fittedSeconds = 5000, 8
	// An animation is smaller than a figure by default, which keeps its file small.
	animationWidth, animationHeight = 640, 480
)

// screenplay is how long to run a model and how often to look at it, in its own time, and the pictures to play in a second.
type screenplay struct{ duration, interval, rate float64 }

func declareAnimate(w *Workbench, drawOptions []declare.Entry) {
	duration := declare.Option("duration", declare.AnyNumber.Where("a duration above 0", func(x float64) bool { return x > 0 }),
		"How long to run, as for `run`.").Unit("s").Required()
	fps := declare.Option("fps", declare.Between(0.01, 1000), "Pictures for each second of the animation; a GIF has at most 50. It never changes the steps.").Default(25)
	speed := declare.Option("speed", declare.Positive, "The model's time for each second of the animation: 0.1 is slow motion.").
		DefaultText("1, or one frame a picture for a map or a grid; but what lasts 8 s if that would give one picture or over 5000")
	declare.Method2(declare.ClassOf[model](w.registry), "animate",
		`Runs the model and writes a ".gif", numbered ".png" files, or an ".html" replay that opens in any browser with no network. `+
			fmt.Sprintf("The frame is steady, and holds the whole motion. Here `size` is %d by %d unless given. ", animationWidth, animationHeight)+
			"It returns the number of pictures.",
		declare.String.Arg("path"), declare.Options(append([]declare.Entry{duration, fps, speed, overwriteOption}, drawOptions...)...).Arg("options"),
		func(m model, path string, given *declare.Given) (any, error) {
			rate, write := fps.Of(given), w.writePNGs
			ending := strings.ToLower(filepath.Ext(path))
			switch ending {
			case ".png", ".html":
			case ".gif":
				rate, write = min(rate, plots.MaxGIFRate), w.writeGIF
			default:
				return nil, declare.Errorf("an animation's file name must end in .gif or .html, or in .png for numbered pictures; got %q", path)
			}
			s, err := w.openStudio(m, given)
			if err != nil {
				return nil, err
			}
			script, err := w.planAnimation(m, path, duration.Of(given), rate, speed.Of(given))
			if err != nil {
				return nil, err
			}
			defer w.endProgress()
			if ending == ".html" {
				return w.writeReplay(m, given, newDestination(path, given), script)
			}
			pictures := 0
			err = write(newDestination(path, given), rate, func(show projector) error {
				return s.film(script, func(f *plots.Figure, count int) error {
					if f.Width == 0 && f.Height == 0 {
						f.Width, f.Height = animationWidth, animationHeight
					}
					pictures++
					notes, err := show(f, pictures, count)
					for _, note := range notes {
						w.warn("%s: %s", path, note)
					}
					return err
				})
			})
			return pictures, err
		}).Returns("integer").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), bounds = { min = vec(0, 0), max = vec(4, 3) } }
		world:body{ pos = vec(1, 2), vel = vec(3, 0), radius = 0.2, trail = 0.5 }
		world:animate("ball.gif", { duration = 1, fps = 10 })`)
	declareView(w, drawOptions)
}

// planAnimation chooses the speed if it is 0.
func (w *Workbench) planAnimation(m model, path string, duration, rate, speed float64) (screenplay, error) {
	dt, discrete := m.Core().DT(), m.Core().Integrator() == nil
	interval := cmp.Or(speed, 1) / rate
	if speed == 0 && discrete {
		interval = dt
	}
	endless := math.IsInf(duration, 0)
	if count := duration / interval; speed == 0 && !endless && (count < 1 || count > mostUnaskedPictures) {
		interval = duration / math.Ceil(fittedSeconds*rate)
		w.log.Info(fmt.Sprintf("%s plays at speed = %.3g, to last about %d s", path, interval*rate, fittedSeconds))
	}
	if discrete {
		interval = dt * max(1, math.Round(interval/dt))
	}
	if count := duration / interval; count > mostPictures && !endless {
		return screenplay{}, declare.Errorf("that would be %.3g pictures, and the most is %d; give a higher speed or a lower fps", count, mostPictures)
	}
	return screenplay{duration, interval, rate}, nil
}

// projector writes the nth figure of so many, counted from 1, and returns its notes.
type projector func(f *plots.Figure, n, count int) (notes []string, err error)

// writeGIF opens the file first, so that a bad path does not cost a run.
func (w *Workbench) writeGIF(to destination, rate float64, play func(projector) error) error {
	return w.writePicture(to, func(file io.Writer) error {
		movie, err := plots.NewGIF(file, rate)
		if err != nil {
			return err
		}
		err = play(func(f *plots.Figure, _, _ int) ([]string, error) {
			picture, notes, err := f.Image()
			if err != nil {
				return nil, err
			}
			return notes, movie.Add(picture)
		})
		if err != nil {
			return err
		}
		return movie.Close()
	})
}
