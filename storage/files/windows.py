"""What Windows knows of a file and `os.stat` doesn't tell."""

import ctypes
import sys
from functools import cache
from typing import Any

_READ_ATTRIBUTES = 0x80
_SHARE_EVERYTHING = 0x7
_OPEN_EXISTING = 3
_NO_HANDLE = ctypes.c_void_p(-1).value
_FILE_BASIC_INFO = 0
_TICKS_BEFORE_1970 = 116_444_736_000_000_000
_NANOSECONDS_A_TICK = 100


class _BasicInfo(ctypes.Structure):
    _fields_ = (
        ("created", ctypes.c_int64),
        ("accessed", ctypes.c_int64),
        ("written", ctypes.c_int64),
        ("changed", ctypes.c_int64),
        ("attributes", ctypes.c_uint32),
    )


def change_time(path: str) -> int | None:
    """Return when the file last changed, as `st_ctime_ns` does elsewhere, or None if the disk doesn't keep that."""
    kernel = _kernel()
    info = _BasicInfo()
    handle = kernel.CreateFileW(path, _READ_ATTRIBUTES, _SHARE_EVERYTHING, None, _OPEN_EXISTING, 0, None)
    if handle == _NO_HANDLE:
        return None
    try:
        kernel.GetFileInformationByHandleEx(handle, _FILE_BASIC_INFO, ctypes.byref(info), ctypes.sizeof(info))
    finally:
        kernel.CloseHandle(handle)
    return int(info.changed - _TICKS_BEFORE_1970) * _NANOSECONDS_A_TICK if info.changed else None


@cache
def _kernel() -> Any:
    if sys.platform != "win32":
        raise NotImplementedError
    else:
        kernel = ctypes.WinDLL("kernel32")
        pointer, number = ctypes.c_void_p, ctypes.c_uint32
        kernel.CreateFileW.argtypes = (ctypes.c_wchar_p, number, number, pointer, number, number, pointer)
        kernel.CreateFileW.restype = pointer
        kernel.GetFileInformationByHandleEx.argtypes = (pointer, ctypes.c_int, pointer, number)
        kernel.CloseHandle.argtypes = (pointer,)
        return kernel
