package scene

import "github.com/simsh/simsh/plots"

// View is how a scene is looked at. The zero value is flat for a flat scene, and otherwise View3D.
type View string

// The views. A flat one is named after its axes, across and then up.
const (
	ViewXY View = "xy"
	ViewXZ View = "xz"
	ViewYZ View = "yz"
	View3D View = "3d"
)

// Views lists the views.
func Views() []View { return []View{ViewXY, ViewXZ, ViewYZ, View3D} }

// axes are those that a figure's x and y options apply to.
func (v View) axes() (across, up int) {
	switch v {
	case ViewXZ:
		return 0, 2
	case ViewYZ:
		return 1, 2
	}
	return 0, 1
}

// Camera looks at the middle of a scene, from far enough to see all of it.
type Camera struct {
	// From is the side on which it stands. Zero chooses one: above, in front and to the right.
	From Vector
	// Zoom magnifies; 0 means 1.
	Zoom float64
}

// Options is how scenes are shown. The zero value is a good picture.
type Options struct {
	View   View
	Camera Camera
	// ZLim joins the figure's XLim and YLim in View3D. What lies outside them is not drawn.
	ZLim plots.Limits
	// Arrows show velocities, as the distance covered in ArrowTime, or if that is 0 at a scale that suits the fastest.
	Arrows    bool
	ArrowTime float64
	// Forces says that the scenes have free-body diagrams. Bodies with no colour of their own are then pale, to show the arrows on them.
	Forces bool
	// Labels says whether bodies' names are written. If it is nil they are, while there are few.
	Labels *bool
	// Follow moves the view with each scene's Focus, from which the limits of the axes are then measured.
	Follow bool
}
