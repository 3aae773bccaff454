package plots

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// appearance is a Style with its defaults resolved.
type appearance struct {
	Style
	rgba color.NRGBA
	// shape is the series' marker, if it shows any.
	shape Marker
	// rank counts from 0 among the peers, the layers of the same role.
	rank, peers int
	// covers is how many later lines run along this one.
	covers int
	// ownDash says that the style chose the dash.
	ownDash bool
	// beneath is the heat map against which a field's lines must stand out, if their colour is not chosen.
	beneath *heatmap
	// streamlines are those of the same axes, which the labels of contours avoid.
	streamlines []polyline
}

const (
	lineWidth      = 2.2
	referenceWidth = 1.3
	// maxDashedLines is how many unnamed lines are told apart by dashes. More are a family, and look better solid.
	maxDashedLines = 4
)

// withAlpha is the colour at the style's opacity, or else at the layer's usual one.
func (l appearance) withAlpha(usual float64) color.NRGBA {
	return theme.Fade(l.rgba, cmp.Or(l.Alpha, usual))
}

func (l appearance) pen(a *coord.Area) surface.Pen {
	width := lineWidth
	if l.Reference {
		width = referenceWidth
	}
	return surface.Pen{Color: l.withAlpha(1), Width: cmp.Or(l.Width, width) * a.Unit, Dash: l.Dash}
}

// resolveStyles gives each series a place in the palette. Series with one label share a place.
// A series' colour depends only on those before it, so that adding one recolours none.
func resolveStyles(items []item) []appearance {
	peers, taken, dashed := map[role]int{}, map[int]bool{}, map[int]bool{}
	for _, it := range items {
		peers[it.role]++
	}
	styles := make([]appearance, len(items))
	ranks, named := map[role]int{}, map[string]appearance{}
	slot, references := 1, 0
	for i, it := range items {
		l := appearance{Style: it.style, rank: ranks[it.role], peers: peers[it.role], rgba: theme.Text, ownDash: it.style.Dash != ""}
		ranks[it.role]++
		l.Reference = l.Reference || it.role == roleGuide
		twin, hasTwin := named[l.Label]
		dash, shape := 0, l.rank
		switch {
		case l.Slot > 0:
			l.rgba = SlotColor(l.Slot)
			dash = l.Slot - 1
			shape = l.Slot - 1
			taken[l.Slot] = true
			dashed[dash] = true
		case hasTwin && twin.Reference == l.Reference:
			l.rgba = twin.rgba
			l.Dash = cmp.Or(l.Dash, twin.Dash)
		case l.Reference:
			dash = 1
			if l.Label != "" {
				dash = []int{1, 3, 2, 4, 5}[references%5]
				references++
			}
		case it.role == roleBackdrop:
			l.rgba = theme.Muted
		case it.role == roleBand:
			l.rgba = SlotColor(l.rank + 1)
		case l.Color == nil && it.role != roleText:
			for taken[slot] {
				slot++
			}
			l.rgba = SlotColor(slot)
			taken[slot] = true
			if it.role == roleLine && (l.Label != "" || l.peers <= maxDashedLines) {
				for dashed[dash] {
					dash++
				}
				dashed[dash] = true
			}
		}
		if l.Reference && l.Slot > 0 {
			dash = 1
		}
		if l.Color != nil {
			l.rgba = color.NRGBAModel.Convert(l.Color).(color.NRGBA)
		}
		l.Dash = cmp.Or(l.Dash, Dashes()[dash%len(Dashes())])
		l.shape = l.Marker
		if l.shape == "" || l.shape == AutoMarker {
			l.shape = Markers()[shape%slices.Index(Markers(), AutoMarker)]
		}
		if l.Label != "" && !hasTwin {
			named[l.Label] = l
		}
		styles[i] = l
	}
	return styles
}

// isPale reports whether the colour would be lost on the page.
func (l appearance) isPale() bool { return theme.Lightness(theme.Opaque(l.rgba)) > 0xd8 }
