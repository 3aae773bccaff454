package picture

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

// AttachedCells is a grid or a field that covers a region of a world.
type AttachedCells struct {
	Grid   *grid.Grid
	Region agent.Region
	GridOptions
}

// cellLayers draws the grids under a world. Each keeps one range of colours through an animation.
type cellLayers struct {
	grids []*gridColors // of all that have been attached so far
}

// cellSnapshot is the values of one of a scene's Image primitives, which is coloured when the range of them all is known.
type cellSnapshot struct {
	// Layer is an index of cellLayers.grids.
	Layer int
	Rows  [][]float64
	// Covers says that it lies over an earlier one, which its zeros must not hide.
	Covers bool
}

// add gives a scene an Image primitive, as yet blank, for each grid.
func (l *cellLayers) add(sc *scene.Scene, attached []AttachedCells, side int) (snapshots []cellSnapshot) {
	for i, cells := range attached {
		index := slices.IndexFunc(l.grids, func(g *gridColors) bool { return g.grid == cells.Grid })
		if index < 0 {
			index = len(l.grids)
			l.grids = append(l.grids, &gridColors{GridOptions: cells.GridOptions, grid: cells.Grid})
		}
		low, high := cells.Region.Min, cells.Region.Max
		covers := slices.ContainsFunc(attached[:i], func(under AttachedCells) bool {
			return low.X < under.Region.Max.X && high.X > under.Region.Min.X && low.Y < under.Region.Max.Y && high.Y > under.Region.Min.Y
		})
		snapshots = append(snapshots, cellSnapshot{index, l.grids[index].sampleEvenly(side), covers})
		corners := []scene.Vector{{X: low.X, Y: low.Y, Z: sc.Min.Z}, {X: high.X, Y: high.Y, Z: sc.Min.Z}}
		sc.Add(scene.Image, scene.Style{}, corners...)
		sc.Corners = append(sc.Corners, corners...)
	}
	return snapshots
}

// sampleEvenly copies a bounded grid, at up to side cells each way, and notes the values.
func (g *gridColors) sampleEvenly(side int) [][]float64 {
	shape := g.grid.Shape()
	rows := make([][]float64, min(shape.Height, side))
	middle := func(i, count, of int) int { return (2*i+1)*of/(2*count) + 1 }
	for j := range rows {
		rows[j] = make([]float64, min(shape.Width, side))
		for i := range rows[j] {
			rows[j][i], _ = g.grid.Get(middle(i, len(rows[j]), shape.Width), middle(j, len(rows), shape.Height)) // It is inside.
			g.values.include(rows[j][i])
		}
	}
	return rows
}

// paint fills in the scene's images, in order. Their indices may have changed since add, as a field goes before them.
func (l *cellLayers) paint(sc *scene.Scene, snapshots []cellSnapshot) (shadings []*plots.Shading, _ error) {
	for i := range sc.Primitives {
		if sc.Primitives[i].Kind != scene.Image {
			continue
		}
		now := snapshots[len(shadings)]
		shading, err := l.grids[now.Layer].shading(now.Layer, now.Covers)
		if err != nil {
			return nil, err
		}
		sc.Primitives[i].Image = shading.Image(now.Rows)
		shadings = append(shadings, shading)
	}
	return shadings, nil
}

// shading is the grid's palette. The default ones are made pale, and clear at 0, so that bodies stand out on them.
func (g *gridColors) shading(layer int, covers bool) (*plots.Shading, error) {
	const paleSwatch, deepestTint = 0.35, 0.85
	colors, err := g.palette()
	if err != nil {
		return nil, err
	}
	shading := plots.NewShading(colors)
	_, chosen := g.Palette()
	if chosen && !covers {
		return shading, nil
	}
	for i, swatch := range shading.Swatches {
		if swatch.Value == 0 {
			shading.Swatches[i].Color = color.NRGBA{}
		} else if !chosen {
			shading.Swatches[i].Color = faded(swatch.Color, paleSwatch)
		}
	}
	clearAt := min(max(0, min(colors.Limits.Min, colors.Limits.Max)), max(colors.Limits.Min, colors.Limits.Max))
	swing := max(math.Abs(colors.Limits.Min-clearAt), math.Abs(colors.Limits.Max-clearAt))
	tints, negativeTint := [...]int{5, 4, 3}, 6 // places in the palette: amber, purple and green; sky blue
	for i := range shading.Shades {
		share := (shading.Value(i) - clearAt) / swing
		switch {
		case chosen:
			shading.Shades[i] = faded(shading.Shades[i], math.Abs(share))
		case share < 0:
			shading.Shades[i] = faded(plots.SlotColor(negativeTint), -deepestTint*share)
		default:
			shading.Shades[i] = faded(plots.SlotColor(tints[layer%len(tints)]), deepestTint*share)
		}
	}
	return shading, nil
}

func faded(c color.Color, opacity float64) color.NRGBA {
	rgba := color.NRGBAModel.Convert(c).(color.NRGBA)
	rgba.A = uint8(float64(rgba.A) * opacity)
	return rgba
}

// pageKeys are the legend's entries for a shading. A scale has its two ends.
func pageKeys(s *plots.Shading) []plots.Swatch {
	if s.Shades == nil {
		return slices.DeleteFunc(slices.Clone(s.Swatches), func(swatch plots.Swatch) bool { return swatch.Name == "" })
	}
	return []plots.Swatch{
		{Name: fmt.Sprintf("%.3g", s.Limits.Min), Color: s.Shades[0]}, {Name: fmt.Sprintf("%.3g", s.Limits.Max), Color: s.Shades[len(s.Shades)-1]},
	}
}
