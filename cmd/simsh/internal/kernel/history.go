package kernel

import (
	"regexp"
	"strings"
)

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
