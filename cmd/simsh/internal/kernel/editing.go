package kernel

import (
	"errors"
	"unicode/utf8"

	"github.com/simsh/simsh/lua"
)

// cursorRequest is a cell with a position in it, which counts code points.
type cursorRequest struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"`
}

func (r cursorRequest) split() (before, after string) {
	if r.Cursor == nil {
		return r.Code, ""
	}
	letters := []rune(r.Code)
	at := min(max(*r.Cursor, 0), len(letters))
	return string(letters[:at]), string(letters[at:])
}

func (k *kernel) complete(request cursorRequest) object {
	before, _ := request.split()
	prefix, matches := k.workbench.Complete(before)
	end := utf8.RuneCountInString(before)
	return object{
		"matches": append([]string{}, matches...), "cursor_start": end - utf8.RuneCountInString(prefix), "cursor_end": end, "metadata": object{},
	}
}

func (k *kernel) inspect(request cursorRequest) object {
	data := object{}
	if help := k.workbench.HelpAt(request.split()); help != "" {
		data["text/plain"] = help
	}
	return object{"found": len(data) > 0, "data": data, "metadata": object{}}
}

func (k *kernel) isComplete(request struct{ Code string }) object {
	switch err := k.workbench.Host().CheckSyntax(request.Code); {
	case errors.Is(err, lua.ErrIncomplete):
		return object{"status": "incomplete", "indent": "  "}
	case err != nil:
		return object{"status": "invalid"}
	}
	return object{"status": "complete"}
}
