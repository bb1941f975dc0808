"""What Linux knows of a file and `os.stat` doesn't tell. On any other system each answer is False."""

import os
import sys
from pathlib import Path

# From linux/magic.h. A network or FUSE drive can change without this kernel's knowing.
_LOCAL_FILE_SYSTEMS = {
    0xEF53,  # ext4
    0x58465342,  # XFS
    0x9123683E,  # Btrfs
    0xF2F52010,  # F2FS
    0x2FC12FC1,  # ZFS
    0x01021994,  # tmpfs
    0x794C7630,  # overlayfs
}


def is_on_local_disk(path: str | Path) -> bool:
    """Return whether every change to `path` is known to pass through this machine's kernel."""
    if sys.platform != "linux":
        return False
    import ctypes  # Most runs of the hook rewrite no file, and needn't load it.

    statfs = (ctypes.c_ulong * 32)()  # Room for the struct, whose first field is the type.
    if ctypes.CDLL(None).statfs(os.fsencode(path), statfs) != 0:
        return False
    return statfs[0] & 0xFFFFFFFF in _LOCAL_FILE_SYSTEMS


def is_open_for_writing(descriptor: int) -> bool:
    """Return whether any program is known to have this file open for writing.

    Linux refuses a read lease on such a file. A network drive refuses one for other reasons too, so ask only of a
    file on a local disk.
    """
    if sys.platform != "linux":
        return False
    import fcntl
    import signal

    try:
        # A writer that comes during the lease sends us a signal. The usual one is fatal, and this one is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    return False
