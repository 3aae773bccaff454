//go:build !workbooks

package labfile

import "errors"

// ReadSheet is for a WebAssembly program to set. Linking excelize would nearly double its size, since that library's use of
// reflection keeps every method of every type. The build tag "workbooks" links it all the same.
var ReadSheet = func([]byte, string) (Sheet, error) {
	return Sheet{}, errors.New("this build of simsh reads no workbooks; export the sheet as CSV")
}
