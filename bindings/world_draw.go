package bindings

import (
	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/scene"
)

var (
	drawView = newPictureOption("view", declare.Choice("2d", "3d", "xy", "xz", "yz"),
		`How a world is seen: in perspective, or flat along two axes; "2d" is "xy". By default it is flat if the world is.`)
	drawCamera = newPictureOption("camera",
		vecType.Where("a direction, such as vec(1, 1, 3)", func(v vec.Vec3) bool { return v != vec.Vec3{} }),
		"The side from which a world is seen in 3D, such as `vec(1, 1, 3)`. The camera finds its own distance.")
	drawZoom       = newPictureOption("zoom", declare.Between(0.01, 1e6), "Magnifies a world's 3D view about its middle.")
	drawZLim       = newPictureOption("zlim", limitsType, "The ends of the z axis in a world's 3D view.")
	drawVelocities = newPictureOption("velocities", declare.OneOf(declare.Loose(declare.Boolean), declare.Loose(declare.Positive)).
			Described("true, false or a number of seconds"),
		"Gives each body a velocity arrow. With a number of seconds, its length is the distance covered in that time.")
	drawForces = newPictureOption("forces", declare.Boolean,
		"Draws the free-body diagram of each body that is not fixed or driven: the arrows of `b:forces()`, named, and to one scale.")
	drawHeadings = newPictureOption("headings", declare.Boolean,
		"Gives each body an arrowhead along its `heading`, or else its velocity, as a body under thrust has.")
	drawLabels = newPictureOption("labels", declare.Boolean, "Writes the bodies' names. By default they are written if there are up to 12.")
	drawFollow = newPictureOption("follow", bodyType,
		"Moves the camera with a body. `xlim`, `ylim` and `zlim` are then measured from it.")

	worldPictures = picturesOf(newWorldRenderer,
		drawView, drawCamera, drawZoom, drawZLim, drawVelocities, drawForces, drawHeadings, drawLabels, drawFollow,
		drawPalette, drawStates, drawLimits)
)

func newWorldRenderer(m *world.World, options picture.Options, given *declare.Given) (*picture.Renderer, error) {
	framing := scene.Options{
		View: scene.View(drawView.Of(given)), ZLim: drawZLim.Of(given), Forces: drawForces.Of(given),
		Camera: scene.Camera{From: scene.Vector(drawCamera.Of(given)), Zoom: drawZoom.Of(given)},
	}
	if framing.View == "2d" {
		framing.View = scene.ViewXY
	}
	if framing.View != "" && framing.View != scene.View3D && (framing.Camera != scene.Camera{} || drawZLim.In(given)) {
		return nil, declare.Errorf(`camera, zoom and zlim are for view = "3d"; a flat view takes xlim and ylim`)
	}
	framing.ArrowTime, _ = drawVelocities.Of(given).(float64)
	framing.Arrows = framing.ArrowTime > 0 || drawVelocities.Of(given) == true
	if labels, chosen := drawLabels.Lookup(given); chosen {
		framing.Labels = &labels
	}
	followed := drawFollow.Of(given)
	if followed != nil && followed.World() != m {
		return nil, declare.Errorf("follow names %v, which is in another world", followed)
	}
	if (drawPalette.In(given) || drawStates.In(given) || drawLimits.In(given)) && attachedCells(m, given) == nil {
		return nil, declare.Errorf("palette, states and limits are for a grid or a field, and none lies under this world; " +
			"attach one, or leave them out")
	}
	return picture.NewWorld(m, options, picture.WorldOptions{
		Scene: framing, Headings: drawHeadings.Of(given), Follow: followed,
		Cells: func() []picture.AttachedCells { return attachedCells(m, given) },
	})
}
