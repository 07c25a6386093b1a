"""Usage: timeline.py RANKS TIMELINE STATISTICS TRANSCRIPT. Checks that the three accounts of one run agree."""

import json
import re
import sys
from pathlib import Path

ranks = int(sys.argv[1])
timeline, statistics, transcript = (Path(path).read_text() for path in sys.argv[2:])
events = json.loads(timeline)["traceEvents"]
rows = [line.split() for line in statistics.splitlines()[1:]]

assert [int(row[0]) for row in rows] == list(range(ranks))
assert sum(int(row[1]) for row in rows) == sum(map(int, re.findall(r"(\d+) rewrites", transcript)))
assert ranks == 1 or sum(int(row[3]) for row in rows) > 0, "no task left its rank"
for rank, _, spans, tasks, _, _, *seconds in rows:
    own = [event for event in events if event["pid"] == int(rank)]
    assert own[0]["args"]["name"] == f"rank {rank}"
    for name, count in ("span", spans), ("task", tasks):
        assert [event["ph"] for event in own if event["name"] == name] == ["b", "e"] * int(count)

    end = 0
    for state in (event for event in own if event["ph"] == "X"):
        assert state["name"] in ("busy", "waiting", "idle") and state["ts"] == end, "states follow one another"
        end += state["dur"]
    assert abs(end / 1e6 - sum(map(float, seconds))) < 2e-4, "they cover the run, but for rounding"
