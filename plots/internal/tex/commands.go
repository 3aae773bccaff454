package tex

import "strings"

// class is what a command does. For a symbol it decides the slant, and the space on each side.
type class int

const (
	ordinary class = iota
	greek
	binary
	relation
	opening
	punctuation
	function // a name such as sin, or a large sign such as ∫
	space
	accent
	font       // sets the style of its argument
	fontSwitch // sets the style of the rest of its group
	structure  // has a case of its own in the parser
	ignored
)

type command struct {
	class class
	// text is a symbol's characters, an accent's combining character, or a font's style.
	text string
}

// commands are all that a formula may use, without their backslashes.
var commands = func() map[string]command {
	all := map[string]command{}
	for class, entries := range map[class]string{
		greek: `alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ vartheta=ϑ iota=ι kappa=κ lambda=λ mu=μ nu=ν
			xi=ξ pi=π varpi=ϖ rho=ρ varrho=ϱ sigma=σ varsigma=ς tau=τ upsilon=υ phi=ϕ varphi=φ chi=χ psi=ψ omega=ω
			Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Upsilon=Υ Phi=Φ Psi=Ψ Omega=Ω`,
		ordinary: `infty=∞ partial=∂ nabla=∇ hbar=ℏ ell=ℓ prime=′ degree=° angle=∠ dagger=† forall=∀ exists=∃ emptyset=∅ AA=Å
			ldots=… dots=… cdots=⋯ rangle=⟩ rfloor=⌋ rceil=⌉ rbrace=} vert=| rvert=| Vert=‖ rVert=‖ uparrow=↑ downarrow=↓ Re=ℜ Im=ℑ`,
		opening: `langle=⟨ lfloor=⌊ lceil=⌈ lbrace={ lvert=| lVert=‖`,
		binary:  `cdot=⋅ times=× pm=± mp=∓ div=÷ ast=∗ star=⋆ circ=∘ bullet=∙ oplus=⊕ otimes=⊗ odot=⊙ wedge=∧ cup=∪ cap=∩`,
		relation: `le=≤ leq=≤ ge=≥ geq=≥ ne=≠ neq=≠ ll=≪ gg=≫ approx=≈ sim=∼ simeq=≃ lesssim=≲ gtrsim=≳ equiv=≡ propto=∝ in=∈ mid=|
			perp=⊥ parallel=∥ to=→ rightarrow=→ leftarrow=← leftrightarrow=↔ Rightarrow=⇒ Leftarrow=⇐ Leftrightarrow=⇔ mapsto=↦`,
		function: `sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp ln lg log min max lim det arg deg
			sum=∑ prod=∏ int=∫ iint=∬ iiint=∭ oint=∮`,
		space: `quad qquad`,
		accent: "dot=\u0307 ddot=\u0308 dddot=\u20db hat=\u0302 widehat=\u0302 tilde=\u0303 widetilde=\u0303 bar=\u0304 overline=\u0304 " +
			"vec=\u20d7 overrightarrow=\u20d7",
		font: `mathrm=upright mathsf=upright operatorname=upright mathit=italic mathbf=bold boldsymbol=bolditalic bm=bolditalic
			text=text textrm=text mbox=text textbf=boldtext textit=italictext mathcal=script mathbb=blackboard`,
		fontSwitch: `rm=upright bf=bold it=italic`,
		structure:  `frac dfrac tfrac sqrt left right`,
		ignored:    `big Big bigg Bigg bigl bigr Bigl Bigr displaystyle textstyle limits`,
	} {
		for _, entry := range strings.Fields(entries) {
			name, text, found := strings.Cut(entry, "=")
			if !found {
				text = name
			}
			all[name] = command{class, text}
		}
	}
	return all
}()

// signs are the typed characters that are not ordinary symbols which stand for themselves.
var signs = map[rune]command{
	'+': {binary, "+"}, '-': {binary, "−"}, '−': {binary, "−"}, '*': {ordinary, "∗"}, '×': {binary, "×"}, '±': {binary, "±"},
	'=': {relation, "="}, '<': {relation, "<"}, '>': {relation, ">"}, '≈': {relation, "≈"}, '≤': {relation, "≤"}, '≥': {relation, "≥"},
	'(': {opening, "("}, '[': {opening, "["}, ',': {punctuation, ","}, ';': {punctuation, ";"}, '\'': {ordinary, "′"},
}

// spaceWidths are those of the commands for space, in ems.
var spaceWidths = map[string]float64{",": thinSpace, ":": 0.22, ";": 0.28, " ": wordSpace, "!": -thinSpace, "quad": 1, "qquad": 2}

// alphabets pair the letters that the font has in script and in blackboard bold with those forms.
var alphabets = map[string]map[rune]rune{
	"script":     {'B': 'ℬ', 'E': 'ℰ', 'F': 'ℱ', 'H': 'ℋ', 'I': 'ℐ', 'L': 'ℒ', 'M': 'ℳ', 'O': 'O', 'R': 'ℛ'},
	"blackboard": {'C': 'ℂ', 'N': 'ℕ', 'Q': 'ℚ', 'R': 'ℝ', 'Z': 'ℤ'},
}

func (c command) isText() bool { return c.class == font && strings.HasSuffix(c.text, "text") }
