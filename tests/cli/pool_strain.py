"""Usage: pool_strain.py TRAM JOBS [SEED]

Eight clients run so many mixed jobs in a pool, some wrong, endless or interrupted, while two ranks are killed. Each
job must end as a lone run does. The pool's resident memory is shown after each fifth of the jobs, and is not judged.
"""

import json
import os
import random
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from remote import COUNTER, ENDLESS, expect_no_process, finish, read_proc, read_until, run, start, wait_for, write

JOBS, SEED = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1
WHERE = ["--pool", "pool.socket"]
PASSAGES = "".join(f"open COUNTER .\nop k : -> Nat .\neq k = {i} .\nred fib(15) + k .\nclose\n" for i in range(200))
FINITE = [
    [write("line.cafe", "red in NAT : 6 * 7 .")],
    [write("forks.cafe", COUNTER + "red fib(27) .\nred fib(26) .")],
    [write("proof.cafe", COUNTER + PASSAGES)],
    ["--json", "--expect", "610", "proof.cafe"],
    ["--separately", "line.cafe", "proof.cafe", "forks.cafe"],
    [write("search.cafe", COUNTER + "red < 0 > =(*,*)=>* S:State .\nred fib(24) .\nshow path 3\n")],
    [write("wrong.cafe", COUNTER + PASSAGES + "red oops .\nred 1 .")],
    ["absent.cafe"],
    ["--max-rewrites", "1000000", ENDLESS, write("spin.cafe", "red spin(end) .")],
    ["--timeout", "0.3", write("loop.cafe", "mod! L { [S] op a : -> S eq a = a . }\nred in L : a .")],
    ["--max-memory", "64M", ENDLESS, write("grow.cafe", "red grow(end) .")],
]
UNENDING = [
    ["loop.cafe"],
    [write("fib.cafe", COUNTER + "red fib(99) .")],
    [ENDLESS, write("wide.cafe", "red wide(60) .")],
]


@cache
def lone(*words):
    return run(*words)


def run_job(number):
    draw = random.Random(f"{SEED} {number}")
    if draw.random() < 0.15:
        process = start(*WHERE, *draw.choice(UNENDING))
        read_until(process.stdout.fileno(), "reduce in")
        ending = draw.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
        process.send_signal(ending)
        assert finish(process)[0] == -ending
        return
    words = draw.choice(FINITE)
    status, output, errors = run(*WHERE, *words)
    errors = re.sub(r"tram: warning: rank \d.* lost.*\n", "", errors)
    assert (status, output, errors) == lone(*words), f"job {number}, {words}: status {status}, and\n{errors}"


def living_ranks():
    ranks = json.loads(run("pool", "status", "--socket", WHERE[1], "--json")[1])["ranks"]
    return [rank for rank in ranks if rank["state"] != "lost"]


def megabytes(rank):
    resident = re.search(rb"VmRSS:\s*(\d+)", read_proc(f"{rank['pid']}/status"))
    return int(resident[1]) >> 10 if resident else 0


pool = start("pool", "--ranks", "6", "--socket", WHERE[1], "--patience", "2")
read_until(pool.stderr.fileno(), "ready")
victims = random.Random(SEED).sample(living_ranks()[1:], 2)
with ThreadPoolExecutor(8) as clients:
    for fifth in range(5):
        jobs = [clients.submit(run_job, number) for number in range(fifth * JOBS // 5, (fifth + 1) * JOBS // 5)]
        jobs[0].result()
        if fifth == 1:
            for victim in victims:
                os.kill(victim["pid"], signal.SIGKILL)
        for job in jobs:
            job.result()
        memory = {rank["rank"]: megabytes(rank) for rank in living_ranks()}
        print(f"{(fifth + 1) * JOBS // 5} jobs; MB by rank: {memory}", flush=True)

wait_for(lambda: len(living_ranks()) == 4)
assert run("pool", "stop", "--socket", WHERE[1])[0] == 0
status, _, errors = finish(pool)
assert (status, errors.count("\n")) == (0, 2), errors
expect_no_process()
