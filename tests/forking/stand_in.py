"""Stands in for the command: `stand_in.py SOCKET MOMENT COMMAND WORDS...`. It ends when and as the real one does."""

import marshal
import os
import resource
import socket
import sys

address, moment, *words = sys.argv[1:]
request = {
    "words": words,
    "moment": moment,
    "environment": dict(os.environ),
    "cwd": os.getcwd(),
    "umask": os.umask(0),
    "memory_limit": resource.getrlimit(resource.RLIMIT_AS),
}

with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(address)
    socket.send_fds(connection, [b"!"], [0, 1, 2])
    connection.sendall(marshal.dumps(request))
    status = int(connection.recv(16))
if status < 0:
    os.kill(os.getpid(), -status)
os._exit(status)
