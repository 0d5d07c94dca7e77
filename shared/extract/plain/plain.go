// Package plain reads a text file.
package plain

import (
	"context"

	"golang.org/x/text/encoding/unicode"

	"tidegate/shared/extract/source"
	"tidegate/shared/extract/text"
)

// Read writes the whole of a text file.
func Read(_ context.Context, data []byte, out *text.Builder) error {
	file, err := source.Decode(data, unicode.UTF8)
	if err != nil {
		return err
	}
	for start, end := range file.Runs(0, len(file.Bytes)) {
		line, column := file.Place(start)
		if err := out.WriteAt(string(file.Bytes[start:end]), line, column); err != nil {
			return err
		}
	}
	return nil
}
