package gif

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/simsh/simsh/plots/scene"
)

// playGIF writes pictures as a GIF, and returns what the standard decoder then shows after each.
func playGIF(t *testing.T, rate float64, pictures ...image.Image) (shown []*image.RGBA, file *gif.GIF) {
	t.Helper()
	var out bytes.Buffer
	movie, err := NewWriter(&out, rate)
	if err != nil {
		t.Fatal(err)
	}
	for _, picture := range pictures {
		if err := movie.Add(picture); err != nil {
			t.Fatal(err)
		}
	}
	if err := movie.Close(); err != nil {
		t.Fatal(err)
	}
	file, err = gif.DecodeAll(&out)
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(image.Rect(0, 0, file.Config.Width, file.Config.Height))
	for _, frame := range file.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		shown = append(shown, &image.RGBA{Pix: slices.Clone(screen.Pix), Stride: screen.Stride, Rect: screen.Rect})
	}
	return shown, file
}

func TestGIFShowsEachPictureAndLeavesTheRestAlone(t *testing.T) {
	layout, err := scene.NewLayout(scene.Options{View: scene.View3D})
	if err != nil {
		t.Fatal(err)
	}
	scenes := make([]scene.Scene, 6)
	for i := range scenes {
		scenes[i] = scene.Scene{Max: scene.Vector{X: 12, Y: 6, Z: 6}}
		for id := range 11 {
			center := scene.Vector{X: float64(id + 1), Y: 1 + float64(i*id)/16, Z: 3}
			scenes[i].Bodies = append(scenes[i].Bodies, scene.Body{ID: id, Shape: scene.Sphere, Radius: 0.5, Center: center})
		}
		layout.Include(&scenes[i])
	}
	var pictures []image.Image
	for i := range scenes {
		picture, _, err := layout.Figure(&scenes[i]).Image()
		if err != nil {
			t.Fatal(err)
		}
		pictures = append(pictures, picture)
	}
	shown, file := playGIF(t, 25, pictures...)
	for i, screen := range shown {
		want, worst, total := pictures[i].(*image.RGBA), 0.0, 0.0
		for at := range screen.Pix {
			off := math.Abs(float64(screen.Pix[at]) - float64(want.Pix[at]))
			worst, total = max(worst, off), total+off
			if pixel := at &^ 3; i > 0 && bytes.Equal(want.Pix[pixel:pixel+4], pictures[i-1].(*image.RGBA).Pix[pixel:pixel+4]) &&
				screen.Pix[at] != shown[i-1].Pix[at] {
				t.Fatalf("picture %d flickers at byte %d", i, at)
			}
		}
		if mean := total / float64(len(screen.Pix)); worst > 48 || mean > 0.5 {
			t.Errorf("picture %d is off by up to %g levels, and %g on average", i, worst, mean)
		}
		if size := file.Image[i].Rect.Size(); i > 0 && size.X*size.Y > 800*600/3 {
			t.Errorf("picture %d stores %v pixels", i, size)
		}
	}
	if file.LoopCount != 0 {
		t.Error("it does not loop")
	}
}

func TestGIFKeepsTime(t *testing.T) {
	still := image.NewRGBA(image.Rect(3, 3, 5, 5))
	draw.Draw(still, still.Rect, image.NewUniform(color.Black), image.Point{}, draw.Src)
	for _, rate := range []float64{1, 15, 30, 50} {
		shown, file := playGIF(t, rate, slices.Repeat([]image.Image{still}, 4*int(rate))...)
		total := 0
		for _, delay := range file.Delay {
			total += delay
		}
		if total != 400 || slices.Min(file.Delay) < 2 || shown[len(shown)-1].RGBAAt(1, 1) != (color.RGBA{A: 0xff}) {
			t.Errorf("at %g a second, four seconds last %d hundredths: %v", rate, total, file.Delay)
		}
	}
}

func TestGIFRefusals(t *testing.T) {
	if _, err := NewWriter(io.Discard, 60); err == nil {
		t.Error("took a rate that browsers slow down")
	}
	movie, _ := NewWriter(io.Discard, 10)
	if movie.Close() == nil {
		t.Error("closed with no picture")
	}
	if movie.Add(image.NewRGBA(image.Rect(0, 0, 2, 2))) != nil || movie.Add(image.NewRGBA(image.Rect(0, 0, 3, 2))) == nil {
		t.Error("the first size must be taken, and another refused")
	}
}
