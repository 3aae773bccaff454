package pde

import (
	"fmt"
	"math/cmplx"
	"strings"
)

// difference is a finite difference along one axis.
type difference uint8

const (
	none difference = iota
	central
	second
	backward
	forward
)

// weights are those of u[i − 1] − u[i] and of u[i + 1] − u[i]. Subtracting first keeps the round-off of a smooth variable small.
func (d difference) weights(spacing float64) [2]float64 {
	inverse := 1 / spacing
	return [...][2]float64{
		central: {-inverse / 2, inverse / 2}, second: {inverse * inverse, inverse * inverse}, backward: {-inverse, 0}, forward: {0, inverse},
	}[d]
}

// symbol is the factor by which the difference multiplies a wave whose phase grows by an angle from node to node.
func (d difference) symbol(spacing, angle float64) complex128 {
	if d == none {
		return 1
	}
	weights, turn := d.weights(spacing), cmplx.Rect(1, angle)
	return complex(weights[0], 0)*(cmplx.Conj(turn)-1) + complex(weights[1], 0)*(turn-1)
}

// Field is a number that a rule can read at a node: a variable, a difference of one, a coordinate or a spacing.
type Field struct {
	Variable int // from −1 down, a place in geometry
	Along    [2]difference
}

func (f Field) isVariable() bool { return f.Variable >= 0 }

// geometry names the fields of the grid itself, with the axes alternating.
var geometry = [...]string{"x", "y", "dx", "dy"}

// suffixes follow a variable's name.
var suffixes = []struct {
	text  string
	along [2]difference
}{
	{"_x", [2]difference{central}}, {"_xx", [2]difference{second}},
	{"_x_backward", [2]difference{backward}}, {"_x_forward", [2]difference{forward}},
	{"_y", [2]difference{1: central}}, {"_yy", [2]difference{1: second}},
	{"_y_backward", [2]difference{1: backward}}, {"_y_forward", [2]difference{1: forward}},
	{"_xy", [2]difference{central, central}},
	{"", [2]difference{}},
}

// FindField is the field with a name such as "u_xx". The result is false if there is none.
func (d *Definition) FindField(name string) (Field, bool) {
	for i, own := range geometry {
		if name == own && i%2 < d.Grid.Dims() {
			return Field{Variable: -1 - i}, true
		}
	}
	for _, suffix := range suffixes {
		stem, has := strings.CutSuffix(name, suffix.text)
		if v := d.Find(stem); has && v >= 0 && (suffix.along[1] == none || d.Grid.Dims() == 2) {
			return Field{v, suffix.along}, true
		}
	}
	return Field{}, false
}

// FieldNames lists all that FindField knows.
func (d *Definition) FieldNames() (names []string) {
	candidates := append(d.Names(), geometry[:]...)
	for _, v := range d.Variables {
		for _, suffix := range suffixes[:len(suffixes)-1] {
			candidates = append(candidates, v.Name+suffix.text)
		}
	}
	for _, name := range candidates {
		if _, found := d.FindField(name); found {
			names = append(names, name)
		}
	}
	return names
}

// checkBoundary fails if a difference reaches past a side that has no condition.
func (d *Definition) checkBoundary(f Field) error {
	if !f.isVariable() {
		return nil
	}
	v := d.Variables[f.Variable]
	var missing []string
	for axis, along := range f.Along {
		for end, weight := range along.weights(1) {
			if weight != 0 && v.Boundary[axis][end].Kind == NoCondition {
				missing = append(missing, SideNames[axis][end])
			}
		}
	}
	if missing == nil {
		return nil
	}
	name := v.Name
	for _, suffix := range suffixes {
		if suffix.along == f.Along {
			name += suffix.text
		}
	}
	return fmt.Errorf("p.%s needs a boundary condition for %s at the %s, and there is no default; "+
		`give a value, as in boundary = { %[2]s = 0 }, a slope, as in { %[2]s = { slope = 0 } }, or boundary = "periodic"`,
		name, v.Name, strings.Join(missing, " and the "))
}
