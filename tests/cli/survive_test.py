"""Usage: survive_test.py TRAM [TEST]. Kills and stops real ranks of `tram --ranks N --survive`.

SEEDS='FIRST COUNT' in the environment chooses the runs with random losses."""

import os
import random
import re
import select
import shutil
import signal
import time
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

JOB = str(Path(__file__).resolve().with_name("survive.cafe"))

from remote import COUNTER, GRID, Gate, finish, is_gone, marked_with, ranks_of  # noqa: E402
from remote import read_until, run, start, suspend, wait_for, without_slow_starts, write  # noqa: E402

PATIENCE = 1.5
SURVIVE = ["--survive", "--patience", str(PATIENCE)]
OVER_TCP = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
LOSS = re.compile(r"tram: warning: (rank \d+ is lost|rank 0 (was lost|fell silent)|the ranks did not start).*\n")


def send_signal(launcher, rank, number):
    """Returns whether that rank was there."""
    try:
        os.kill(ranks_of(launcher)[rank], number)
    except (KeyError, ProcessLookupError):
        return False
    return True


class Survive(unittest.TestCase):
    def start_at_gate(self, ranks, **variables):
        """Each rank has a passage, and waits in the middle of it. Also returns what a lone run gives."""
        passage = "open COUNTER . red fib(%d) . in gate.cafe\nred fib(%d) . close\n"
        job = "red 1 .\n" + "".join(passage % (rank, 20 + rank) for rank in range(1, ranks))
        # The last result takes many pieces of a stream.
        job = write("job.cafe", COUNTER + job + 'red in STRING : "%s" .\n' % ("wide " * 100000))
        Path("gate.cafe").unlink(missing_ok=True)
        write("gate.cafe", "")
        lone = run(job)
        gate = Gate("gate.cafe")
        process = start("--ranks", str(ranks), *SURVIVE, "--interpret", job, env=os.environ | variables)
        gate.await_job()
        return process, gate, lone

    def assert_no_loss(self, process, lone):
        status, output, errors = finish(process)
        self.assertEqual((status, output, without_slow_starts(errors)), lone)

    def test_a_killed_and_a_stopped_rank_are_each_a_warning(self):
        for variables in [{}, OVER_TCP]:
            process, gate, lone = self.start_at_gate(4, **variables)
            ranks = ranks_of(process)
            os.kill(ranks[1], signal.SIGKILL)
            os.kill(ranks[3], signal.SIGSTOP)
            gate.open()
            status, output, errors = finish(process)
            self.assertEqual((status, output, LOSS.sub("", errors)), lone)
            self.assertEqual(sorted(re.findall(r"rank (\d) is lost", errors)), ["1", "3"])
            self.assertTrue(all(map(is_gone, ranks.values())))

    def test_the_signal_of_a_dead_peers_socket_loses_no_rank(self):
        process, gate, lone = self.start_at_gate(3)
        # Rank 0 is at the gate, and so is known to have set itself up.
        os.kill(ranks_of(process)[0], signal.SIGPIPE)
        gate.open()
        self.assert_no_loss(process, lone)

    def test_a_slow_script_in_front_of_mpirun_is_waited_for(self):
        Path("slow").mkdir()
        os.chmod(write("slow/mpirun", f'#!/bin/sh\nsleep 1.5\nexec {shutil.which("mpirun")} "$@"\n'), 0o755)
        job, variables = write("one.cafe", "red in NAT : 1 ."), {"PATH": "slow:" + os.environ["PATH"]}
        self.assert_no_loss(start("--ranks", "2", *SURVIVE, job, env=os.environ | variables), run(job))

    def test_a_rank_that_wakes_too_late_exits(self):
        process, gate, lone = self.start_at_gate(3)
        sleeper = ranks_of(process)[1]
        os.kill(sleeper, signal.SIGSTOP)
        time.sleep(1.5 * PATIENCE)
        os.kill(sleeper, signal.SIGCONT)
        gate.open()
        status, output, errors = finish(process)
        self.assertEqual((status, output, LOSS.sub("", errors)), lone)
        self.assertTrue(is_gone(sleeper))

    def test_neither_a_wait_for_input_nor_a_suspended_job_loses_a_rank(self):
        process, gate, lone = self.start_at_gate(3)
        time.sleep(1.25 * PATIENCE)
        suspend(process)
        time.sleep(1.25 * PATIENCE)
        process.send_signal(signal.SIGCONT)
        gate.open()
        self.assert_no_loss(process, lone)

    def test_a_search_goes_on_from_its_checkpoint(self):
        for rank, warning in [(1, "rank 1 is lost"), (0, "rank 0 was lost")]:
            folder = Path(f"saved{rank}")
            process = start("--ranks", "2", *SURVIVE, "--interpret", "--checkpoint", folder, write("grid.cafe", GRID))
            # The second file shows that rank 1 has become a member of the search.
            wait_for(lambda: list(folder.glob("*.checkpoint")) and list(folder.glob("*.1")))
            self.assertTrue(send_signal(process, rank, signal.SIGKILL))
            read_until(process.stderr.fileno(), warning, "goes on from its checkpoint")
            process.terminate()
            self.assertEqual(finish(process)[0], -signal.SIGTERM)

    def start_job(self, mark="SURVIVE", awaited=True):
        process = start("--ranks", "6", *SURVIVE, "--interpret", JOB, env=os.environ | {mark: "1"})
        if awaited:
            select.select([process.stdout], [], [], 60)
        return process

    def time_job(self, lone):
        process, began = self.start_job(), time.monotonic()
        self.assert_no_loss(process, lone)
        return time.monotonic() - began

    def run_with_losses(self, seed, seconds):
        """Tries sooner if the job was over before any loss. Returns its outcome, the losses, and what it left."""
        draw, mark, losses = random.Random(seed), f"SURVIVE_{os.getpid()}_{seed}", []
        while not losses:
            # Most losses come after the first output, and some while MPI starts.
            process = self.start_job(mark, awaited=draw.random() < 0.9)
            count = draw.randint(1, 3)
            for index, rank in enumerate(draw.sample(range(6), count)):
                # A later loss may come before the last is noticed, or while its work is done again.
                time.sleep(draw.uniform(0, seconds / count) + draw.choice([0, PATIENCE if index else 0]))
                number = draw.choice([signal.SIGKILL, signal.SIGSTOP])
                if send_signal(process, rank, number):
                    losses.append((rank, number.name))
            outcome = finish(process)
            seconds *= 0.8
        return outcome, losses, marked_with(mark)

    def test_random_losses(self):
        first, count = map(int, os.environ.get("SEEDS", "1 3").split())
        lone = run("--interpret", JOB)
        self.assertEqual(lone[0], 0, lone[2])
        seconds = self.time_job(lone)
        seeds, warnings = range(first, first + count), Counter()
        with ThreadPoolExecutor(4) as threads:
            runs = list(threads.map(lambda seed: self.run_with_losses(seed, seconds), seeds))
        for seed, ((status, output, errors), losses, left) in zip(seeds, runs):
            with self.subTest(seed=seed, losses=losses, errors=errors):
                self.assertEqual((status, output, LOSS.sub("", errors), left), (*lone, []))
            warnings.update(re.sub(r"[1-9]", "N", loss[1]) for loss in LOSS.finditer(errors))
            lost = set(map(int, re.findall(r"rank (\d+) is lost", errors)))
            warnings["a living rank is lost"] += len(lost - {rank for rank, _ in losses})
        print(f"{count} runs, {sum(len(losses) for _, losses, _ in runs)} signals; warnings: {dict(warnings)}")


unittest.main()
