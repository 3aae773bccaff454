package pattern

// class is the item at pattern[p] that stands for one byte, or "" if it is malformed.
func (m *Matcher) class(p int) string {
	item := m.pattern[p:]
	switch item[0] {
	case '%':
		if len(item) == 1 {
			m.fail("malformed pattern (ends with '%')")
			return ""
		}
		return item[:2]
	case '[':
		first := 1
		if len(item) > 1 && item[1] == '^' {
			first++
		}
		for i := first; i < len(item); i++ {
			if item[i] == '%' {
				i++
			} else if item[i] == ']' && i > first {
				return item[:i+1]
			}
		}
		m.fail("malformed pattern (missing ']')")
		return ""
	}
	return item[:1]
}

func (m *Matcher) accepts(class string, s int) bool {
	if s >= len(m.subject) {
		return false
	}
	switch c := m.subject[s]; class[0] {
	case '.':
		return true
	case '%':
		return inClass(class[1], c)
	case '[':
		return inSet(class, c)
	default:
		return class[0] == c
	}
}

func inSet(set string, c byte) bool {
	members, wanted := set[1:len(set)-1], true
	if members[0] == '^' {
		members = members[1:]
		wanted = false
	}
	for members != "" {
		found, length := members[0] == c, 1
		if members[0] == '%' && len(members) > 1 {
			found = inClass(members[1], c)
			length = 2
		} else if len(members) > 2 && members[1] == '-' {
			found = members[0] <= c && c <= members[2]
			length = 3
		}
		if found {
			return wanted
		}
		members = members[length:]
	}
	return !wanted
}

// inClass tests c against %letter. A capital letter means the complement.
func inClass(letter, c byte) bool {
	if !isLetter(letter) {
		return letter == c
	}
	var in bool
	switch lower(letter) {
	case 'a':
		in = isLetter(c)
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = isDigit(c)
	case 'l':
		in = 'a' <= c && c <= 'z'
	case 'p':
		in = ' ' < c && c < 0x7f && !isLetter(c) && !isDigit(c)
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = 'A' <= c && c <= 'Z'
	case 'w':
		in = isLetter(c) || isDigit(c)
	case 'x':
		in = isDigit(c) || 'a' <= lower(c) && lower(c) <= 'f'
	case 'z':
		in = c == 0
	default:
		return letter == c
	}
	return in == (letter == lower(letter))
}

func lower(c byte) byte    { return c | 0x20 }
func isLetter(c byte) bool { return 'a' <= lower(c) && lower(c) <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
