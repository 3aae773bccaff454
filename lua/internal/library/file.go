package library

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
)

type file struct {
	name       string
	handle     *glua.LUserData
	reader     *bufio.Reader // nil unless it can be read
	writer     io.Writer     // nil unless it can be written
	disk       *os.File      // nil for a stream
	release    func() error  // nil for a standard stream
	onRead     func()        // called before the first read; may be nil
	unbuffered bool
	closed     bool
}

func onDisk(name string, disk *os.File, flag int) *file {
	f := &file{name: name, disk: disk, release: disk.Close}
	if flag&os.O_WRONLY == 0 {
		f.reader = bufio.NewReader(disk)
	}
	if flag != os.O_RDONLY {
		f.writer = bufio.NewWriter(disk)
	}
	return f
}

func asFile(v glua.LValue) (f *file) {
	if object, ok := v.(*glua.LUserData); ok {
		f, _ = object.Value.(*file)
	}
	return f
}

func checkFile(L *glua.LState) *file {
	f := asFile(L.Get(1))
	if f == nil {
		L.ArgError(1, "file expected, got "+TypeName(L.Get(1)))
	}
	return f.usable(L)
}

func (f *file) usable(L *glua.LState) *file {
	if f.closed {
		L.RaiseError("attempt to use a closed file")
	}
	return f
}

func (f *file) flush() error {
	if buffer, ok := f.writer.(*bufio.Writer); ok {
		return buffer.Flush()
	}
	return nil
}

// unread gives back what was read ahead, so that the disk's position is the script's.
func (f *file) unread() error {
	if f.disk == nil || f.reader == nil || f.reader.Buffered() == 0 {
		return nil
	}
	_, err := f.disk.Seek(int64(-f.reader.Buffered()), io.SeekCurrent)
	f.reader.Reset(f.disk)
	return err
}

func (f *file) setBuffering(L *glua.LState) int {
	f.unbuffered = Text(L, 2) != "full"
	return fileResult(L, f.name, f.flush())
}

func (f *file) write(L *glua.LState, first int) int {
	err := f.unread()
	if f.writer == nil {
		err = errors.New("not open for writing")
	}
	for n := first; n <= L.GetTop() && err == nil; n++ {
		_, err = io.WriteString(f.writer, Text(L, n))
	}
	if err == nil && f.unbuffered {
		err = f.flush()
	}
	if err != nil {
		return fileResult(L, f.name, err)
	}
	return Return(L, f.handle)
}

func (f *file) seek(L *glua.LState) int {
	whence := slices.Index([]string{io.SeekStart: "set", io.SeekCurrent: "cur", io.SeekEnd: "end"}, OptionalText(L, 2, "cur"))
	if whence < 0 {
		L.ArgError(2, "invalid option; use set, cur or end")
	}
	if f.disk == nil {
		return fileResult(L, f.name, errors.New("cannot seek in a stream"))
	}
	if err := errors.Join(f.flush(), f.unread()); err != nil {
		return fileResult(L, f.name, err)
	}
	position, err := f.disk.Seek(int64(OptionalInteger(L, 3, 0)), whence)
	if err != nil {
		return fileResult(L, f.name, err)
	}
	return returnNumber(L, position)
}

func (f *file) startReading() error {
	if f.reader == nil {
		return errors.New("not open for reading")
	}
	if f.onRead != nil {
		f.onRead()
		f.onRead = nil
	}
	return f.flush()
}

func (f *file) read(L *glua.LState, first int) int {
	if err := f.startReading(); err != nil {
		return fileResult(L, f.name, err)
	}
	if L.GetTop() < first {
		L.Push(glua.LString("*l"))
	}
	last := L.GetTop()
	for n := first; n <= last; n++ {
		value, err := f.readOne(L, n)
		if err != nil {
			return fileResult(L, f.name, err)
		}
		L.Push(value)
		if value == glua.LNil {
			break
		}
	}
	return L.GetTop() - last
}

func (f *file) readOne(L *glua.LState, n int) (glua.LValue, error) {
	if L.Get(n).Type() == glua.LTNumber {
		if _, err := f.reader.Peek(1); err != nil {
			return glua.LNil, unlessEnd(err)
		}
		return f.readUpTo(Integer(L, n))
	}
	switch option := strings.TrimPrefix(Text(L, n), "*"); option[:min(len(option), 1)] {
	case "a":
		return f.readUpTo(LongestString + 1)
	case "l", "L":
		return f.readLine(option[0] == 'L')
	case "n":
		return f.readNumber(), nil
	}
	L.ArgError(n, "invalid format; use *l, *n, *a or a count")
	return nil, nil
}

var errTooLong = errors.New("too long to hold in one string")

func (f *file) readUpTo(count int) (glua.LValue, error) {
	var text strings.Builder
	_, err := io.CopyN(&text, f.reader, int64(min(count, LongestString+1)))
	if text.Len() > LongestString {
		err = errTooLong
	}
	return glua.LString(text.String()), unlessEnd(err)
}

// readLine takes CRLF for one line end, so a file reads alike on every system.
func (f *file) readLine(keepEnd bool) (glua.LValue, error) {
	var line []byte
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = f.reader.ReadSlice('\n')
		line = append(line, part...)
		if len(line) > LongestString {
			return glua.LNil, errTooLong
		}
	}
	text := string(line)
	if text == "" {
		return glua.LNil, unlessEnd(err)
	}
	if !keepEnd && err == nil {
		text = strings.TrimSuffix(text[:len(text)-1], "\r")
	}
	return glua.LString(text), unlessEnd(err)
}

// readNumber takes bytes for as long as they could be the start of a number.
func (f *file) readNumber() glua.LValue {
	const longest = 400 // Enough for any float64 written in full.
	var text string
	for len(text) < longest {
		c, err := f.reader.ReadByte()
		if err != nil {
			break
		}
		if text == "" && strings.IndexByte(number.Space, c) >= 0 {
			continue
		}
		if !startsNumber(text + string(rune(c))) {
			_ = f.reader.UnreadByte() // It cannot fail straight after a read.
			break
		}
		text += string(rune(c))
	}
	if x, ok := number.Parse(text); ok {
		return glua.LNumber(x)
	}
	return glua.LNil
}

func startsNumber(text string) bool {
	word := strings.ToLower(strings.TrimLeft(text, "+-"))
	_, ok := number.Parse(text + "0")
	return ok || word != "" && (strings.HasPrefix("inf", word) || strings.HasPrefix("nan", word))
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
