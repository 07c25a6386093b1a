"""Usage: launcher_test.py TRAM. Runs jobs with `tram --ranks`, and takes their ranks away."""

import json
import os
import re
import signal
import unittest
from pathlib import Path

from remote import COUNTER, ENDLESS, Gate, LikeALoneRun
from remote import children, finish, is_gone, ranks_of, read_proc, read_until, run, start, wait_for
from remote import suspend, without_slow_starts, write

# It starts two ranks that MPI knows nothing of.
FOREIGN_MPIRUN = """#!/bin/sh
while [ "$1" != -n ]; do shift; done
shift 2
for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 "$@" & done
wait
"""


class Launcher(LikeALoneRun, unittest.TestCase):
    where = ["--ranks", "3"]

    def count_ranks(self, *words, text=None, **variables):
        words += ("--stats", "--timeline", "trace.json", ENDLESS)
        status, _, errors = run(*words, text=text, env=os.environ | variables)
        self.assertEqual(status, 0, errors)
        rows = len(re.findall(r"(?m)^ +\d+ ", errors))
        events = json.loads(Path("trace.json").read_text())["traceEvents"]
        self.assertEqual(len({event["pid"] for event in events}), rows)
        return rows

    def test_the_number_of_ranks(self):
        self.assertEqual(self.count_ranks("--ranks", "auto", SLURM_JOB_CPUS_PER_NODE="1(x2),1"), 3)
        self.assertEqual(self.count_ranks("--ranks", "auto", SLURM_NTASKS="1"), 1)
        self.assertEqual(self.count_ranks("--hostfile", write("hosts", "# here\nlocalhost slots=3 # and no more\n")), 3)

    def test_a_host_file_from_a_pipe_with_a_line_for_each_slot(self):
        self.assertEqual(self.count_ranks("--hostfile", "/dev/stdin", text="\ufeff" + "localhost\r\n" * 3), 3)

    def test_an_error_that_every_rank_meets_is_shown_once_and_not_tried_again(self):
        os.mkdir("foreign")
        os.chmod(write("foreign/mpirun", FOREIGN_MPIRUN), 0o755)
        variables = os.environ | {"PATH": os.path.abspath("foreign") + ":" + os.environ["PATH"]}
        for words in [["--survive", ENDLESS], ["pool", "--socket", "pool.socket"]]:
            status, _, errors = run(*words, "--ranks", "2", env=variables)
            self.assertEqual(status, 2)
            self.assertRegex(errors, r"another MPI.*\ntram: error: the ranks did not start\n$")
            self.assertEqual(errors.count("another MPI"), 1)

    def test_a_wrong_launch(self):
        Path("wide").write_text("localhost\n", encoding="utf-16")
        for words, variables, message in [
            (["--ranks", "0"], {}, "'auto' or a positive"),
            (["--hostfile", "absent"], {}, "cannot read the host file"),
            (["--hostfile", write("hosts", "# none\n")], {}, "no host"),
            (["--hostfile", write("words", "\nlocalhost slots=two\n")], {}, "words:2: the slots must be"),
            (["--hostfile", write("twice", "localhost\nlocalhost cpu=2\n")], {}, "twice:2: only the first line"),
            (["--hostfile", "wide"], {}, "wide:1: this line has a character that is not plain ASCII"),
            (["--ranks", "2", "-i"], {}, "the prompt cannot"),
            (["--ranks", "2"], {"PMI_RANK": "0", "PMI_SIZE": "1"}, "leave out mpirun"),
            (["--ranks", "2"], {"PATH": "/absent"}, "cannot run mpirun"),
        ]:
            status, output, errors = run(*words, ENDLESS, env=os.environ | variables)
            self.assertEqual((status, output), (2, ""))
            self.assertIn(message, errors)

    def start_spinning(self, *words):
        process = start(*self.where, *words, "--interpret", ENDLESS, write("spin.cafe", "red spin(end) ."))
        read_until(process.stdout.fileno(), "spin(end)")
        return process, [*children(process.pid), *ranks_of(process).values()]

    def test_a_killed_rank_fails_the_job(self):
        process, world = self.start_spinning()
        os.kill(ranks_of(process)[2], signal.SIGKILL)
        status, _, errors = finish(process)
        self.assertEqual(status, 1)
        self.assertIn("a rank was lost", errors)
        self.assertTrue(all(map(is_gone, world)))

    def test_the_ranks_stop_and_die_with_the_launcher(self):
        process, world = self.start_spinning()
        suspend(process)
        process.send_signal(signal.SIGCONT)
        wait_for(lambda: all(b"(stopped)" not in read_proc(f"{rank}/status") for rank in world))
        process.kill()
        finish(process)
        wait_for(lambda: all(map(is_gone, world)))

    def test_new_ranks_go_on_within_a_passage(self):
        job = COUNTER + """red fib(10) .
red < 0 > =(*,*)=>! S:State .
red fib(11) .
open COUNTER .
  op k : -> Nat .
  eq k = M:Nat .
  red fib(12) .
  in gate.cafe
  red fib(14) .
close
show path 4
"""
        for words, loss in [([], signal.SIGKILL), (["--json", "--expect", "55"], signal.SIGSTOP)]:
            Path("gate.cafe").unlink(missing_ok=True)
            write("gate.cafe", "red fib(13) .")
            lone = run(*words, text=job)
            gate = Gate("gate.cafe")
            with open(write("job.cafe", job)) as source:
                process = start("--ranks", "2", "--survive", *words, stdin=source)
            gate.await_job()
            ranks = ranks_of(process)
            os.kill(ranks[0], loss)
            gate.open("red fib(13) .")
            status, output, errors = finish(process)
            errors, warnings = re.subn(r"tram: warning: rank 0 .*\n", "", without_slow_starts(errors))
            self.assertEqual((status, output, errors), lone)
            self.assertEqual(warnings, 1)
            self.assertTrue(all(map(is_gone, ranks.values())))

    def test_a_command_that_keeps_killing_rank_0_is_an_error(self):
        process, _ = self.start_spinning("--survive")
        killed = set()
        while process.poll() is None:
            front = wait_for(lambda: process.poll() is not None or {ranks_of(process).get(0)} - killed - {None})
            if process.returncode is None:
                killed |= front
                os.kill(front.pop(), signal.SIGKILL)
        status, output, errors = finish(process)
        self.assertNotEqual(status, 0)
        self.assertEqual((output.count("(42)"), errors.count("warning"), errors.count("tram: error")), (0, 3, 1))


unittest.main()
