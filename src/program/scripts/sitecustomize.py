"""Starts Python once, and forks it for each test. sandbox/fork_server.rs is the other side.

Python imports this module at the end of its start-up. Only the forks return from here. Python then
runs the script itself, so tracebacks, recursion and the exit are as they always are.
"""

import os
import sys

# They are slow to import, and importing them has no effect that a fork would show.
SLOW_MODULES = {
    "array", "bisect", "collections", "copy", "dataclasses", "datetime", "decimal", "enum",
    "fractions", "functools", "heapq", "io", "itertools", "json", "math", "operator", "os",
    "random", "re", "statistics", "string", "sys", "time", "typing",
}
CHANNEL = 3


def import_ahead(script: str) -> None:
    """Imports what the script's first lines import, unless one of its files hides a module."""
    own = {name.split(".")[0] for name in os.listdir(os.path.dirname(script))}
    if own & getattr(sys, "stdlib_module_names", own):
        return
    with open(script, "rb") as source:
        for line in source:
            words = line.split(b"#")[0].replace(b",", b" ").decode("ascii", "replace").split()
            if not words:
                continue
            names = {"import": words[1:], "from": words[1:2]}.get(words[0])
            if not names or not SLOW_MODULES.issuperset(names):
                return
            for name in names:
                __import__(name)


def serve() -> None:
    """Returns only in a fork, which has its own standard streams."""
    was_imported = "_socket" in sys.modules
    import _socket

    if not was_imported:
        del sys.modules["_socket"]
    import_ahead(sys.argv[0])

    channel = _socket.socket(fileno=CHANNEL)
    channel.send(b"0")
    while True:
        _, ((_, _, packed),), _, _ = channel.recvmsg(16, _socket.CMSG_SPACE(12))
        streams = memoryview(packed).cast("i").tolist()
        reading, writing = os.pipe()
        middle = os.fork()
        if middle == 0:
            break
        # The program waits for this pipe to close, so it starts only when it is an orphan.
        os.waitpid(middle, 0)
        for descriptor in [*streams, reading, writing]:
            os.close(descriptor)

    # The helper adopts an orphan, and then watches it like a program that it has started.
    program = os.fork()
    if program != 0:
        channel.send(b"%d" % program)
        os._exit(0)
    channel.close()
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.close(writing)
    os.read(reading, 1)
    os.close(reading)


is_fork = False
try:
    sys.path.remove(os.environ.pop("PYTHONPATH"))
    # The machine may have a module of this name too.
    del sys.modules["sitecustomize"]
    try:
        __import__("sitecustomize")
        has_own = True
    except ModuleNotFoundError:
        has_own = False
    serve()
    is_fork = True
finally:
    # The script must never run in the server.
    if not is_fork:
        os._exit(1)

# Python expects this error if there is no such module.
if not has_own:
    raise ImportError(name="sitecustomize")
