package bindings

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/gif"
)

var animateFigure = declare.Option("figure", figureMaker, "A function that returns a figure. It is called for each picture, and the animation shows that figure in place of the model.")

func declareAnimate(w *Workbench, drawOptions []declare.Entry) {
	duration := declare.Option("duration", declare.AnyNumber.Where("a duration above 0", func(x float64) bool { return x > 0 }),
		"How long to run, as for `run`.").Unit("s").Required()
	fps := declare.Option("fps", declare.Between(0.01, 1000),
		"Pictures for each second of the animation; a GIF has at most 50. It never changes the steps.").Default(25)
	speed := declare.Option("speed", declare.Positive, "The model's time for each second of the animation: 0.1 is slow motion.").
		DefaultText("1, or one frame for each picture of a map, a grid or a model with `dt = 1`; " +
			"if that would give a single picture or over 5000, the speed at which the animation lasts 8 s")
	declare.Method2(w.modelClass(), "animate",
		`Runs the model and writes a ".gif", numbered ".png" files, or an ".html" replay that opens in any browser with no network. `+
			fmt.Sprintf("The axes stay fixed, and cover the whole motion. Here `size` is %d by %d unless given. ",
				picture.AnimationWidth, picture.AnimationHeight)+
			"It returns the number of pictures.",
		declare.String.Arg("path"), declare.Options(append([]declare.Entry{duration, fps, speed, animateFigure, overwriteOption}, drawOptions...)...).
			Arg("options"),
		func(m model, path string, given *declare.Given) (any, error) {
			rate := fps.Of(given)
			var write animationWriter = writePNGs
			switch strings.ToLower(filepath.Ext(path)) {
			case ".png":
			case ".html":
				write = writeReplay
			case ".gif":
				write = writeGIF
				rate = min(rate, gif.MaxRate)
			default:
				return nil, declare.Errorf("an animation's file name must end in .gif or .html, or in .png for numbered pictures; got %q", path)
			}
			renderer, err := newAnimationRenderer(w, m, given)
			if err != nil {
				return nil, err
			}
			plan, err := picture.NewPlan(m.Core(), duration.Of(given), rate, speed.Of(given))
			if plan.FittedSpeed != 0 {
				w.log.Info(fmt.Sprintf("%s plays at speed = %.3g, to last about %d s", path, plan.FittedSpeed, picture.FittedSeconds))
			}
			if err != nil {
				return nil, err
			}
			defer w.endProgress()
			animation := &picture.Animation{
				Plan: plan, Renderer: renderer, Host: w.host, Path: path, Progress: w.options.Progress, Warn: w.warn,
				Run: func(progress func(float64)) error { return runAnimated(w, m, plan, given, progress) },
			}
			if w.options.Notebook != nil {
				write = alsoInNotebook(write, m, given)
			}
			return write(w, newDestination(path, given), animation)
		}).Returns("integer").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), bounds = { min = vec(0, 0), max = vec(4, 3) } }
		world:body{ pos = vec(1, 2), vel = vec(3, 0), radius = 0.2, trail = 0.5 }
		world:animate("ball.gif", { duration = 1, fps = 10 })`)
}

func newAnimationRenderer(w *Workbench, m model, given *declare.Given) (*picture.Renderer, error) {
	renderer, err := newRenderer(w, m, given)
	if fn, ok := animateFigure.Lookup(given); ok && err == nil {
		renderer.SetFigure(func() (*plots.Figure, error) { return drawHooks{w, m}.figure(fn) })
	}
	return renderer, err
}

// An animationWriter runs an animation into a file of some format, and returns the number of pictures.
type animationWriter func(*Workbench, destination, *picture.Animation) (int, error)

// runAnimated runs a model for an animation. If the live page follows the model, it shows the run at the animation's speed.
func runAnimated(w *Workbench, m model, plan picture.Plan, given *declare.Given, progress func(float64)) error {
	var pace engine.Pace
	if w.live.Follows(m) {
		if animateFigure.In(given) {
			given = nil // The page shows the model, and the options are the figure's.
		}
		renderer, err := newRenderer(w, m, given) // The page keeps limits of its own.
		if err != nil {
			return err
		}
		pace = w.live.Pace(m, plan.Duration, plan.Interval*plan.Rate, renderer)
	} else if !math.IsInf(plan.Duration, 0) {
		pace.Progress = progress
	}
	return m.Core().RunPaced(w.host.Context(), plan.Duration, pace)
}

func writePNGs(_ *Workbench, to destination, a *picture.Animation) (int, error) {
	return a.WritePNGs(to.overwrite)
}

// writeGIF opens the file first, so that a bad path does not cost a run.
func writeGIF(w *Workbench, to destination, a *picture.Animation) (count int, err error) {
	err = w.writePicture(to, func(file io.Writer) (err error) {
		count, err = a.WriteGIF(file)
		return err
	})
	return count, err
}

// writeReplay copies what the script prints into the page.
func writeReplay(w *Workbench, to destination, a *picture.Animation) (count int, err error) {
	defer w.stdout.swap(w.stdout.swap(new(strings.Builder)))
	printed := func() string { return w.stdout.swap(new(strings.Builder)).String() }
	_, err = w.save(to, func(file io.Writer) (err error) {
		count, err = a.WriteReplay(file, printed)
		return err
	})
	return count, err
}
