package tex

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a kind of Node.
type Kind int

// The kinds, with the fields that each uses.
const (
	Symbol   Kind = iota // Text, Italic and Bold
	Space                // Width
	Group                // Body
	Scripts              // Body, with Above and Below after it
	Fraction             // Above and Below
	Root                 // Body, and its index in Above
	Accent               // Body, and a combining character in Text
	Fenced               // Body, between the brackets Text and Closing, which grow with it
)

// Node is a part of a formula.
type Node struct {
	Kind          Kind
	Text, Closing string
	Italic, Bold  bool
	// Width is in ems.
	Width              float64
	Body, Above, Below []Node

	class class
	// afterSpace says that a space was typed before it.
	afterSpace bool
}

// maxDepth bounds the nesting of a formula.
const maxDepth = 30

// style is what a part of a formula inherits.
type style struct {
	// font is the text of the innermost font command.
	font     string
	inScript bool
	depth    int
}

type parser struct{ rest string }

// parseFormula reads a formula with its dollar signs.
func parseFormula(source string) ([]Node, error) {
	inside := source[1 : len(source)-1]
	if strings.HasPrefix(inside, "$") {
		inside = inside[1 : len(inside)-1]
	}
	restored, err := restoreBackslashes(inside)
	if err != nil {
		return nil, err
	}
	p := parser{withoutControls(restored)}
	return p.list(style{}, "")
}

// token takes a command with its backslash, or one character. It is empty at the end.
func (p *parser) token() string {
	_, length := utf8.DecodeRuneInString(p.rest)
	if after, isCommand := strings.CutPrefix(p.rest, `\`); isCommand {
		_, first := utf8.DecodeRuneInString(after)
		length += max(first, len(leadingLetters(after)))
	}
	token := p.rest[:length]
	p.rest = p.rest[length:]
	return token
}

func (p *parser) skipSpaces() (skipped bool) {
	skipped = strings.HasPrefix(p.rest, " ")
	p.rest = strings.TrimLeft(p.rest, " ")
	return skipped
}

// list reads up to and including the token that ends it.
func (p *parser) list(s style, end string) ([]Node, error) {
	var nodes []Node
	afterCommand := false
	for {
		afterSpace := p.skipSpaces() && !afterCommand
		token := p.token()
		afterCommand = strings.HasPrefix(token, `\`)
		var c command
		if afterCommand {
			c = commands[token[1:]]
		}
		var node Node
		var err error
		switch {
		case token == end:
			return spaced(nodes, s), nil
		case token == "":
			return nil, fmt.Errorf("%s is missing", end)
		case c.class == fontSwitch:
			s.font = c.text
			continue
		case c.class == ignored:
			continue
		case token == "^" || token == "_":
			node = Node{Kind: Group}
			if last := len(nodes) - 1; last >= 0 && nodes[last].Kind != Space {
				node = nodes[last]
				nodes = nodes[:last]
			}
			node, err = p.script(node, token, s)
		default:
			node, err = p.node(token, s)
			afterCommand = afterCommand && node.Kind == Symbol
			node.afterSpace = afterSpace && (s.font == "upright" || c.class == font && (c.text == "upright" || c.isText()))
		}
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
}

// argument reads a group or a single symbol, for the command or the sign that is named.
func (p *parser) argument(of string, s style) ([]Node, error) {
	p.skipSpaces()
	token := p.token()
	if token == "" || token == "}" || token == "^" || token == "_" {
		return nil, fmt.Errorf("%s needs something after it, as in %s", of, example(of))
	}
	node, err := p.node(token, s)
	if node.Kind == Group {
		return node.Body, err
	}
	return []Node{node}, err
}

func example(of string) string {
	switch {
	case strings.HasSuffix(of, "frac"):
		return of + "{a}{b}"
	case len(of) == 1:
		return "x" + of + "{2}"
	}
	return of + "{x}"
}

// script reads what follows ^ or _, and attaches it to a base.
func (p *parser) script(base Node, sign string, s style) (Node, error) {
	s.inScript = true
	script, err := p.argument(sign, s)
	if err != nil {
		return base, err
	}
	node := base
	if node.Kind != Scripts {
		node = Node{Kind: Scripts, Body: []Node{base}, class: base.class, afterSpace: base.afterSpace}
	}
	slot := &node.Below
	if sign == "^" {
		slot = &node.Above
		// These signs are raised already.
		if raised, ok := map[string]string{"∘": "°", "′": "′", "′′": "″"}[plain(script)]; ok {
			return Node{Kind: Group, Body: []Node{base, {Text: raised}}, afterSpace: base.afterSpace}, nil
		}
	}
	if *slot != nil {
		return node, fmt.Errorf("it has %s twice on one symbol; use braces, as in x%[1]s{a%[1]sb}", sign)
	}
	*slot = script
	return node, nil
}

// node reads what a token starts.
func (p *parser) node(token string, s style) (node Node, err error) {
	s.depth++
	if s.depth > maxDepth {
		return node, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	switch token {
	case "{":
		node.Kind = Group
		node.Body, err = p.list(s, "}")
		return node, err
	case "}":
		return node, errors.New("a } has no { before it")
	case "~":
		return Node{Kind: Space, Width: wordSpace}, nil
	}
	if name, isCommand := strings.CutPrefix(token, `\`); isCommand {
		return p.command(name, s)
	}
	r, _ := utf8.DecodeRuneInString(token)
	if alphabet, special := alphabets[s.font]; special {
		if alphabet[r] == 0 {
			return node, fmt.Errorf("the font has no %s %s, only %s", s.font, token, string(slices.Sorted(maps.Keys(alphabet))))
		}
		return Node{Text: string(alphabet[r]), Italic: alphabet[r] == r}, nil
	}
	if sign, ok := signs[r]; ok {
		return s.symbol(sign), nil
	}
	return s.symbol(command{text: token}), nil
}

// symbol slants Latin and small Greek letters, unless the font says otherwise.
func (s style) symbol(c command) Node {
	r, _ := utf8.DecodeRuneInString(c.text)
	isVariable := c.class != function && (r < utf8.RuneSelf && unicode.IsLetter(r) || unicode.Is(unicode.Greek, r) && unicode.IsLower(r))
	slants := s.font == "" || strings.Contains(s.font, "italic")
	return Node{Text: c.text, Italic: isVariable && slants, Bold: strings.HasPrefix(s.font, "bold"), class: c.class}
}

func (p *parser) command(name string, s style) (node Node, err error) {
	if width, ok := spaceWidths[name]; ok {
		return Node{Kind: Space, Width: width}, nil
	}
	c, known := commands[name]
	switch {
	case name == "|":
		return s.symbol(commands["Vert"]), nil
	case name == "{":
		return s.symbol(commands["lbrace"]), nil
	case len(name) == 1 && strings.Contains("}$%&#_", name):
		return s.symbol(command{text: name}), nil
	case name == `\`:
		return node, errors.New(`a formula is one line, so it cannot have \\; between [[ and ]], write each backslash once`)
	case !known:
		return node, fmt.Errorf(`\%s is not a command that labels know%s`, name, hint(name))
	case c.class == fontSwitch || c.class == ignored:
		return node, fmt.Errorf(`\%s needs braces around it and what it applies to`, name)
	case c.isText():
		return p.text(name, c.text)
	case c.class == font:
		s.font = c.text
		node.Kind = Group
		node.Body, err = p.argument(`\`+name, s)
		if name == "operatorname" {
			node.class = function
		}
		return node, err
	case c.class == accent:
		node = Node{Kind: Accent, Text: c.text}
		node.Body, err = p.argument(`\`+name, s)
		return node, err
	case c.class == structure:
		return p.structure(name, s)
	}
	return s.symbol(c), nil
}

// hint suggests the space that is missing in \omegat.
func hint(unknown string) string {
	for n := len(unknown) - 1; n >= max(2, len(unknown)-2); n-- {
		if _, known := commands[unknown[:n]]; known {
			return fmt.Sprintf(`; did you mean \%s %s?`, unknown[:n], unknown[n:])
		}
	}
	return ""
}

// text reads an argument that is no formula, and keeps its spaces.
func (p *parser) text(name, font string) (Node, error) {
	p.skipSpaces()
	if p.token() != "{" {
		return Node{}, fmt.Errorf(`\%s needs braces, as in \%[1]s{drag}`, name)
	}
	node := Node{Bold: strings.HasPrefix(font, "bold"), Italic: strings.HasPrefix(font, "italic")}
	var text strings.Builder
	for depth := 1; depth > 0; {
		switch token := p.token(); {
		case token == "":
			return node, errors.New("} is missing")
		case token == "{":
			depth++
		case token == "}":
			depth--
		case token == "~" || token == `\,` || token == `\;`:
			text.WriteByte(' ')
		case token[0] == '\\' && leadingLetters(token[1:]) != "":
			return node, fmt.Errorf(`%s cannot stand inside \%s; put it after the closing brace`, token, name)
		default:
			text.WriteString(strings.TrimPrefix(token, `\`))
		}
	}
	node.Text = text.String()
	return node, nil
}

func (p *parser) structure(name string, s style) (node Node, err error) {
	switch name {
	case "right":
		return node, errors.New(`a \right has no \left before it`)
	case "left":
		return p.fenced(s)
	case "sqrt":
		node.Kind = Root
		if rest, hasIndex := strings.CutPrefix(p.rest, "["); hasIndex {
			p.rest = rest
			node.Above, err = p.list(style{inScript: true, depth: s.depth}, "]")
		}
		if err == nil {
			node.Body, err = p.argument(`\sqrt`, s)
		}
		return node, err
	}
	node.Kind = Fraction
	node.Above, err = p.argument(`\`+name, s)
	if err == nil {
		node.Below, err = p.argument(`\`+name, s)
	}
	return node, err
}

// fenced reads from after \left to the bracket after \right.
func (p *parser) fenced(s style) (node Node, err error) {
	node.Kind = Fenced
	node.Text, err = p.bracket(`\left`)
	if err == nil {
		node.Body, err = p.list(s, `\right`)
	}
	if err == nil {
		node.Closing, err = p.bracket(`\right`)
	}
	return node, err
}

func (p *parser) bracket(after string) (string, error) {
	p.skipSpaces()
	token := strings.Replace(p.token(), `\|`, "‖", 1)
	text := strings.TrimPrefix(token, `\`)
	if c, known := commands[text]; known {
		text = c.text
	}
	switch {
	case text == ".":
		return "", nil
	case text == "" || !strings.Contains("()[]{}|‖⟨⟩<>⌊⌋⌈⌉", text):
		return "", fmt.Errorf("%s needs a bracket after it", after)
	}
	return strings.NewReplacer("<", "⟨", ">", "⟩").Replace(text), nil
}
