package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"

	"github.com/tetratelabs/wazero/api"
)

// A library calls one instance's C functions directly. go-pdfium's wrappers allocate inside PDFium for each result,
// which is too slow for calls that are made for every character.
//
// A call that fails panics with its error, which Session.Read recovers.
type library struct {
	instance any // go-pdfium's, whose type is internal to it
	memory   *arena
	exports  map[string]function
	// scratch is the address of scratchBytes, where functions leave their results.
	scratch int32
}

const scratchBytes = 256

// A function is one of PDFium's. Handles, addresses and integers are all 32 bits.
type function struct {
	export api.Function
	stack  []uint64
}

func newLibrary(s *Session) *library {
	l := &library{instance: s.instance.GetImplementation(), memory: &s.engine.memory, exports: map[string]function{}}
	l.scratch = l.call("malloc", scratchBytes)
	return l
}

func (l *library) function(name string) function {
	f, found := l.exports[name]
	if !found {
		// Fn returns a type that cannot be named here, so no interface can describe it.
		export := reflect.ValueOf(l.instance).MethodByName("Fn").Call([]reflect.Value{reflect.ValueOf(name)})[0]
		f = function{export: export.Interface().(api.Function), stack: make([]uint64, 10)}
		l.exports[name] = f
	}
	return f
}

func (l *library) call(name string, args ...int32) int32 { return l.function(name).call(args...) }

func (f function) call(args ...int32) int32 { return api.DecodeI32(f.raw(args...)) }

// raw returns the result's bits, which may be those of a floating-point number.
func (f function) raw(args ...int32) uint64 {
	for i, arg := range args {
		f.stack[i] = api.EncodeI32(arg)
	}
	if err := f.export.CallWithStack(context.Background(), f.stack); err != nil {
		panic(fmt.Errorf("call PDFium: %w", err))
	}
	return f.stack[0]
}

// open returns the handle of the document in file, or 0. PDFium reads from file as it needs to.
func (l *library) open(file io.ReadSeeker, size int64) (int32, error) {
	opener, ok := l.instance.(interface {
		CreateFileAccessReader(int64, io.ReadSeeker) (*uint64, *uint32, error)
	})
	if !ok {
		return 0, errors.New("go-pdfium offers no access to a file")
	}
	access, _, err := opener.CreateFileAccessReader(size, file)
	if err != nil {
		return 0, err
	}
	return l.call("FPDF_LoadCustomDocument", api.DecodeI32(*access), 0), nil
}

func (l *library) bytes(address, size int32) []byte { return l.memory.buf[address:][:size] }

// float returns the ith float in the scratch memory.
func (l *library) float(i int32) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(l.bytes(l.scratch+4*i, 4)))
}

// double returns the ith double in the scratch memory.
func (l *library) double(i int32) float32 {
	return float32(math.Float64frombits(binary.LittleEndian.Uint64(l.bytes(l.scratch+8*i, 8))))
}

// result returns the size bytes that a function left in the scratch memory. It left none if they did not fit.
func (l *library) result(size int32) []byte {
	if size <= 0 || size > scratchBytes {
		return nil
	}
	return l.bytes(l.scratch, size)
}
