package s3

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"tidegate/shared/store/blob"
)

// unpack returns an object's content without the Content-Encoding that it is stored in.
func unpack(body io.ReadCloser, encoding string) io.ReadCloser {
	if !strings.Contains(strings.ToLower(encoding), "gzip") {
		return body
	}
	return &unpacker{download: download{ReadCloser: body}}
}

// download remembers why a body could not be read, which is no fault of its content.
type download struct {
	io.ReadCloser
	broken error
}

func (d *download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		d.broken = err
	}
	return n, err
}

// unpacker unpacks a download as it is read, so it holds no more than its caller asks for.
type unpacker struct {
	download
	content io.Reader
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	if u.content == nil {
		u.content, err = u.open()
	}
	if err == nil {
		n, err = u.content.Read(p)
	}
	switch {
	case u.broken != nil:
		return n, u.broken
	case err != nil && !errors.Is(err, io.EOF):
		return n, fmt.Errorf("%w: %s", blob.ErrDamaged, err.Error())
	}
	return n, err
}

// open takes content that is not packed as it is: `aws s3 sync --content-encoding gzip` labels every file that it copies.
func (u *unpacker) open() (io.Reader, error) {
	body := bufio.NewReader(&u.download)
	magic, _ := body.Peek(2) // download keeps the error
	if string(magic) != "\x1f\x8b" {
		return body, nil
	}
	content, err := gzip.NewReader(body)
	if err != nil {
		return nil, err
	}
	return content, nil
}
