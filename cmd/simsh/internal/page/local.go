package page

import (
	"context"

	"github.com/simsh/simsh/plots/web"
)

// Local is a page that needs no server. It is always open, and has no guests.
type Local struct{ *State }

// Open implements bindings.Page.
func (Local) Open(context.Context) error { return nil }

// IsOpen implements bindings.Page.
func (Local) IsOpen() bool { return true }

// Guests implements bindings.Page.
func (Local) Guests() []web.Guest { return nil }
