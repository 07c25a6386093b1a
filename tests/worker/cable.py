"""Makes the network devices `first` and `second`, and carries each frame from one to the other a millisecond late.

The kernel's own netem would do, but many kernels are built without it.
"""

import contextlib
import fcntl
import os
import select
import struct
import time
from collections import deque

TUNSETIFF, IFF_TAP, IFF_NO_PI = 0x400454CA, 0x0002, 0x1000
DELAY_SECONDS = 1e-3


def device(name: bytes) -> int:
    descriptor = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(descriptor, TUNSETIFF, struct.pack("16sH22x", name, IFF_TAP | IFF_NO_PI))
    return descriptor


first, second = device(b"first"), device(b"second")
frames: deque[tuple[float, int, bytes]] = deque()
while True:
    patience = max(0, frames[0][0] - time.monotonic()) if frames else None
    for end in select.select([first, second], [], [], patience)[0]:
        frames.append((time.monotonic() + DELAY_SECONDS, second if end == first else first, os.read(end, 1 << 16)))
    while frames and frames[0][0] <= time.monotonic():
        _, end, frame = frames.popleft()
        with contextlib.suppress(OSError):  # that end is not up yet
            os.write(end, frame)
