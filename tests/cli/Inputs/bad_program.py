"""Speaks the batch protocol as the identity function, until an input is 1.0625. Then it does as its argument says.

With "idles", it offers shared memory and stores nothing there.
"""

import struct
import sys
import time

requests, replies = sys.stdin.buffer, sys.stdout.buffer
while head := requests.read(16):
    kind, count, _, size = struct.unpack("<4I", head)
    body = requests.read(size)
    if kind == 2 and 1.0625 in struct.unpack(f"<{count}f", body):
        if sys.argv[1] == "dies":
            sys.exit(7)
        if sys.argv[1] == "stalls":
            time.sleep(100)
        if sys.argv[1] == "prints":
            replies.write(b"a stray line\n")
        if sys.argv[1] == "shortens":
            body = body[4:]
        while sys.argv[1] == "waits":
            replies.write(struct.pack("<4I", 18, 0, 0, 0))
            replies.flush()
            time.sleep(0.01)
        if sys.argv[1] == "trickles":
            for byte in struct.pack("<4I", kind, count, 0, len(body)) + body:
                replies.write(bytes([byte]))
                replies.flush()
                time.sleep(0.1)
            continue
        if sys.argv[1] == "lacks":
            kind, body = 16, b""
        if sys.argv[1] == "fails":
            kind, body = 17, b"did not like it"
    if kind == 1 and sys.argv[1] == "idles":
        body = b"offers=shared"
    replies.write(struct.pack("<4I", kind, count, 0, len(body)) + body)
    replies.flush()
