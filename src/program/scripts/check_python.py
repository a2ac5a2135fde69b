"""Checks the syntax of one program after another. program/compile_server.rs is the other side."""

import sys
import warnings

warnings.simplefilter("error")
reply = "1"
while True:
    print(reply, end="", flush=True)
    request = sys.stdin.buffer.readline()
    if not request:
        break
    try:
        for path in request[:-1].split(b"\0"):
            with open(path, "rb") as source:
                compile(source.read(), path, "exec")
        reply = "1"
    except (SyntaxError, ValueError, Warning):
        reply = "0"
