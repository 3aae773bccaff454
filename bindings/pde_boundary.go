package bindings

import (
	"errors"
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/lua/declare"
)

var boundaryType = declare.OneOf(declare.Loose(declare.Choice("periodic")), declare.Loose(declare.NamedOf(declare.Any))).
	Described(`"periodic", or a table with a condition for each variable, such as { u = 0 }`)

// readBoundary takes a value of boundaryType.
func (m *pdeModel) readBoundary(d *pde.Definition, given any) error {
	conditions, _ := given.([]declare.Named[glua.LValue])
	if given == "periodic" {
		for _, v := range d.Variables {
			conditions = append(conditions, declare.Named[glua.LValue]{Name: v.Name, Value: glua.LString("periodic")})
		}
	}
	for _, named := range conditions {
		i := d.Find(named.Name)
		switch {
		case i < 0 && (named.Name == "slope" || isSide(named.Name)):
			return fmt.Errorf("boundary goes by variable first: write boundary = { %s = { %s = … } }", d.Variables[0].Name, named.Name)
		case i < 0:
			return fmt.Errorf("boundary has %w", unknownVariable(d, named.Name))
		}
		if err := m.readSides(&d.Variables[i].Boundary, d.Grid.Dims(), "boundary."+named.Name, named.Value); err != nil {
			return err
		}
	}
	return nil
}

func isSide(name string) bool {
	return slices.Contains(pde.SideNames[0][:], name) || slices.Contains(pde.SideNames[1][:], name)
}

// readSides takes one condition for all sides, or a table of them by side.
func (m *pdeModel) readSides(boundary *pde.Boundary, dims int, subject string, value glua.LValue) error {
	sides := slices.Concat(pde.SideNames[0][:], pde.SideNames[1][:])[:2*dims]
	table, bySide := value.(*glua.LTable)
	if !bySide || table.RawGetString("slope") != glua.LNil {
		condition, err := m.readCondition(subject, value)
		for side := range sides {
			boundary[side/2][side%2] = condition
		}
		return err
	}
	for key, value := range declare.Pairs(table) {
		side := slices.Index(sides, key.String())
		switch {
		case side < 0 && isSide(key.String()):
			return fmt.Errorf("%s has %s, which needs two dimensions, and this equation has only x; use left and right, or give it y", subject, key)
		case side < 0 && key.Type() != glua.LTString:
			return fmt.Errorf("%s has an entry with no name; name the sides, as in { left = 0, right = 1 }", subject)
		case side < 0:
			return fmt.Errorf("%s has no side '%s'%s", subject, key, declare.Hint(key.String(), append(sides, "slope")))
		}
		var err error
		boundary[side/2][side%2], err = m.readCondition(subject+"."+key.String(), value)
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *pdeModel) readCondition(subject string, value glua.LValue) (pde.Condition, error) {
	kind := pde.Value
	want := `a finite number, a function of (t, x, y), { slope = … } or "periodic"`
	if value == glua.LString("periodic") {
		return pde.Condition{Kind: pde.Periodic}, nil
	}
	if table, ok := value.(*glua.LTable); ok && table.RawGetString("slope") != glua.LNil {
		for key := range declare.Pairs(table) {
			if key != glua.LString("slope") {
				return pde.Condition{}, errors.New(subject + " has both slope and " + key.String() +
					"; give each side its own condition, as in { left = 0, right = { slope = 0 } }")
			}
		}
		kind = pde.Slope
		want = "a finite number or a function of (t, x, y)"
		subject += ".slope"
		value = table.RawGetString("slope")
	}
	given, err := timedSourceType.Described(want).Convert(m.w.registry, subject, value)
	source, held := m.source(subject, given, true)
	m.conditions = append(m.conditions, held...)
	return pde.Condition{Kind: kind, Source: source}, err
}
