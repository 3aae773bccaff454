package web

import "github.com/simsh/simsh/plots/scene"

func geometryID(b *scene.Body) uint32 {
	if b.Geometry == nil {
		return 0
	}
	return uint32(b.Geometry.ID)
}

// packGeometries sends once, by its ID, each geometry of some bodies or of their parts whose ID is above sent.
func packGeometries(p *packer, bodies []scene.Body, sent int) map[int]object {
	packed := map[int]object{}
	var add func(bodies []scene.Body)
	add = func(bodies []scene.Body) {
		for i := range bodies {
			if g := bodies[i].Geometry; g != nil && g.ID > sent && packed[g.ID] == nil {
				packed[g.ID] = packGeometry(p, g)
				add(g.Parts)
			}
		}
	}
	add(bodies)
	return packed
}

func packGeometry(p *packer, g *scene.Geometry) object {
	var vertices []float32
	for _, v := range g.Vertices {
		vertices = appendFrom(vertices, triple{}, v)
	}
	var faces []int16
	for _, face := range g.Faces {
		faces = append(faces, int16(len(face.Corners)))
		for _, corner := range face.Corners {
			faces = append(faces, int16(corner))
		}
	}
	parts := []object{}
	for i := range g.Parts {
		part := &g.Parts[i]
		parts = append(parts, object{
			"name": part.Shape.String(), "center": tripleOf(part.Center), "size": tripleOf(part.Dimensions()), "geometry": geometryID(part),
			"axes": [3]triple{tripleOf(part.Axes[0]), tripleOf(part.Axes[1]), tripleOf(part.Axes[2])},
		})
	}
	return object{"vertices": block(p, vertices), "faces": block(p, faces), "parts": parts}
}
