package pde

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	// MostValues bounds the nodes times the variables. So many need about a gigabyte under an explicit method.
	MostValues = 5_000_000
	// MostSolved values need one to two gigabytes for the matrices of an implicit method or of Steady.
	MostSolved = 1_200_000
	// MostVariables bounds the cost of a node's Jacobian.
	MostVariables = 32
)

// Source is a constant, or a function of the time and the position if Func is not nil.
type Source struct {
	Constant float64
	Func     func(t, x, y float64) (float64, error)
}

func (s Source) at(t float64, g Grid, node int) (float64, error) {
	if s.Func == nil {
		return s.Constant, nil
	}
	x, y := g.Position(node)
	return s.Func(t, x, y)
}

// ConditionKind says what a boundary condition gives.
type ConditionKind uint8

// The kinds of condition. A slope is along the axis, and not outwards.
const (
	NoCondition ConditionKind = iota
	Value
	Slope
	Periodic
)

// Condition is a variable's boundary condition on one side.
type Condition struct {
	Kind ConditionKind
	Source
}

// Boundary has a condition for the low and the high end of each axis.
type Boundary [2][2]Condition

// SideNames go with a Boundary.
var SideNames = [2][2]string{{"left", "right"}, {"bottom", "top"}}

// Variable is a quantity that has a value at each node.
type Variable struct {
	Name     string
	Start    Source
	Boundary Boundary
}

// Pair promises that the rate of one variable is another. Where the position is fixed, the velocity follows it.
type Pair struct{ Position, Velocity int }

// Definition is what stays the same for a model's life. The grid's axes are made periodic if the variables are.
type Definition struct {
	Grid       Grid
	Variables  []Variable
	Velocities []Pair
}

// Find is the place of the variable with a name, or −1.
func (d *Definition) Find(name string) int {
	return slices.IndexFunc(d.Variables, func(v Variable) bool { return v.Name == name })
}

// Names are those of the variables.
func (d *Definition) Names() (names []string) {
	for _, v := range d.Variables {
		names = append(names, v.Name)
	}
	return names
}

// complete checks the definition, and finds the periodic axes.
func (d *Definition) complete() error {
	switch {
	case len(d.Variables) == 0:
		return errors.New("the state is empty; give at least one variable, such as state = { u = 0 }")
	case len(d.Variables) > MostVariables:
		return fmt.Errorf("the state has %d variables, and the limit is %d", len(d.Variables), MostVariables)
	}
	for _, v := range d.Variables {
		if field, _ := d.FindField(v.Name); !field.isVariable() || field.Along != [2]difference{} {
			return fmt.Errorf("a variable cannot be named %q, since p.%[1]s is a position, a spacing or a difference; give it another name", v.Name)
		}
	}
	for axis := range d.Grid.Dims() {
		if err := d.findPeriod(axis); err != nil {
			return err
		}
	}
	var paired []int
	for _, pair := range d.Velocities {
		for _, v := range [...]int{pair.Position, pair.Velocity} {
			if slices.Contains(paired, v) {
				return fmt.Errorf("%s comes twice in velocities; a variable is one position, or the velocity of one, or neither", d.Variables[v].Name)
			}
			paired = append(paired, v)
		}
	}
	return d.checkGrid(d.Grid)
}

func (d *Definition) findPeriod(axis int) error {
	var periodic, other string
	for _, v := range d.Variables {
		ends, sides := v.Boundary[axis], SideNames[axis]
		switch {
		case (ends[0].Kind == Periodic) != (ends[1].Kind == Periodic):
			return fmt.Errorf(`%s is periodic on only one of %s and %s; make both "periodic", or neither`, v.Name, sides[0], sides[1])
		case ends[0].Kind == Periodic:
			periodic = v.Name
		case ends[0].Kind != NoCondition || ends[1].Kind != NoCondition:
			other = v.Name
		}
	}
	if periodic != "" && other != "" {
		return fmt.Errorf("%s is periodic along %s and %s is not, but they share one grid; make both periodic, or neither",
			periodic, axisNames[axis], other)
	}
	d.Grid[axis].Periodic = periodic != ""
	return nil
}

func (d *Definition) checkGrid(g Grid) error {
	values := float64(len(d.Variables))
	for axis, a := range g[:d.Grid.Dims()] {
		name, spacing := axisNames[axis], a.Spacing()
		switch {
		case !(a.Low < a.High):
			return fmt.Errorf("%s must go from a lower end to a higher one, such as { 0, 1 }, not { %g, %g }", name, a.Low, a.High)
		case a.Cells < 2:
			return fmt.Errorf("there must be 2 or more cells along %s, not %d", name, a.Cells)
		}
		values *= float64(a.Nodes())
		if values > MostValues {
			return fmt.Errorf("%v is too many: the limit is %d values, which is nodes times variables; use fewer cells", g, MostValues)
		}
		if !numeric.Finite(spacing*spacing+1/(spacing*spacing)) || spacing < 16*numeric.Epsilon*max(math.Abs(a.Low), math.Abs(a.High)) {
			return fmt.Errorf("the cells along %s would be %g wide, which the arithmetic cannot resolve; choose another unit or origin", name, spacing)
		}
	}
	return nil
}
