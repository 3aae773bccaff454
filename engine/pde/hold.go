package pde

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine"
)

// Hold fixes a variable in a region. It overrides the boundary and any earlier hold.
type Hold struct {
	engine.Handle
	pde      *PDE
	variable int
	value    Source
	inside   func(x, y float64) (bool, error)
	nodes    map[Grid][]int
}

// Hold adds a hold. The region must have a node.
func (p *PDE) Hold(variable int, value Source, inside func(x, y float64) (bool, error)) (*Hold, error) {
	h := &Hold{pde: p, variable: variable, value: value, inside: inside, nodes: map[Grid][]int{}}
	if err := p.checkChange(); err != nil {
		return nil, err
	}
	if err := h.findNodes(p.Grid); err != nil {
		return nil, err
	}
	p.holds.Add(p.Model, h)
	return h, nil
}

func (h *Hold) findNodes(g Grid) error {
	if h.nodes[g] != nil {
		return nil
	}
	var nodes []int
	for node := range g.Size() {
		inside, err := h.inside(g.Position(node))
		if err != nil {
			return err
		}
		if inside {
			nodes = append(nodes, node)
		}
	}
	if nodes == nil {
		return fmt.Errorf("the region in which %s is held has no node of the grid of %v, whose spacing along x is %.6g; "+
			"make it wider than that, or use more cells", h.Name(), g, g[0].Spacing())
	}
	h.nodes[g] = nodes
	return nil
}

// Name is that of the variable.
func (h *Hold) Name() string { return h.pde.Variables[h.variable].Name }

// Nodes counts those in the region.
func (h *Hold) Nodes() int { return len(h.nodes[h.pde.Grid]) }

// Value is what the variable is held at.
func (h *Hold) Value() Source { return h.value }

// SetValue changes a constant value.
func (h *Hold) SetValue(value float64) error {
	if h.value.Func != nil {
		return errors.New("this hold's value is a function, which cannot be replaced; let it read a value in the model's data")
	}
	if err := h.pde.checkChange(); err != nil {
		return err
	}
	engine.Set(h.pde.Model, &h.value.Constant, value)
	return nil
}

// Release is Remove, with the nodes going on from the values at which they were held.
func (h *Hold) Release() error {
	if h.Alive() {
		if err := h.pde.edit(h.pde.keepFixedValues); err != nil {
			return err
		}
	}
	h.Remove()
	return nil
}

// keepFixedValues writes the present values of the fixed nodes into the state.
func (p *PDE) keepFixedValues() error {
	y, err := p.state(p.Time())
	if err != nil {
		return err
	}
	return p.flow.Set(0, y...)
}
