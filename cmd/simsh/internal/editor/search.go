package editor

import (
	"slices"
	"strings"

	"github.com/chzyer/readline"
)

// search follows a search of the history, whose state readline does not give out.
type search struct {
	query   []rune
	forward bool
}

func (s *search) status(found []rune) string {
	status := "bck-i-search: "
	if s.forward {
		status = "fwd-i-search: "
	}
	if !strings.Contains(strings.ToLower(string(found)), strings.ToLower(string(s.query))) {
		status = "failing " + status
	}
	return status + string(s.query)
}

// after is the search once readline has handled a key, or nil if there is none.
func (s *search) after(key rune) *search {
	var query []rune
	if s != nil {
		query = slices.Clone(s.query)
	}
	switch {
	case key == readline.CharBckSearch, key == readline.CharFwdSearch:
		return &search{query, key == readline.CharFwdSearch}
	case s == nil:
		return nil
	case key == readline.CharBackspace, key == readline.CharCtrlH:
		return &search{query[:max(len(query)-1, 0)], s.forward}
	case key >= ' ':
		return &search{append(query, key), s.forward}
	}
	return nil
}
