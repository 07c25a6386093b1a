"""Usage: reports_test.py TRAM. Runs processes through each door of the command, and reads what it shows of them."""

import json
import os
import re
import signal
import unittest
from pathlib import Path

from remote import finish, ranks_of, read_proc, run, start, wait_for, write

MODULE = """mod! WORKS {
  pr(LINDA + INT)
  ops job done total : Int -> Tuple {constr}
  op cell : Int Int -> Tuple {constr}
  op permit : -> Tuple {constr}
  op effort : Int -> Int
  ops worker fill look flood swarm scraps : Int -> Process
  ops deal gather : Int Int -> Process
  vars N X Sum : Int
  var S : Space
  eq effort(N) = if N == 0 then 1 else effort(N - 1) fi .
  eq worker(N) = in(job(X)) ; out(done(X * effort(N))) ; worker(N) .
  eq deal(N, X) = if N == 0 then gather(100, 0) else eval(worker(X)) ; out(job(N)) ; deal(N - 1, X) fi .
  eq gather(N, Sum) = if N == 0 then total(Sum) else in(done(X)) ; gather(N - 1, Sum + X) fi .
  eq fill(N) = if N == 0 then look(1000) else out(cell(N, N * N)) ; out(permit) ; fill(N - 1) fi .
  eq look(N) = if N == 0 then stop else in(permit) ; rd(cell(N, X)) ; look(N - 1) fi .
  eq flood(N) = out(cell(N, N)) ; flood(N + 1) .
  eq swarm(N) = eval(swarm(N)) ; swarm(N) .
  eq scraps(N) = if N == 0 then stop else new(S) ; out(S, job(N)) ; scraps(N - 1) fi .
}
select WORKS .
"""
TOTAL = "(total(5050)):Tuple"


def job(term):
    return write("job.cafe", f"{MODULE}exec {term} .\n")


def partitions(term):
    """By name: the structure, and then the size, actions, lookups and tuples touched."""
    status, _, errors = run("--stats", job(term))
    assert status == 0, errors
    rows = [line.split() for line in errors.splitlines() if line.endswith("job.cafe:22")]
    return {row[0]: (row[1], *map(int, row[2:6])) for row in rows}


def spells(*options, effort):
    status, output, errors = run(*options, "--interpret", "--timeline", "times.json", job(f"deal(100, {effort})"))
    assert status == 0 and TOTAL in output, errors
    events = json.loads(Path("times.json").read_text())["traceEvents"]
    return [event for event in events if event.get("cat") == "process"]


def processor_seconds(process):
    fields = read_proc(f"{process}/stat").rpartition(b")")[2].split()
    return int(fields[11]) / os.sysconf("SC_CLK_TCK") if fields else 0


def effort_that_takes(seconds):
    """The effort with which `deal` needs about that much processor time, however fast the machine and the build are."""
    sample, before = 300000, os.times().children_user
    run("--interpret", job(f"deal(100, {sample})"))
    return int(sample * seconds / (os.times().children_user - before))


class Reports(unittest.TestCase):
    def test_statistics_show_each_partition(self):
        wanted = {"cell": ("table(1)", 1000, 2000, 1000, 1000), "permit": ("counter", 1000, 2000, 1000, 1000)}
        self.assertEqual(partitions("fill(1000)"), wanted)
        self.assertEqual(partitions("deal(100, 1)")["done"][::2], ("queue", 200, 100))

    def test_spaces_that_nothing_reaches_are_freed(self):
        self.assertLess(partitions("scraps(200000)")["job"][1], 50000)

    def test_a_timeline_has_the_work_and_the_waits_of_each_process(self):
        events = spells(effort=1)
        self.assertEqual({event["args"]["process"] for event in events if event["name"] == "work"}, set(range(101)))
        self.assertIn(("in(done(X))", "job.cafe:14"), {(event["name"], event["args"].get("at")) for event in events})

    def test_idle_ranks_take_processes(self):
        self.assertEqual({event["pid"] for event in spells("--ranks", "2", effort=100000)}, {0, 1})

    def test_the_memory_limit_names_what_filled_it(self):
        for ranks in ["1", "2"]:
            status, _, errors = run("--ranks", ranks, "--max-memory", "32M", job("out(permit) ; eval(flood(0)) ; stop"))
            self.assertEqual(status, 5)
            self.assertRegex(errors, r"error: out of memory.*the largest partition, 'cell', held \d+ tuples")
        self.assertRegex(run("--max-memory", "32M", job("swarm(0)"))[2], r"out of memory.*\d+ processes were ready")

    def test_a_limit_on_rewrites_ends_a_run(self):
        self.assertEqual(run("--max-rewrites", "100000", job("flood(0)"))[0], 3)

    def test_a_profile_names_the_users_equations(self):
        status, output, errors = run("--profile", job("deal(100, 1000)"))
        self.assertEqual((status, TOTAL in output), (0, True))
        self.assertIn("effort(N)", errors)

    def test_the_server_runs_processes_and_goes_on_after_a_deadlock(self):
        calls = [("load", {"text": MODULE})]
        calls += [("execute", {"module": "WORKS", "term": term}) for term in ["in(permit) ; stop", "deal(100, 1000)"]]
        lines = [json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": given}) for method, given in calls]
        _, stalled, ended = map(json.loads, run("serve", text="\n".join(lines))[1].splitlines())
        self.assertIn("deadlock", stalled["error"]["message"])
        self.assertEqual(ended["result"]["term"], "total(5050)")

    def test_a_run_that_loses_a_rank_starts_again(self):
        effort = effort_that_takes(seconds=4)
        process = start("--ranks", "3", "--survive", "--patience", "2", "--interpret", job(f"deal(100, {effort})"))
        victim = wait_for(lambda: ranks_of(process).get(2))
        # An idle rank sleeps, so one that has worked for this long holds processes. Most of its share is still to do.
        wait_for(lambda: processor_seconds(victim) > 0.4)
        os.kill(victim, signal.SIGKILL)
        status, output, errors = finish(process)
        self.assertEqual((status, re.findall(r"\(total.*", output)), (0, [TOTAL]))
        self.assertIn("rank 2 is lost", errors)


unittest.main()
