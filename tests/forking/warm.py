"""Imports the product once, and forks to run each command: `warm.py LISTENING-DESCRIPTOR hook|any`."""

import atexit
import gc
import importlib
import marshal
import os
import pkgutil
import resource
import runpy
import select
import signal
import socket
import sys
import threading
import time
import traceback
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

HOOK_PACKAGES = ["inner_life.server.briefing", "inner_life.server.hooks", "inner_life.storage"]
HOOK_MODULES = ["inner_life.server.cli.hook", "inner_life.server.cli.parser"]
LATE_LIBRARIES = ["anyio._backends._asyncio", "rich.console", "ruamel.yaml", "tomlkit", "tzlocal", "uvicorn"]
move_clock = runpy.run_path(str(Path(__file__).parent.parent / "moved_clock.py"))["move_clock"]


class Child(NamedTuple):
    pid: int
    stand_in: socket.socket  # Readable once the stand-in has been killed.
    lifeline: int  # A pipe that is readable once the child has ended.


def modules_under(package):
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        yield module.name
        if module.ispkg:
            yield from modules_under(module.name)


def warm_up(pool):
    """Import what the commands need. A smaller process forks faster, so the hook's leaves out the MCP SDK."""
    if pool == "hook":
        names = [*(name for package in HOOK_PACKAGES for name in modules_under(package)), *HOOK_MODULES]
    else:
        names = [*modules_under("inner_life.server"), *modules_under("inner_life.storage"), *LATE_LIBRARIES]
    for name in names:
        try:
            importlib.import_module(name)
        except Exception:
            continue  # If a command needs it, that command's test shows the error.
    gc.freeze()  # So that a child doesn't copy every page by collecting.


def serve(listener):
    children = []
    while True:
        watched = [sys.stdin, listener, *(end for child in children for end in (child.stand_in, child.lifeline))]
        ready, _, _ = select.select(watched, [], [])
        for child in list(children):
            if child.lifeline in ready or child.stand_in in ready or sys.stdin in ready:
                children.remove(child)
                finish(child, has_ended=child.lifeline in ready)
        if sys.stdin in ready:
            return
        if listener in ready:
            children.append(start(listener, children))


def start(listener, others):
    stand_in, _ = listener.accept()
    _, streams, _, _ = socket.recv_fds(stand_in, 1, 3)
    with stand_in.makefile("rb") as file:
        request = marshal.load(file)
    lifeline, held_by_child = os.pipe()
    if pid := os.fork():
        for descriptor in (*streams, held_by_child):
            os.close(descriptor)
        return Child(pid, stand_in, lifeline)
    try:
        for connection in (listener, stand_in, *(other.stand_in for other in others)):
            connection.close()
        take_the_place_of(request, streams)
        os._exit(run_command())
    finally:
        traceback.print_exc()
        os._exit(1)


def finish(child, *, has_ended):
    if not has_ended:
        os.kill(child.pid, signal.SIGKILL)
    _, status = os.waitpid(child.pid, 0)
    os.close(child.lifeline)
    with child.stand_in:
        try:
            child.stand_in.sendall(b"%d" % os.waitstatus_to_exitcode(status))
        except ConnectionError:
            return  # The stand-in was killed.


def take_the_place_of(request, streams):
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin = sys.__stdin__ = reopened(sys.stdin, "r")
    sys.stdout = sys.__stdout__ = reopened(sys.stdout, "w")
    sys.stderr = sys.__stderr__ = reopened(sys.stderr, "w", buffering=1)
    os.environ.clear()
    os.environb.update(request["environment"])
    time.tzset()
    os.chdir(request["cwd"])
    os.umask(request["umask"])
    resource.setrlimit(resource.RLIMIT_AS, request["memory_limit"])
    sys.argv = request["words"]
    sys.orig_argv = [sys.executable, *sys.argv]
    if request["moment"]:
        move_clock(datetime.fromisoformat(request["moment"]))


def reopened(stream, mode, **options):
    return open(stream.fileno(), mode, encoding=stream.encoding, errors=stream.errors, closefd=False, **options)


def run_command():
    """Run `main`, and then do what Python does as it exits, short of taking every module apart."""
    from inner_life.server.cli import main

    try:
        status = main()
    except SystemExit as request:
        status = request.code
    if isinstance(status, str):
        print(status, file=sys.stderr)
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    gc.collect()  # This closes the databases.
    for stream in (sys.stdout, sys.stderr):
        if not stream.closed:
            stream.flush()
    return status or 0


if __name__ == "__main__":
    warm_up(sys.argv[2])
    serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
