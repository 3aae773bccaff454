package web

import (
	"image/color"
	"slices"
)

// Path is an equation's way through the plane of two variables, ending at its present state.
type Path struct {
	X, Y           []float64
	XLabel, YLabel string
	// Limits are the values at the left, right, bottom and top.
	Limits [4]float64
	// Equal gives both axes one scale, so that a circle stays round.
	Equal bool
	// Dots leaves the points unjoined. A Profile is all one state, and has no present point.
	Dots, Profile bool
	// Continues says, in a replay, that these are only the points since the frame before.
	Continues bool
	// Profiles, if there are several, are drawn against X in place of Y.
	Profiles []Profile
}

// Profile is one of several quantities along a line.
type Profile struct {
	Name  string
	Y     []float64
	Color color.Color
}

func (path *Path) pack(p *packer) object {
	var profiles []object
	for _, profile := range path.Profiles {
		profiles = append(profiles, object{"name": profile.Name, "y": block(p, profile.Y), "color": channels(profile.Color)})
	}
	return object{
		"x": block(p, path.X), "y": block(p, path.Y), "labels": [2]string{path.XLabel, path.YLabel}, "limits": block(p, path.Limits[:]),
		"equal": path.Equal, "dots": path.Dots, "profile": path.Profile, "continues": path.Continues, "profiles": profiles,
	}
}

// shownPathPoints is as much of a path as page/history.js draws.
const shownPathPoints = 2000

// Absorb makes a path that continues an earlier one hold that one's points too, so that its frame can be left out of a replay.
func (path *Path) Absorb(earlier *Path) {
	if !path.Continues {
		return
	}
	x, y := slices.Concat(earlier.X, path.X), slices.Concat(earlier.Y, path.Y)
	surplus := max(len(x)-shownPathPoints, 0)
	path.X, path.Y = x[surplus:], y[surplus:]
	path.Continues = earlier.Continues && surplus == 0
}
