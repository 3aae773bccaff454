package view

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/simsh/simsh/plots/web"
)

const (
	maxGuests     = 64
	maxNameLength = 24
	// A guest that makes no request for guestTimeout has quit.
	guestTimeout = 10 * time.Second
	// These are for each guest, in a second.
	guestFrameRate, guestCommandRate = 30, 60
)

var errFull = fmt.Errorf("there are %d guests already, which is the most", maxGuests)

// guestList keeps only each guest's latest input, so no amount of it can hold up a run. It is safe for concurrent use.
type guestList struct {
	// changed is told the names, under the lock, whenever someone joins or quits.
	changed func(names []string)

	mu     sync.Mutex
	all    []*guest
	joined int
}

type guest struct {
	token            string
	frames, commands *rate.Limiter

	// The list's lock guards the rest. The name and the ID never change.
	web.Guest
	tapped   web.KeySet // since the run last looked
	lastSeen time.Time
}

// cleanName refuses what would not stay text: codes that control a terminal or the direction of writing, and TeX.
func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	const nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need them.
	refused := func(r rune) bool { return r == '$' || !unicode.IsPrint(r) && r != nonJoiner && r != joiner }
	if visiblePart(name) == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, refused) {
		return "", fmt.Errorf("a name has 1 to %d visible characters, with no $ and no control codes", maxNameLength)
	}
	return name, nil
}

// visiblePart is a name without its spaces, and without the other characters that draw nothing.
func visiblePart(name string) string {
	const blankBraille = '\u2800'
	visible := strings.Map(func(r rune) rune {
		if r == ' ' || r == blankBraille || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	return strings.TrimLeftFunc(visible, unicode.IsMark) // An accent needs a letter to stand on.
}

// join numbers a name that looks like another guest's.
func (l *guestList) join(name string, now time.Time) (*guest, error) {
	name, err := cleanName(name)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropSilent(now)
	if len(l.all) == maxGuests {
		return nil, errFull
	}
	unique := name
	for n := 2; slices.ContainsFunc(l.all, func(g *guest) bool { return visiblePart(g.Name) == visiblePart(unique) }); n++ {
		unique = fmt.Sprint(name, " ", n)
	}
	l.joined++
	g := &guest{
		token: rand.Text(), Guest: web.Guest{ID: l.joined, Name: unique}, lastSeen: now,
		frames: rate.NewLimiter(guestFrameRate, 2), commands: rate.NewLimiter(guestCommandRate, guestCommandRate),
	}
	l.all = append(l.all, g)
	l.report()
	return g, nil
}

// find returns the guest with a token, or nil, and notes that the guest is still there.
func (l *guestList) find(token string, now time.Time) *guest {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropSilent(now)
	for _, g := range l.all {
		if subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) == 1 {
			g.lastSeen = now
			return g
		}
	}
	return nil
}

// apply takes a guest's command, if it is one that a guest may give.
func (l *guestList) apply(g *guest, command web.Command) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch command.Verb {
	case web.Keys:
		g.tapped |= command.Keys &^ g.Keys
		g.Keys = command.Keys
	case web.Point, web.Leave:
		g.Pointer = command
	default:
		return errors.New("a guest can send only keys, point and leave")
	}
	return nil
}

func (l *guestList) quit(g *guest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drop(func(other *guest) bool { return other == g })
}

// present implements bindings.Page's Guests.
func (l *guestList) present(now time.Time) []web.Guest {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropSilent(now)
	guests := make([]web.Guest, len(l.all))
	for i, g := range l.all {
		guests[i] = g.Guest
		guests[i].Keys |= g.tapped
		g.tapped = 0
	}
	return guests
}

func (l *guestList) dropSilent(now time.Time) {
	l.drop(func(g *guest) bool { return now.Sub(g.lastSeen) > guestTimeout })
}

func (l *guestList) drop(gone func(*guest) bool) {
	before := len(l.all)
	l.all = slices.DeleteFunc(l.all, gone)
	if len(l.all) < before {
		l.report()
	}
}

func (l *guestList) report() {
	names := []string{}
	for _, g := range l.all {
		names = append(names, g.Name)
	}
	l.changed(names)
}
