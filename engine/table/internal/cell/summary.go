package cell

import (
	"slices"
	"strings"
	"unicode"
)

var (
	extremes  = []string{"min", "max", "minimum", "maximum"}
	summaries = slices.Concat(extremes, strings.Fields(`total totals subtotal subtotals totale totaal sum summe summa suma soma somma somme
		gesamt insgesamt σ ∑ 合計 合计 итого сумма mean average avg mittel mittelwert durchschnitt
		moyenne promedio média gemiddelde ø 平均 среднее median sd std stdev stddev standardabweichung`))
	summaryPhrases = []string{"grand total", "grand totals", "std dev", "std. dev", "standard deviation", "standard error", "mean value"}
	settings       = strings.Fields(`rate samplerate gain interval increment samples points duration baud offset range resolution
		version firmware serial checksum count`)
)

func summaryKey(text string) string {
	const longest = 60
	if text == "" || len(text) > longest || text[0]-'0' <= 9 {
		return ""
	}
	return strings.ToLower(strings.TrimRight(text, ".:= "))
}

// IsSummary reports whether text labels a row that a spreadsheet has worked out from those above it.
func IsSummary(text string) bool {
	key := summaryKey(text)
	return slices.Contains(summaries, key) || slices.Contains(summaryPhrases, key)
}

// IsSetting reports whether text ends in the name of an instrument's setting, as "Sample rate (Hz)" does.
func IsSetting(text string) bool {
	name, _, _ := strings.Cut(summaryKey(text), "(")
	name = strings.TrimSpace(name)
	return slices.Contains(settings, name[strings.LastIndexAny(name, " _")+1:])
}

// IsExtreme reports whether text labels a least or greatest value.
func IsExtreme(text string) bool { return slices.Contains(extremes, summaryKey(text)) }

// MentionsSummary is also true of such a label with more words, as in "Mean period (s)".
func MentionsSummary(text string) bool {
	key := summaryKey(text)
	for word := range strings.FieldsFuncSeq(key, func(char rune) bool { return unicode.IsSpace(char) || char == '(' }) {
		if slices.Contains(summaries, word) {
			return true
		}
	}
	return IsSummary(key)
}
