package kernel

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

type object = map[string]any

// A message is one that a client has sent.
type message struct {
	kind            string
	header, content json.RawMessage
	// sender is the client's identity, and route has those of any clients behind it.
	sender string
	route  [][]byte
}

// A session turns messages into signed frames and back. It is safe for concurrent use.
type session struct {
	id  string
	key []byte // if it is empty, nothing is signed

	mutex sync.Mutex
	seen  map[string]bool // the signatures of the messages accepted
}

func newSession(key string) *session {
	return &session{id: rand.Text(), key: []byte(key), seen: map[string]bool{}}
}

// sign takes the header, the parent's header, the metadata and the content.
func (s *session) sign(parts [][]byte) []byte {
	if len(s.key) == 0 {
		return nil
	}
	digest := hmac.New(sha256.New, s.key)
	for _, part := range parts {
		digest.Write(part)
	}
	return hex.AppendEncode(nil, digest.Sum(nil))
}

func (s *session) decode(sender string, frames [][]byte) (*message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it is not a Jupyter message")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if err := s.authenticate(signature, parts); err != nil {
		return nil, err
	}
	var header struct {
		Kind string `json:"msg_type"`
	}
	if json.Unmarshal(parts[0], &header) != nil || header.Kind == "" {
		return nil, errors.New("its header has no msg_type")
	}
	return &message{kind: header.Kind, header: parts[0], content: parts[3], sender: sender, route: frames[:at]}, nil
}

func (s *session) authenticate(signature []byte, parts [][]byte) error {
	if len(s.key) == 0 {
		return nil
	}
	if !hmac.Equal(signature, s.sign(parts)) {
		return errors.New("its signature is wrong")
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.seen[string(signature)] {
		return errors.New("it repeats an earlier one")
	}
	s.seen[string(signature)] = true
	return nil
}

// encode makes a message that follows from parent. The prefix is a route, or a topic.
func (s *session) encode(prefix [][]byte, parent *message, kind string, content object) [][]byte {
	header := object{
		"msg_id": rand.Text(), "msg_type": kind, "session": s.id, "username": "simsh", "version": protocolVersion,
		"date": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
	}
	parts := [][]byte{marshal(header), parent.header, []byte("{}"), marshal(content)}
	return slices.Concat(prefix, [][]byte{[]byte(delimiter), s.sign(parts)}, parts)
}

func marshal(value object) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It fails only for kinds of value that no message holds.
	return text.Bytes()
}

func (m *message) read(content any) error {
	if err := json.Unmarshal(m.content, content); err != nil {
		return fmt.Errorf("the %s is malformed: %w", m.kind, err)
	}
	return nil
}
