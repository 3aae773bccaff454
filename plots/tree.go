package plots

import (
	"cmp"
	"slices"
)

// node is a figure made ready to draw: a heading over a subplot, or over a grid of nodes.
type node struct {
	title, subtitle string
	subplot         *subplot
	children        []*node
	grid            *grid
}

// prepare checks a figure and gathers its ranges and notes.
func prepare(f *Figure) (root *node, notes []string, err error) {
	root, err = newNode(f, &notes)
	if err != nil {
		return nil, nil, err
	}
	type key struct {
		label string
		rgba  [3]uint8
	}
	explained := map[key]bool{}
	for _, sub := range root.subplots() {
		repeats := sub.Legend == ""
		for _, i := range sub.keys {
			l := sub.styles[i]
			k := key{l.Label, [3]uint8{l.rgba.R, l.rgba.G, l.rgba.B}}
			repeats = repeats && explained[k]
			explained[k] = true
		}
		if repeats {
			sub.keys = nil
		}
	}
	return root, notes, nil
}

func newNode(f *Figure, notes *[]string) (*node, error) {
	if err := f.Validate(); err != nil {
		return nil, err
	}
	n := &node{title: f.Title, subtitle: f.Subtitle, grid: f.grid}
	if f.grid == nil {
		n.subplot = newSubplot(f)
		for _, note := range n.subplot.Notes {
			if !slices.Contains(*notes, note) {
				*notes = append(*notes, note)
			}
		}
		return n, nil
	}
	for _, panel := range f.grid.panels {
		child, err := newNode(panel, notes)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	if f.grid.shareX {
		n.shareX()
	}
	return n, nil
}

// shareX joins each panel's x axis to that of the one above, if they are of one kind.
func (n *node) shareX() {
	for column := range n.grid.columns {
		var joined []*subplot
		for i := column; i < len(n.children); i += n.grid.columns {
			sub := n.children[i].subplot
			if sub == nil || len(joined) > 0 && (sub.XLog != joined[0].XLog || !slices.Equal(sub.Names, joined[0].Names)) {
				joined = nil
			}
			if sub == nil {
				continue
			}
			if len(joined) > 0 {
				above := joined[len(joined)-1]
				above.hidesX = true
				sub.XLabel = cmp.Or(sub.XLabel, above.XLabel)
				sub.X.Include(above.X.Low)
				sub.X.Include(above.X.High)
				sub.X.Sticky = append(sub.X.Sticky, above.X.Sticky...)
				if sub.XLim == (Limits{}) {
					sub.X.Limits = above.X.Limits
				}
			}
			joined = append(joined, sub)
			for _, other := range joined {
				other.X = sub.X
				other.sharesX = len(joined) > 1
			}
		}
	}
}

func (n *node) subplots() []*subplot {
	if n.subplot != nil {
		return []*subplot{n.subplot}
	}
	var all []*subplot
	for _, child := range n.children {
		all = append(all, child.subplots()...)
	}
	return all
}
