package publish

// Shrink makes a few documents a large report, until the function that it returns is called.
func Shrink(rowsInAPart, exportedPromptly int) (restore func()) {
	rows, prompt := partRows, promptExport
	partRows, promptExport = rowsInAPart, exportedPromptly
	return func() { partRows, promptExport = rows, prompt }
}
