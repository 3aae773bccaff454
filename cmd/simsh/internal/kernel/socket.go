package kernel

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	// peerTimeout is how long a client may take over its handshake, or over reading one message. ZeroMQ reconnects by itself.
	peerTimeout = 10 * time.Second
	retryDelay  = 20 * time.Millisecond
)

// A socket is a listening ZeroMQ socket. It uses zmq4's connections and not its sockets, in which one client
// that stops reading or never finishes its handshake holds up the others for ever, and Close drops unsent messages.
type socket struct {
	listener net.Listener
	kind     zmq4.SocketType

	mutex sync.Mutex
	peers map[string]*peer // by identity
}

type peer struct {
	stream net.Conn
	zmq    *zmq4.Conn
}

// serve accepts clients until the socket is closed, and calls receive on a goroutine of each one's own.
func (s *socket) serve(receive func(identity string, frames [][]byte)) {
	for {
		stream, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // The script may be holding every file that the process is allowed.
			time.Sleep(retryDelay)
		default:
			go s.servePeer(stream, receive)
		}
	}
}

func (s *socket) servePeer(stream net.Conn, receive func(identity string, frames [][]byte)) {
	defer stream.Close()
	defer func() { _ = recover() }() // zmq4 panics on a malformed handshake, which must not cost the user's variables.
	_ = stream.SetDeadline(time.Now().Add(peerTimeout))
	conn, err := zmq4.Open(limitMessages(stream), null.Security(), s.kind, nil, true, nil)
	if err != nil {
		return
	}
	_ = stream.SetDeadline(time.Time{})
	identity := cmp.Or(conn.Peer.Meta["Identity"], rand.Text())
	defer s.add(identity, &peer{stream, conn})()
	for {
		received, err := conn.RecvMsg()
		if err != nil {
			return
		}
		receive(identity, received.Frames)
	}
}

func (s *socket) add(identity string, p *peer) (remove func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.peers[identity] = p
	return func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.peers[identity] == p { // The client may have reconnected.
			delete(s.peers, identity)
		}
	}
}

// send reports whether that client is connected.
func (s *socket) send(identity string, frames [][]byte) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p, connected := s.peers[identity]
	if connected {
		p.send(frames)
	}
	return connected
}

// broadcast ignores subscriptions, since ZeroMQ's subscribers filter what they get.
func (s *socket) broadcast(frames [][]byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, p := range s.peers {
		p.send(frames)
	}
}

func (p *peer) send(frames [][]byte) {
	_ = p.stream.SetWriteDeadline(time.Now().Add(peerTimeout))
	if p.zmq.SendMsg(zmq4.NewMsgFrom(frames...)) != nil {
		p.stream.Close()
	}
}

func (s *socket) close() {
	s.listener.Close()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, p := range s.peers {
		p.stream.Close()
	}
}
