package coord

import "github.com/simsh/simsh/plots/internal/geom"

// Backdrop is a layer that another package draws, under the data.
type Backdrop interface {
	// Extend reports the range that it covers, and what it cannot draw.
	Extend(e *Extent)
	Draw(a *Area)
}

// Perspective is a 3D view that draws its own axes.
type Perspective interface {
	// Fit returns the projection that shows the view, and the other layers' extent, in the area.
	Fit(a *Area, e *Extent, xLabel, yLabel string, grid bool) Projection
}

// Projection places the data of other layers in the plane z = 0 of a 3D view.
type Projection interface {
	Project(x, y float64) geom.Point
}
