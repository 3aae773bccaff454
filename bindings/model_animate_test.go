package bindings

import (
	"context"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAnimationLastsAsLongAsTheRun(t *testing.T) {
	b := newBench(t)
	b.mustRun(`sim.world{}:animate("a.gif", { duration = 1, fps = 60, size = { 100, 100 } })`)
	file, err := os.Open(filepath.Join(b.out, "a.gif"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if movie, err := gif.DecodeAll(file); err != nil || !slices.Equal(movie.Delay, slices.Repeat([]int{2}, 51)) {
		t.Errorf("got %v, error %v; want 51 pictures of 2/100 s", movie, err)
	}
}

func TestInterruptedAnimationWritesNothing(t *testing.T) {
	for _, when := range []float64{0.2, 0.7} { // while the model runs, and while the pictures are drawn
		b, last := newBench(t), 0.0
		ctx, interrupt := context.WithCancel(t.Context())
		b.options.Progress = func(fraction float64) {
			if fraction < last {
				t.Errorf("progress went back from %g to %g", last, fraction)
			}
			last = fraction
			if fraction > when {
				interrupt()
			}
		}
		err := b.host.Run(ctx, "test.lua", []byte(`sim.world{}:animate("a.gif", { duration = 1, size = { 100, 100 } })`), nil)
		if left, _ := os.ReadDir(b.out); err == nil || len(left) > 0 || last != 1 {
			t.Errorf("interrupted at %g: error %v, files %v, progress %g", when, err, left, last)
		}
		interrupt()
	}
}
