package view

import (
	"context"

	"github.com/simsh/simsh/plots/web"
)

func (s *Server) interceptRerun(command web.Command) (bool, error) {
	var controls web.Controls
	if frame, _ := s.latest(); frame.Controls != nil {
		controls = *frame.Controls
	}
	return s.rerun.Intercept(command, controls)
}

// UntilRerun calls work with a context that ends when a page asks for the script to be run again, and reports whether one has.
func (s *Server) UntilRerun(ctx context.Context, work func(context.Context)) bool {
	return s.rerun.Until(ctx, work)
}

// BeginRerun clears the page for a new run, keeping its speed, and gives the parameters that have been set since the last.
func (s *Server) BeginRerun() map[string]float64 {
	s.change(func() { s.log, s.figures = nil, nil })
	return s.rerun.Begin(s.commands)
}
