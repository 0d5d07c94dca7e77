//go:build !linux

package pdf

func (a *arena) reserve() error {
	if a.buf == nil {
		a.buf = make([]byte, 0, maxPDFiumBytes)
	}
	return nil
}

// release keeps the memory for the next instance, which needs it empty.
func (a *arena) release() { clear(a.buf) }
