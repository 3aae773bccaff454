package graph

import (
	"context"
	"slices"
)

// pollInterval is how many nodes or edges a long loop handles between looks at its context.
const pollInterval = 1024

// adjacency lists each node's neighbours by id.
type adjacency [][]int32

// undirected ignores the edges' directions, and those from a node to itself.
func (g *Graph[N]) undirected() adjacency {
	neighbors := make(adjacency, len(g.names))
	for _, link := range g.Links() {
		neighbors.join(int32(link.From), int32(link.To))
	}
	return neighbors
}

func (a adjacency) join(from, to int32) {
	a[from] = append(a[from], to)
	a[to] = append(a[to], from)
}

const unreached = -1

// breadthFirst searches from a node through those whose hops are unreached. It sets their hops, and appends them to order.
func (a adjacency) breadthFirst(from int32, hops, order []int32) []int32 {
	hops[from] = 0
	order = append(order, from)
	for next := len(order) - 1; next < len(order); next++ {
		for _, to := range a[order[next]] {
			if hops[to] == unreached {
				hops[to] = hops[order[next]] + 1
				order = append(order, to)
			}
		}
	}
	return order
}

// components are largest first, and of two alike the one with the lower id. Each is in the order of its ids.
func (a adjacency) components() (components [][]int32) {
	hops := slices.Repeat([]int32{unreached}, len(a))
	for id := range a {
		if hops[id] == unreached {
			members := a.breadthFirst(int32(id), hops, nil)
			slices.Sort(members)
			components = append(components, members)
		}
	}
	slices.SortStableFunc(components, func(a, b []int32) int { return len(b) - len(a) })
	return components
}

// Components lists the sets of nodes that edges join, whichever way they lead. The largest is first, and each is in the order of Nodes.
func (g *Graph[N]) Components() (components [][]N) {
	for _, members := range g.undirected().components() {
		names := make([]N, len(members))
		for i, id := range members {
			names[i] = g.names[id]
		}
		components = append(components, names)
	}
	return components
}

// Clustering is the mean over the nodes of the share of their pairs of neighbours that are joined. A node with fewer than two
// neighbours counts as 0. It ignores the edges' directions. The graph must have a node.
func (g *Graph[N]) Clustering(ctx context.Context) (float64, error) {
	neighbors := g.undirected()
	triangles, err := neighbors.triangles(ctx)
	if err != nil {
		return 0, err
	}
	sum := 0.0
	for id, count := range triangles {
		if degree := float64(len(neighbors[id])); count > 0 {
			sum += 2 * float64(count) / (degree * (degree - 1))
		}
	}
	return sum / float64(len(neighbors)), nil
}

// triangles counts those at each node. Each is found from its corner of least degree, so that a hub costs no square of its degree.
func (a adjacency) triangles(ctx context.Context) ([]int, error) {
	higher := make(adjacency, len(a))
	for id, neighbors := range a {
		for _, other := range neighbors {
			if len(a[other]) > len(neighbors) || len(a[other]) == len(neighbors) && int(other) > id {
				higher[id] = append(higher[id], other)
			}
		}
	}
	counts, markedBy := make([]int, len(a)), slices.Repeat([]int{-1}, len(a))
	for first, seconds := range higher {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, second := range seconds {
			markedBy[second] = first
		}
		for _, second := range seconds {
			for _, third := range higher[second] {
				if markedBy[third] == first {
					counts[first]++
					counts[second]++
					counts[third]++
				}
			}
		}
	}
	return counts, nil
}
