"""Usage: measure.py TRAM [FILE]... DOCUMENT

Times `tram lsp FILE...` beside `tram check FILE... DOCUMENT`, and watches the server's memory over 1,000 edits, each of
which makes or mends an error in the document's last reduction. It is no test, and asserts no figure.
"""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from client import Client

tram, *files = sys.argv[1:]
document = Path(files[-1]).resolve()
client = Client([tram, "lsp", *files[:-1]], document.parent, {})
client.open(document.name, document.read_text())
errors = len(client.diagnostics(document.name))
spot = client.texts[document.name].rindex("red ") + len("red ")


def edit(number, waits=True):
    wrong = number % 2 == 0
    client.edit(document.name, spot, spot if wrong else spot + 2, "? " if wrong else "")
    assert not waits or len(client.diagnostics(document.name)) == errors + wrong


def milliseconds(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def resident():
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())[1]) / 1024


pairs = [(milliseconds(lambda: subprocess.run([tram, "check", *files], capture_output=True)),
          milliseconds(lambda: edit(number))) for number in range(20)]
print(f"{document.stat().st_size:,} bytes; medians of 20, in ms")
print("tram check {:.0f}, from an edit to its diagnostics {:.0f}".format(*map(statistics.median, zip(*pairs))))
for method, index in (("hover", spot), ("completion", spot), ("codeLens", None)):
    times = [milliseconds(lambda: client.about(method, document.name, index)) for _ in range(20)]
    print(f"{method} {statistics.median(times):.0f}")

sizes = []
for number in range(1000):
    edit(number, waits=number % 10 == 9)
    if number % 200 == 199:
        sizes.append(f"{resident():.1f}")
print("the server's resident MB after each 200 edits:", ", ".join(sizes))
client.close()
