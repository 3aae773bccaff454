package tex

// Widths of space, in ems.
const (
	thinSpace     = 0.17
	binarySpace   = 0.18
	relationSpace = 0.26
	wordSpace     = 0.32
)

// spaced puts TeX's spaces between the nodes of a list.
func spaced(nodes []Node, s style) []Node {
	var result []Node
	for i := range nodes {
		node := &nodes[i]
		// A sign with no operand on one side is not binary, as in -x.
		if node.class == binary && (i == 0 || i == len(nodes)-1 || nodes[i-1].class >= binary) {
			node.class = opening
		}
		if i > 0 {
			if width := spaceBetween(nodes[i-1], *node, s.inScript); width > 0 {
				result = append(result, Node{Kind: Space, Width: width})
			}
		}
		result = append(result, *node)
	}
	return result
}

func spaceBetween(left, right Node, inScript bool) float64 {
	either := func(c class) bool { return left.class == c || right.class == c }
	switch {
	case left.Kind == Space || right.Kind == Space:
		return 0
	case !inScript && either(relation) && left.class != right.class:
		return relationSpace
	case !inScript && either(binary):
		return binarySpace
	case right.afterSpace:
		// TeX would drop it, but between quotes it is all that is left of the "\ " before a unit.
		return thinSpace
	case !inScript && left.class == punctuation,
		left.class == function && right.class != opening && right.class != punctuation && right.Kind != Fenced,
		right.class == function && left.class <= greek:
		return thinSpace
	}
	return 0
}
