package pattern

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "big.rle"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(MaxBytes + 1); err != nil {
		t.Fatal(err)
	}
	_, err = Read(file)
	if read, _ := file.Seek(0, io.SeekCurrent); !errors.Is(err, errTooLong) || read > 0 {
		t.Errorf("got %v after %d bytes", err, read)
	}
}
