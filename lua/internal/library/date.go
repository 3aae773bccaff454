package library

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	glua "github.com/yuin/gopher-lua"
)

func date(L *glua.LState) int {
	template, utc := strings.CutPrefix(OptionalText(L, 1, "%c"), "!")
	moment := time.Unix(int64(OptionalInteger(L, 2, int(time.Now().Unix()))), 0)
	if utc {
		moment = moment.UTC()
	}
	if strings.HasPrefix(template, "*t") {
		return Return(L, dateTable(L, moment))
	}
	var text strings.Builder
	for {
		plain, rest, _ := strings.Cut(template, "%")
		text.WriteString(plain)
		if rest == "" {
			return returnText(L, text.String()+template[len(plain):])
		}
		text.WriteString(datePart(moment, rest[:1]))
		template = rest[1:]
	}
}

// osTime is os.time. The original takes a missing day, month or year for −1.
func osTime(L *glua.LState) int {
	if L.Get(1) == glua.LNil {
		return returnNumber(L, time.Now().Unix())
	}
	field := func(name string, fallback ...int) int {
		if x, ok := AsNumber(L.GetField(L.CheckTable(1), name)); ok {
			return int(x)
		}
		if fallback == nil {
			L.RaiseError("field '%s' missing in date table", name)
		}
		return fallback[0]
	}
	return returnNumber(L, time.Date(field("year"), time.Month(field("month")), field("day"),
		field("hour", 12), field("min", 0), field("sec", 0), 0, time.Local).Unix())
}

func dateTable(L *glua.LState, t time.Time) *glua.LTable {
	table := L.NewTable()
	values := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), int(t.Weekday()) + 1, t.YearDay()}
	for i, name := range []string{"year", "month", "day", "hour", "min", "sec", "wday", "yday"} {
		table.RawSetString(name, glua.LNumber(values[i]))
	}
	table.RawSetString("isdst", glua.LBool(t.IsDST()))
	return table
}

// datePart is one conversion of strftime in the C locale.
func datePart(t time.Time, letter string) string {
	layouts := map[string]string{
		"a": "Mon", "A": "Monday", "b": "Jan", "B": "January", "c": time.ANSIC, "d": "02", "D": "01/02/06", "e": "_2",
		"F": time.DateOnly, "h": "Jan", "H": "15", "I": "03", "j": "002", "m": "01", "M": "04", "n": "\n", "p": "PM",
		"r": "03:04:05 PM", "R": "15:04", "S": "05", "t": "\t", "T": time.TimeOnly, "x": "01/02/06", "X": time.TimeOnly,
		"y": "06", "Y": "2006", "z": "-0700", "Z": "MST", "%": "%",
	}
	sinceSunday, sinceMonday := int(t.Weekday()), (int(t.Weekday())+6)%7
	switch letter {
	case "s":
		return strconv.FormatInt(t.Unix(), 10)
	case "u":
		return strconv.Itoa(sinceMonday + 1)
	case "w":
		return strconv.Itoa(sinceSunday)
	case "U":
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceSunday)/7)
	case "W":
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceMonday)/7)
	case "V":
		_, week := t.ISOWeek()
		return fmt.Sprintf("%02d", week)
	}
	if layout, ok := layouts[letter]; ok {
		return t.Format(layout)
	}
	return "%" + letter
}
