package pdf

import "github.com/tetratelabs/wazero/experimental"

// An arena is the memory of a PDFium instance. It is reserved whole, because wazero's own grows by copying, which takes
// several times the limit. Only the part that is used becomes resident.
type arena struct{ buf []byte } // its length is the part in use

// Allocate implements experimental.MemoryAllocator.
func (a *arena) Allocate(_, _ uint64) experimental.LinearMemory { return a }

// Reallocate implements experimental.LinearMemory.
func (a *arena) Reallocate(size uint64) []byte {
	a.buf = a.buf[:size]
	return a.buf
}

// Free implements experimental.LinearMemory. The Engine releases the memory itself.
func (*arena) Free() {}
