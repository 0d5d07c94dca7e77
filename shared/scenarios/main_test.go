package scenarios

import (
	"flag"
	"runtime/debug"
	"testing"
)

var figures = flag.Bool("figures", false, "measure and print the figures of docs/performance.md, which takes some minutes")

var long = flag.Bool("long", false, "run the longest scenarios at their full size, as CI does")

// size returns how large a costly scenario is to be.
func size[T any](usual, full T) T {
	if *long {
		return full
	}
	return usual
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // days of virtual time make much garbage and keep little
	m.Run()
}
