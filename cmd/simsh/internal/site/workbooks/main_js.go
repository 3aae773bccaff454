// Command workbooks reads a sheet for the playground's worker, which fetches it only when a script loads a workbook.
// It is built with the tag "workbooks".
package main

import (
	"encoding/json"
	"syscall/js"

	"github.com/simsh/simsh/engine/table/labfile"
)

func main() {
	job := js.Global().Get("simshWorkbook")
	content := make([]byte, job.Get("content").Length())
	js.CopyBytesToGo(content, job.Get("content"))
	sheet, err := labfile.ReadSheet(content, job.Get("wanted").String())
	if err != nil {
		job.Set("failure", err.Error())
		return
	}
	encoded, _ := json.Marshal(sheet) // It holds only text.
	job.Set("sheet", string(encoded))
}
