package diagnostic

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"tidegate/shared/report"
)

// array writes the elements of a JSON array, one a line, after a head that opens it.
type array[T any] struct {
	w      *bufio.Writer // it repeats its first error, so only the last write's is checked
	length int
}

func newArray[T any](w io.Writer, head string) *array[T] {
	a := &array[T]{w: bufio.NewWriter(w)}
	fmt.Fprint(a.w, head)
	return a
}

func (a *array[T]) add(element T) error {
	line, err := marshal(element)
	if err != nil {
		return err
	}
	if a.length > 0 {
		fmt.Fprint(a.w, ",")
	}
	a.length++
	_, err = fmt.Fprintf(a.w, "\n%s", line)
	return err
}

// end closes the array, and writes what follows it.
func (a *array[T]) end(tail string) error {
	_, err := fmt.Fprintf(a.w, "\n]%s\n", tail)
	return errors.Join(err, a.w.Flush())
}

type jsonWriter struct{ documents *array[report.Document] }

// NewJSON returns a writer of report.json's `version` and `documents`, which is enough for a baseline.
func NewJSON(w io.Writer) report.Encoder {
	return jsonWriter{newArray[report.Document](w, fmt.Sprintf(`{"version":%d,"documents":[`, report.Version))}
}

func (j jsonWriter) Encode(d report.Document) error { return j.documents.add(d) }

func (j jsonWriter) Close() error { return j.documents.end("}") }
