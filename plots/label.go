package plots

import "github.com/simsh/simsh/plots/internal/tex"

// PlainLabel returns a label as Unicode text, for where formulas cannot be typeset: `$\omega_0^2$` gives "ω₀²".
// A formula that is not understood stays as it was typed. The only control character in the result is the newline.
func PlainLabel(label string) string { return tex.Plain(label) }
