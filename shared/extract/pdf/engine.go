package pdf

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"tidegate/shared/extract/text"
)

const (
	maxPDFiumBytes = 256 << 20
	wasmPageBytes  = 64 << 10
)

// An Engine runs PDFium in a WebAssembly sandbox with no access to files, for one document at a time.
type Engine struct {
	cacheDir string
	turn     chan struct{} // whoever has filled it owns the fields below
	pool     pdfium.Pool
	cache    wazero.CompilationCache
}

// NewEngine returns an Engine, which the caller must close. It keeps compiled code in cacheDir, if that is usable.
func NewEngine(cacheDir string) *Engine {
	return &Engine{cacheDir: cacheDir, turn: make(chan struct{}, 1)}
}

// An arena is the memory of one PDFium instance after another. It is allocated whole and once, because wazero's own
// grows by copying, which takes several times the limit.
type arena struct{ buf []byte }

// Allocate implements experimental.MemoryAllocator.
func (a *arena) Allocate(_, limit uint64) experimental.LinearMemory {
	if a.buf == nil {
		a.buf = make([]byte, 0, limit)
	}
	clear(a.buf)
	return a
}

// Reallocate implements experimental.LinearMemory.
func (a *arena) Reallocate(size uint64) []byte {
	a.buf = a.buf[:size]
	return a.buf
}

// Free implements experimental.LinearMemory.
func (*arena) Free() {}

// A Session is one document's turn with PDFium, on an instance that no other document has touched.
type Session struct {
	engine   *Engine
	instance pdfium.Pdfium
	killed   bool
}

// Acquire waits for a turn, and starts PDFium if it is not running. The caller must release the session.
func (e *Engine) Acquire(ctx context.Context) (*Session, error) {
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	instance, err := e.instance(ctx)
	if err != nil {
		<-e.turn
		return nil, fmt.Errorf("start PDFium: %w", err)
	}
	return &Session{engine: e, instance: instance}, nil
}

func (e *Engine) instance(ctx context.Context) (pdfium.Pdfium, error) {
	if e.pool == nil {
		err := e.start(e.cacheDir)
		if err != nil && e.cacheDir != "" { // a cache that is full, read-only or corrupt only costs time
			err = e.start("")
		}
		if err != nil {
			return nil, err
		}
	}
	return e.pool.GetInstanceWithContext(ctx)
}

func (e *Engine) start(cacheDir string) (err error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true).
		WithMemoryLimitPages(maxPDFiumBytes / wasmPageBytes)
	if cacheDir != "" {
		if e.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return err
		}
		config = config.WithCompilationCache(e.cache)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4))
	e.pool, err = webassembly.Init(webassembly.Config{
		Context:       experimental.WithMemoryAllocator(ctx, &arena{}),
		MaxTotal:      1,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(),
		Stdout:        io.Discard, Stderr: io.Discard,
	})
	return err
}

// Close waits for the PDF being read, if any, and frees PDFium.
func (e *Engine) Close() (err error) {
	e.turn <- struct{}{}
	defer func() { <-e.turn }()
	if e.pool != nil {
		err = e.pool.Close()
	}
	if e.cache != nil {
		_ = e.cache.Close(context.Background()) // it only unmaps memory
	}
	e.pool, e.cache = nil, nil
	return err
}

// guard calls use, and interrupts it when ctx ends. After a failure the instance is killed, since it may be in no
// state to close.
func (s *Session) guard(ctx context.Context, use func() error) error {
	dead := make(chan struct{})
	kill := func() {
		_ = s.instance.Kill() // an instance that fails to close is dropped all the same
		close(dead)
	}
	stop := context.AfterFunc(ctx, kill)
	err := text.Recovered(use)
	if stop() {
		if err == nil {
			return nil
		}
		kill()
	}
	<-dead
	s.killed = true
	return err
}

// Release ends the turn.
func (s *Session) Release() {
	if !s.killed {
		_ = s.instance.Close() // the text is already out, and the instance is not used again
	}
	<-s.engine.turn
}
