package filelock

// setOFDLock is F_OFD_SETLK of <sys/fcntl.h>, which package unix does not have for macOS.
const setOFDLock = 90
