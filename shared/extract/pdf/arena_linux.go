package pdf

import "syscall"

// reserve takes the memory from the system, so that Go's collector neither counts it nor keeps it.
func (a *arena) reserve() (err error) {
	a.buf, err = syscall.Mmap(-1, 0, maxPDFiumBytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		_ = syscall.Madvise(a.buf, syscall.MADV_HUGEPAGE) // it only saves time
	}
	return err
}

func (a *arena) release() {
	_ = syscall.Munmap(a.buf[:cap(a.buf)]) // it fails only if nothing was reserved
	a.buf = nil
}
