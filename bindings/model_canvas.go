package bindings

import (
	"image/color"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/scene"
)

// canvas is what a draw function is given. Its target is nil once that has returned.
type canvas struct{ target *scene.Canvas }

var (
	canvasPixels = declare.Positive.Where("a number of pixels above 0, up to 200", func(x float64) bool { return x <= 200 })
	canvasWidth  = declare.Option("width", canvasPixels, "The line's width.").Unit("pixels")
	canvasSize   = declare.Option("size", canvasPixels, "The height of text.").Unit("pixels")
	canvasFill   = declare.Option("fill", declare.OneOf(declare.Loose(declare.Boolean), declare.Loose(colorType)).
			Described(`true, false or a colour such as "gold"`), "Fills a polygon or a circle: with this colour, or if true with `color`.")
	canvasPoints = declare.Map(declare.ListOf(vecType), func(points []vec.Vec3) ([]scene.Vector, error) {
		return xslices.Map(points, func(v vec.Vec3) scene.Vector { return scene.Vector(v) }), nil
	})
)

// canvasStyle is the options that all drawing takes, so that one table can serve several calls, after a call's own.
func canvasStyle(own ...declare.Entry) declare.Param[*declare.Given] {
	return declare.Options(append(own, styleColor, styleAlpha, canvasWidth, canvasFill)...).Arg("style")
}

// draw calls paint with the brush of a style.
func (c *canvas) draw(style *declare.Given, paint func(scene.Brush) error) (any, error) {
	if c.target == nil {
		return nil, declare.Errorf("this canvas was for a picture that is finished; " +
			"draw only inside the function given to on(\"draw\"), on the canvas that it is passed")
	}
	brush := scene.Brush{
		Color: styleColor.Of(style), Alpha: styleAlpha.Of(style), Dash: styleDash.Of(style),
		Width: canvasWidth.Of(style), Size: canvasSize.Of(style),
	}
	brush.Fill, _ = canvasFill.Of(style).(color.Color)
	brush.Filled = brush.Fill != nil || canvasFill.Of(style) == true
	return nil, prefixed(paint(brush))
}

func declareCanvas(w *Workbench) {
	class := declare.NewClass[*canvas](w.registry, "Canvas",
		"What `m:on(\"draw\", fn)` passes to `fn`, to add to one picture. Coordinates are the model's.").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local ball = world:body{ vel = vec(3, 4), radius = 0.1, trail = true }
		world:on("draw", function(canvas) canvas:arrow(ball.pos, 0.2 * ball.vel, { color = "red" }) end)
		world:run(0.6)
		world:draw():save("throw.png")`)
	declare.Method3(class, "arrow", "An arrow from a point to that point plus the vector.",
		vecType.Arg("from"), vecType.Arg("vector"), canvasStyle(),
		func(c *canvas, from, vector vec.Vec3, style *declare.Given) (any, error) {
			return c.draw(style, func(b scene.Brush) error { return c.target.Arrow(scene.Vector(from), scene.Vector(vector), b) })
		})
	declare.Method2(class, "line", "A line through a list of points.", canvasPoints.Arg("points"), canvasStyle(styleDash),
		func(c *canvas, points []scene.Vector, style *declare.Given) (any, error) {
			return c.draw(style, func(b scene.Brush) error { return c.target.Line(points, b) })
		})
	declare.Method2(class, "polygon", "A closed outline through a list of points.", canvasPoints.Arg("points"), canvasStyle(styleDash),
		func(c *canvas, points []scene.Vector, style *declare.Given) (any, error) {
			return c.draw(style, func(b scene.Brush) error { return c.target.Polygon(points, b) })
		})
	normal := declare.Option("normal", directionType, "The direction of its axis.").Default(vec.XYZ(0, 0, 1))
	declare.Method3(class, "circle", "A circle.", vecType.Arg("center"), declare.NonNegative.Arg("radius"), canvasStyle(normal, styleDash),
		func(c *canvas, center vec.Vec3, radius float64, style *declare.Given) (any, error) {
			return c.draw(style, func(b scene.Brush) error {
				return c.target.Circle(scene.Vector(center), radius, scene.Vector(normal.Of(style)), b)
			})
		})
	declare.Method3(class, "text", "Text, centred on a point.", vecType.Arg("pos"), textType.Arg("text"), canvasStyle(canvasSize),
		func(c *canvas, pos vec.Vec3, text string, style *declare.Given) (any, error) {
			return c.draw(style, func(b scene.Brush) error { return c.target.Text(scene.Vector(pos), text, b) })
		})
	declareCanvasField(w, class)
}

func declareCanvasField(w *Workbench, class *declare.Class[*canvas]) {
	const usualLines = 16
	low := declare.Option("min", vecType, "One corner of the region.").DefaultText("the picture's")
	high := declare.Option("max", vecType, "The opposite corner.")
	samples := declare.Option("samples", declare.IntegerBetween(2, 200), "The number of arrows along the longest side.").
		DefaultText("20, or 6 in 3D")
	lines := declare.Option("lines", declare.OneOf(declare.IntegerBetween(1, scene.MaxFieldLines), trueAs(usualLines)).
		Described("true, false or a number of lines from 1 to 100"),
		"Draws field lines in place of arrows. This many leave the strongest source; with no source, about this many cross the region. `true` means 16.")
	result := declare.OrNil(anyVec).Described("a vec, or nil where there is no field")
	declare.Method2(class, "field", "A vector field, as arrows in proportion to its strength or as field lines. "+
		"An arrow that is too strong for the scale, as beside a point charge, is cut short and drawn bold.",
		declare.Callback("fun(pos: Vec): Vec|nil").Arg("fn"), canvasStyle(low, high, samples, lines),
		func(c *canvas, fn *glua.LFunction, given *declare.Given) (any, error) {
			options := scene.FieldOptions{Samples: samples.Of(given), Lines: lines.Of(given)}
			switch {
			case low.In(given) != high.In(given):
				return nil, declare.Errorf("give both min and max, or neither")
			case options.Samples > 0 && options.Lines > 0:
				return nil, declare.Errorf("samples is the number of arrows, and lines replaces those; give one of them")
			case low.In(given):
				options.Min, options.Max = new(scene.Vector(low.Of(given))), new(scene.Vector(high.Of(given)))
			}
			value := func(at scene.Vector) (scene.Vector, error) {
				v, err := callFor(w, result, "what a field's function returns", fn, w.registry.Value(vec.Vec3(at)))
				if v == nil {
					return scene.Vector{X: math.NaN()}, err
				}
				return scene.Vector(*v), err
			}
			return c.draw(given, func(b scene.Brush) error { return c.target.Field(value, options, b) })
		}).Example(`
		local world = sim.world{}
		world:on("draw", function(canvas)
		  canvas:field(function(p) return vec(-p.y, p.x) end, { min = vec(-1, -1), max = vec(1, 1) })
		end)
		world:draw():save("whirl.png")`)
}
