"""Stands in for the command: `stand_in.py SOCKET MOMENT COMMAND WORDS...`. It ends when and as the real one does.

It uses the C modules behind `socket` and `os`. Importing those two would take longer than most commands do.
"""

import _socket
import marshal
import posix
import resource
import sys

address, moment, *words = sys.argv[1:]
request = {
    "words": words,
    "moment": moment,
    "environment": posix.environ,
    "cwd": posix.getcwd(),
    "umask": posix.umask(0),
    "memory_limit": resource.getrlimit(resource.RLIMIT_AS),
}
streams = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in (0, 1, 2))

connection = _socket.socket(_socket.AF_UNIX)
connection.connect(address)
connection.sendmsg([b"!"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
connection.sendall(marshal.dumps(request))
status = int(connection.recv(16))
if status < 0:
    posix.kill(posix.getpid(), -status)
posix._exit(status)
