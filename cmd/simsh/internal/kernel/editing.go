package kernel

import (
	"errors"
	"regexp"
	"strings"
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

type historyRequest struct {
	Access               string `json:"hist_access_type"`
	Output, Unique       bool
	Session, Start, Stop int
	N                    *int
	Pattern              string
}

// thisSession numbers the only session that there is, since history does not outlast the kernel. A request may also call it 0.
const thisSession = 1

func (k *kernel) searchHistory(request historyRequest) object {
	wanted := request.filter()
	latest := map[string]int{}
	for i, code := range k.history {
		latest[code] = i
	}
	entries := [][]any{}
	for i, code := range k.history {
		if !wanted(i+1, code) || request.Unique && latest[code] != i {
			continue
		}
		var cell any = code
		if request.Output {
			cell = []any{code, nil}
		}
		entries = append(entries, []any{thisSession, i + 1, cell})
	}
	if request.N != nil && request.Access != "range" {
		entries = entries[max(len(entries)-max(*request.N, 0), 0):]
	}
	return object{"history": entries}
}

func (r historyRequest) filter() func(number int, code string) bool {
	switch {
	case r.Access == "range":
		return func(number int, _ string) bool {
			return (r.Session == 0 || r.Session == thisSession) && number >= r.Start && (r.Stop == 0 || number < r.Stop)
		}
	case r.Access == "search" && r.Pattern != "":
		glob, err := regexp.Compile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(r.Pattern)) + "$")
		return func(_ int, code string) bool { return err == nil && glob.MatchString(code) }
	}
	return func(int, string) bool { return true }
}
