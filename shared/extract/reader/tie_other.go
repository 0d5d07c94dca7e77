//go:build !linux && !windows

package reader

import "os/exec"

// startTied starts cmd. The system cannot tie it to this process, so it is left to notice that its input has ended.
func startTied(cmd *exec.Cmd) error { return cmd.Start() }
