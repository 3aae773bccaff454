//go:build !purego

package constraint

import "golang.org/x/sys/cpu"

//go:generate go run -C generate . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg constraint

func (k kernel) run(bundles []bundle, change []Motion, s *sums) {
	if !cpu.X86.HasAVX2 || len(bundles) == 0 {
		k.runPlain(bundles, change, s)
		return
	}
	s.one = numbers{1, 1, 1, 1}
	switch first, motions := &bundles[0].axes[0][0][0], &change[0].Linear.X; k {
	case warmStart:
		warmStartAVX2(first, len(bundles), motions, &s.beta[0])
	case sweep:
		sweepAVX2(first, len(bundles), motions, &s.beta[0])
	case sweepNormals:
		sweepNormalsAVX2(first, len(bundles), motions, &s.beta[0])
	case measure:
		measureAVX2(first, len(bundles), motions, &s.beta[0])
	}
}
