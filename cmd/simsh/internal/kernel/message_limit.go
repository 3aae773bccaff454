package kernel

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
)

const (
	// maxMessageBytes is far above the size of any cell that a person writes.
	maxMessageBytes = 16 << 20
	// frameOverhead is the memory that even an empty frame takes.
	frameOverhead = 32
)

// The wire format of ZeroMQ, from https://rfc.zeromq.org/spec/23/.
const (
	greetingBytes      = 64
	moreFlag, longFlag = 1, 2
)

var errMessageTooLarge = errors.New("the message is too large")

// A limitedConn fails at the header of a frame that would make a message too large. zmq4 allocates whatever size a
// header claims, before any signature is checked, and a Go program cannot recover from a failed allocation.
type limitedConn struct {
	net.Conn
	input       *bufio.Reader
	untilHeader int    // bytes before the next frame's header
	messageSize uint64 // of the frames so far
}

func limitMessages(conn net.Conn) net.Conn {
	return &limitedConn{Conn: conn, input: bufio.NewReader(conn), untilHeader: greetingBytes}
}

func (c *limitedConn) Read(buffer []byte) (int, error) {
	if c.untilHeader == 0 {
		if err := c.checkHeader(); err != nil {
			return 0, err
		}
	}
	n, err := c.input.Read(buffer[:min(len(buffer), c.untilHeader)])
	c.untilHeader -= n
	return n, err
}

// checkHeader peeks at a byte of flags and the size that follows, which has one byte or eight.
func (c *limitedConn) checkHeader() error {
	header, err := c.input.Peek(1 + 1)
	if err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&longFlag != 0 {
		header, err = c.input.Peek(1 + 8)
		if err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	c.messageSize += min(size, maxMessageBytes) + frameOverhead
	if c.messageSize > maxMessageBytes {
		return errMessageTooLarge
	}
	if flags&moreFlag == 0 {
		c.messageSize = 0
	}
	c.untilHeader = len(header) + int(size)
	return nil
}
