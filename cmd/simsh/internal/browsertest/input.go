package browsertest

import (
	"fmt"
	"math"
)

// Point is a place on the page, in pixels.
type Point struct{ X, Y float64 }

// Plus is the point moved.
func (p Point) Plus(dx, dy float64) Point { return Point{p.X + dx, p.Y + dy} }

// Action is one step of a pointer or the keyboard.
type Action = object

// To moves a pointer.
func To(p Point) Action {
	return Action{"type": "pointerMove", "x": math.Round(p.X), "y": math.Round(p.Y)}
}

// Wait does nothing for so many milliseconds.
func Wait(duration int) Action { return Action{"type": "pause", "duration": duration} }

// Down and Up press and release a pointer.
var (
	Down = Action{"type": "pointerDown", "button": 0}
	Up   = Action{"type": "pointerUp", "button": 0}
)

// WebDriver's codes for keys that type nothing.
const (
	Enter      = "\ue006"
	Shift      = "\ue008"
	Control    = "\ue009"
	Alt        = "\ue00a"
	Escape     = "\ue00c"
	ArrowLeft  = "\ue012"
	ArrowUp    = "\ue013"
	ArrowRight = "\ue014"
	ArrowDown  = "\ue015"
)

func (tab Tab) perform(sources ...object) {
	tab.T.Helper()
	tab.do("input.performActions", object{"actions": sources}, nil)
}

// Mouse acts with the mouse, which stays as it is left.
func (tab Tab) Mouse(actions ...Action) {
	tab.T.Helper()
	tab.perform(object{"type": "pointer", "id": "mouse", "actions": actions})
}

// Touch acts with several fingers, one step of each at a time.
func (tab Tab) Touch(fingers ...[]Action) {
	tab.T.Helper()
	var sources []object
	for i, actions := range fingers {
		sources = append(sources, object{"type": "pointer", "id": fmt.Sprint("finger ", i), "parameters": object{"pointerType": "touch"}, "actions": actions})
	}
	tab.perform(sources...)
}

// ClickAt clicks with the mouse.
func (tab Tab) ClickAt(p Point) {
	tab.T.Helper()
	tab.Mouse(To(p), Down, Up)
}

// Drag drags with the mouse.
func (tab Tab) Drag(from Point, dx, dy float64) {
	tab.T.Helper()
	tab.Mouse(To(from), Down, To(from.Plus(dx, dy)), Up)
}

// Scroll turns the wheel.
func (tab Tab) Scroll(at Point, pixels int) {
	tab.T.Helper()
	scroll := Action{"type": "scroll", "x": int(at.X), "y": int(at.Y), "deltaX": 0, "deltaY": pixels}
	tab.perform(object{"type": "wheel", "id": "wheel", "actions": []Action{scroll}})
}

// Middle waits for an element to be shown, scrolls to it, and gives its middle.
func (tab Tab) Middle(selector string) Point {
	tab.T.Helper()
	tab.Until(fmt.Sprintf("$(%q)?.getClientRects().length", selector))
	return Evaluate[Point](tab, fmt.Sprintf(`$(%q).scrollIntoView({ block: "nearest" });
		const { x, y, width, height } = $(%[1]q).getBoundingClientRect(); ({ x: x + width / 2, y: y + height / 2 })`, selector))
}

// Click clicks an element with the mouse.
func (tab Tab) Click(selector string) {
	tab.T.Helper()
	tab.ClickAt(tab.Middle(selector))
}

// Hold presses keys, which stay down.
func (tab Tab) Hold(keys string) {
	tab.T.Helper()
	tab.keys(keys, "keyDown")
}

// Release lets keys go.
func (tab Tab) Release(keys string) {
	tab.T.Helper()
	tab.keys(keys, "keyUp")
}

// Type presses and releases each key in turn.
func (tab Tab) Type(keys string) {
	tab.T.Helper()
	tab.keys(keys, "keyDown", "keyUp")
}

func (tab Tab) keys(keys string, kinds ...string) {
	tab.T.Helper()
	var actions []Action
	for _, key := range keys {
		for _, kind := range kinds {
			actions = append(actions, Action{"type": kind, "value": string(key)})
		}
	}
	tab.perform(object{"type": "key", "id": "keyboard", "actions": actions})
}
