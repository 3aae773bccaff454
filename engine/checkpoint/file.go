// Package checkpoint reads and writes the files that hold a model's state. A file is a line that gives its version,
// length and checksum, and then a tree of named fields in JSON.
package checkpoint

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	// version goes up when a field changes its meaning, or one is added that an older release must not overlook.
	version   = 1
	signature = "simsh checkpoint "
	maxBytes  = 4 << 30
)

// New is the root of an empty checkpoint, to be filled and written.
func New() *Record { return &Record{file: &file{}} }

// Write writes the checkpoint of which r is the root, unless it has failed.
func (r *Record) Write(out io.Writer) error {
	if r.Err() != nil {
		return r.Err()
	}
	// The header describes the body, which is written twice rather than held in memory.
	hash := sha256.New()
	var length byteCounter
	_ = r.writeBody(io.MultiWriter(hash, &length)) // Neither can fail.
	if length > maxBytes {
		return fmt.Errorf("the checkpoint would take %d bytes, and the most is 4 GiB; record less often", length)
	}
	if _, err := fmt.Fprintf(out, "%s%d length %d sha256 %x\n", signature, version, length, hash.Sum(nil)); err != nil {
		return err
	}
	return r.writeBody(out)
}

func (r *Record) writeBody(out io.Writer) error {
	buffer := bufio.NewWriter(out)
	r.writeJSON(buffer)
	_ = buffer.WriteByte('\n') // Flush reports a failure.
	return buffer.Flush()
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// Read reads a whole checkpoint, and returns its root if it is intact.
func Read(in io.Reader) (*Record, error) {
	reader := bufio.NewReader(in)
	length, sum, err := readHeader(reader)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(reader, length+1))
	switch actual := sha256.Sum256(body); {
	case err != nil:
		return nil, err
	case int64(len(body)) < length:
		return nil, fmt.Errorf("the file is truncated: it has %d of its %d bytes of state; %s", len(body), length, useAnother)
	case !bytes.Equal(sum, actual[:]):
		return nil, damaged("its checksum does not match")
	}
	text := string(bytes.TrimSpace(body))
	if !isObject(text) || !json.Valid(body) {
		return nil, damaged("its state is not a JSON object")
	}
	return &Record{file: &file{restoring: true}, text: text}, nil
}

func readHeader(reader *bufio.Reader) (length int64, sum []byte, err error) {
	raw, err := reader.ReadSlice('\n')
	line := string(raw)
	switch ended := errors.Is(err, io.EOF); {
	case err != nil && !ended && !errors.Is(err, bufio.ErrBufferFull):
		return 0, nil, err
	case ended && (strings.HasPrefix(signature, line) || strings.HasPrefix(line, signature)):
		return 0, nil, fmt.Errorf("the file is truncated: it has only %d bytes; %s", len(line), useAnother)
	case !strings.HasPrefix(line, signature):
		return 0, nil, errors.New("the file is not a checkpoint; give one that save() wrote")
	}
	var written int
	_, err = fmt.Sscanf(line, signature+"%d length %d sha256 %x\n", &written, &length, &sum)
	switch {
	case written > version:
		return 0, nil, fmt.Errorf("the file is a checkpoint of version %d, which is newer than this simsh can read (up to %d); "+
			"use a newer simsh", written, version)
	case err == nil && strings.HasSuffix(line, "\r\n"):
		return 0, nil, errors.New("the file is damaged: its line ends have been changed; copy it again as a binary file")
	case err != nil || written < 1 || length < 0 || length > maxBytes:
		return 0, nil, damaged("its first line cannot be read")
	}
	return length, sum, nil
}

const useAnother = "copy it again, or use an earlier checkpoint"

func damaged(reason string) error {
	return fmt.Errorf("the file is damaged: %s; %s", reason, useAnother)
}
