package filelock

import "golang.org/x/sys/unix"

const setOFDLock = unix.F_OFD_SETLK
