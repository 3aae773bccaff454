package web

import (
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

// packForces sends the forces in newtons, apart from their scale, so that a replay can draw all its frames to the last one's.
func packForces(p *packer, forces []scene.Force, scale scene.ForceScale, origin triple) object {
	if scale.Strongest == 0 {
		return nil
	}
	var (
		indices = map[string]uint32{}
		kinds   = []object{}
		headers []uint32
		points  []float32
		vectors []float64
	)
	for _, f := range forces {
		if !scale.Shows(f) {
			continue
		}
		index, known := indices[f.Name]
		if !known {
			index = uint32(len(kinds))
			indices[f.Name] = index
			kinds = append(kinds, object{"name": plots.PlainLabel(f.Name), "color": channels(scale.Color(f.Name))})
		}
		headers = append(headers, uint32(f.Body), index)
		points = appendFrom(points, origin, f.At)
		vectors = append(vectors, f.Vector.X, f.Vector.Y, f.Vector.Z)
	}
	key, keyText := scale.Key()
	return object{
		"kinds": kinds, "headers": block(p, headers), "points": block(p, points), "vectors": block(p, vectors),
		"scale": object{"strongest": scale.Strongest, "length": scale.Length, "labelled": scale.Labelled, "key": key, "keyText": keyText},
	}
}
