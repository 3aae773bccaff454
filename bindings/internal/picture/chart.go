package picture

import (
	"bytes"
	"cmp"
	"image"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/web"
)

// pageChartSize suits the panel beside the page's picture.
var pageChartSize = image.Pt(480, 360)

// chartImage is a script's figure, drawn at once: the script may change it later, and it could not be kept in a file.
type chartImage struct {
	web.Image
	Size  image.Point
	Notes []string
}

// SetFigure makes an animation show a script's figure, in place of the model and its charts.
func (r *Renderer) SetFigure(figure func() (*plots.Figure, error)) { r.scriptFigure = figure }

// newChartImage draws a figure at its own size if it has one.
func newChartImage(f plots.Figure, usual image.Point) (chartImage, error) {
	if f.Width == 0 && f.Height == 0 {
		f.Width, f.Height = usual.X, usual.Y
	}
	var file bytes.Buffer
	notes, err := f.Encode(&file, plots.PNG)
	return chartImage{web.Image{Title: plots.PlainLabel(f.Title), PNG: file.Bytes()}, image.Pt(f.Size()), notes}, err
}

// chartImages draws the script's charts.
func (r *Renderer) chartImages(usual image.Point) (images []chartImage, err error) {
	if r.options.Hooks == nil {
		return nil, nil
	}
	err = r.options.Hooks.EachChart(func(f *plots.Figure) error {
		chart, err := newChartImage(*f, usual)
		images = append(images, chart)
		return err
	})
	return images, err
}

// scriptFigureImage draws the figure that SetFigure gave.
func (r *Renderer) scriptFigureImage(clock string) ([]chartImage, error) {
	made, err := r.scriptFigure()
	if err != nil {
		return nil, err
	}
	f := *made // The script may return the same one again, so it must not gain a clock each time.
	if err := r.style(&f, clock); err != nil {
		return nil, err
	}
	chart, err := newChartImage(f, image.Pt(AnimationWidth, AnimationHeight))
	return []chartImage{chart}, err
}

func (r *Renderer) pageImages() (images []web.Image, err error) {
	var charts []chartImage
	if r.scriptFigure != nil {
		charts, err = r.scriptFigureImage("")
	} else {
		charts, err = r.chartImages(pageChartSize)
	}
	if err != nil {
		return nil, err
	}
	for _, chart := range charts {
		images = append(images, chart.Image)
	}
	return images, nil
}

// captureWithCharts is capture for an animation, in which a chart is by default a square as high as the scene.
func (r *Renderer) captureWithCharts(tick float64) (now capture, err error) {
	if r.scriptFigure == nil {
		now, err = r.capture(tick)
		if err != nil {
			return now, err
		}
	}
	styled, err := r.options.styledFigure(plots.Options{})
	if err != nil {
		return now, err
	}
	err = r.model.WithoutSideEffects(func() (err error) {
		if r.scriptFigure == nil {
			side := cmp.Or(styled.Height, AnimationHeight)
			now.Images, err = r.chartImages(image.Pt(side, side))
			return err
		}
		now.Clock, err = r.clock(tick)
		if err == nil {
			now.Images, err = r.scriptFigureImage(now.Clock)
		}
		return err
	})
	return now, err
}
