"""Usage: pool_test.py TRAM. Runs jobs in a pool, beside others that fail, and takes its ranks away."""

import json
import os
import re
import signal
import socket
import stat
import struct
import unittest
from pathlib import Path

from remote import COUNTER, ENDLESS, GRID, Gate, LikeALoneRun
from remote import children, finish, is_gone, read_until, run, start, wait_for, write

JOB, FILE = 1, 4
SPIN = ["--interpret", write("loop.cafe", "mod! L { [S] op a : -> S eq a = a . }\nred in L : a .")]
FORKS = ["--interpret", write("forks.cafe", COUNTER + "red fib(99) .")]


class Pool:
    def __init__(self, path, ranks, patience=60):
        self.path = path
        self.where = ["--pool", path]
        self.process = start("pool", "--ranks", str(ranks), "--socket", path, "--patience", str(patience))
        read_until(self.process.stderr.fileno(), "ready")

    def status(self):
        return json.loads(run("pool", "status", "--socket", self.path, "--json")[1])

    def await_members(self, *counts):
        """Waits until the groups have so many members, and returns them."""
        def look():
            groups = self.status()["groups"]
            return sorted(len(group["members"]) for group in groups) == list(counts) and (groups or True)

        return wait_for(look)

    def signal(self, rank, number):
        os.kill(self.status()["ranks"][rank]["pid"], number)

    def stop(self):
        world = [*children(self.process.pid), *(rank["pid"] for rank in self.status()["ranks"])]
        assert run("pool", "stop", "--socket", self.path)[0] == 0
        assert not os.path.exists(self.path) and all(map(is_gone, world))
        status, _, errors = finish(self.process)
        assert status == 0, errors
        return errors


class OnePool(LikeALoneRun, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.pool = Pool("one.socket", 3)
        cls.where = cls.pool.where
        cls.addClassCleanup(cls.pool.process.kill)

    @classmethod
    def tearDownClass(cls):
        assert "died" not in cls.pool.stop()

    def tearDown(self):
        self.pool.await_members()

    def test_a_job_gives_up_a_rank_and_regains_it(self):
        first = start(*self.where, *FORKS)
        self.pool.await_members(2)
        second = start(*self.where, *SPIN)
        self.pool.await_members(1, 1)
        third = start(*self.where, ENDLESS)
        self.assertEqual(wait_for(lambda: self.pool.status()["queue"])[0]["arguments"], [*self.where, ENDLESS])
        tables = run("pool", "status", "--socket", self.pool.path)[1]
        self.assertRegex(tables, r"2 running, 1 queued[^$]* queued +--pool")

        second.kill()
        finish(second)
        self.assertEqual(finish(third), run(ENDLESS))
        self.assertGreaterEqual(self.pool.await_members(2)[0]["view"], 3)
        first.terminate()
        self.assertRegex(finish(first)[2], r"^forks.cafe:11:1: error: .*cancelled")

    def test_passages_are_dealt_to_a_rank_that_joins(self):
        passages = [f"open COUNTER .\nred fib(22) + {i} .\nclose\n" for i in range(300)]
        job = write("proof.cafe", COUNTER + "".join(passages))
        status, output, errors = run(*self.where, "--interpret", "--no-auto-fork", "--stats", job)
        self.assertEqual((status, output), run("--interpret", job)[:2])
        spans = [int(count) for count in re.findall(r"(?m)^ +\d+ +\d+ +(\d+)", errors)]
        self.assertEqual((sum(spans), sum(map(bool, spans))), (300, 2))

    def test_a_client_that_does_not_read_holds_up_only_its_own_job(self):
        slow = start(*self.where, ENDLESS, write("wide.cafe", "red wide(20) ."))
        read_until(slow.stdout.fileno(), "pair(pair(")
        self.assert_like_lone(0, ENDLESS)
        self.assertEqual(len(self.pool.status()["groups"]), 1)
        self.assertEqual(finish(slow)[0], 0)

    def test_a_limit_on_memory(self):
        self.assert_like_lone(5, "--interpret", "--max-memory", "64M", ENDLESS, write("grow.cafe", "red grow(end) ."))

    def test_a_checkpoint_is_saved_in_the_clients_folder(self):
        os.mkdir("client")
        write("client/grid.cafe", GRID)
        words = ["--pool", f"../{self.pool.path}", "--interpret", "--checkpoint", "saved", "grid.cafe"]
        search = start(*words, cwd="client")
        wait_for(lambda: list(Path("client").glob("saved/*.checkpoint")))
        search.kill()
        finish(search)

    def test_what_is_no_request_is_refused(self):
        def frame(kind, body=b"", length=None):
            return struct.pack("=IIQ", kind, 0, len(body) if length is None else length) + body

        release = run("--version")[1].split()[1].encode()
        for sent, reason in [
            (b"GET / HTTP/1.1\r\n\r\n", b"no request"),
            (frame(JOB, length=1 << 40), b"too long"),
            (frame(FILE, b"a\0"), b"no request"),
            (frame(JOB, release), b"incomplete"),
            (frame(JOB, b"0.0\x000\x000\x000\0/\0tram\0a\0"), b"another release"),
            (frame(JOB, release + b"\x000\x004294967295\x000\0/\0tram\0a\0"), b"wrong number"),
            (frame(JOB, release + b"\x000\x000\x000\0/\0tram\0--oops\0a\0"), b"wrong command line"),
        ]:
            with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as answer:
                client.connect(self.pool.path)
                client.sendall(sent)
                self.assertIn(reason, answer.read())

    def test_the_socket_is_its_owners(self):
        self.assertEqual(stat.S_IMODE(os.stat(self.pool.path).st_mode), 0o600)
        if os.geteuid() != 0:
            return
        os.chmod(".", 0o711)
        os.chmod(self.pool.path, 0o666)
        with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as answer:
            os.seteuid(65534)
            try:
                client.connect(self.pool.path)
            finally:
                os.seteuid(0)
                os.chmod(self.pool.path, 0o600)
            self.assertIn(b"another user", answer.read())

    def test_a_wrong_command_line(self):
        for words, message in [
            (["pool", "--socket", self.pool.path], "listening there"),
            (["pool", "--socket", write("notes", "mine")], "no socket"),
            (["pool", "--socket", "s" * 200], "too long"),
            (["pool", "--socket", "a", "--ranks", "1"], "at least 2"),
            (["pool", "status"], "give the pool's socket"),
            (["pool", "stop", "--socket", "absent"], "cannot use a pool"),
            (["--pool", "absent", ENDLESS], "cannot use a pool"),
            ([*self.where, "--ranks", "2", ENDLESS], "ranks of its own"),
        ]:
            status, _, errors = run(*words)
            self.assertEqual(status, 2)
            self.assertIn(message, errors)
        self.assertEqual(Path("notes").read_text(), "mine")


class Losses(unittest.TestCase):
    def open_pool(self, ranks, **options):
        pool = Pool("other.socket", ranks, **options)
        self.addCleanup(pool.process.kill)
        return pool

    def start_gated(self, pool):
        """A job that waits in the middle of a passage, and what it should print."""
        commands = "red fib(9) .\nopen COUNTER .\nred fib(10) .\nin gate.cafe\nclose\nred fib(12) ."
        job = write("gated.cafe", COUNTER + commands)
        Path("gate.cafe").unlink(missing_ok=True)
        write("gate.cafe", "red fib(11) .")
        lone = run(job)
        gate = Gate("gate.cafe")
        process = start(*pool.where, job)
        gate.await_job()
        return process, gate, lone

    def assert_warned(self, process, lone, warning):
        status, output, errors = finish(process)
        self.assertEqual((status, output), lone[:2])
        self.assertRegex(errors, f"^tram: warning: {warning}.*\n$")

    def test_a_helper_a_front_and_the_coordinator(self):
        pool = self.open_pool(5, patience=2)
        spin = start(*pool.where, *SPIN)
        wait_for(lambda: any(group["view"] > 1 and len(group["members"]) == 1 for group in pool.status()["groups"]))
        forks = start(*pool.where, *FORKS)
        before = {len(group["members"]): group for group in pool.await_members(1, 3)}
        pool.signal(before[3]["members"][1], signal.SIGSTOP)
        wait_for(lambda: pool.status()["view"] == 1)
        after = {len(group["members"]): group for group in pool.await_members(1, 2)}
        self.assertEqual(after[1]["view"], before[1]["view"])
        for process, warnings in [(forks, 1), (spin, 0)]:
            process.terminate()
            self.assertEqual(finish(process)[2].count("warning"), warnings)

        gated, gate, lone = self.start_gated(pool)
        pool.signal(pool.status()["groups"][-1]["members"][0], signal.SIGKILL)
        gate.open("red fib(11) .")
        self.assert_warned(gated, lone, r"rank \d, the first of this job")

        gated, gate, lone = self.start_gated(pool)
        pool.signal(0, signal.SIGKILL)
        gate.open("red fib(11) .")
        self.assert_warned(gated, lone, "the pool lost its ranks")
        self.assertEqual(len(re.findall(r"warning: .*(has died|were lost)", pool.stop())), 3)

    def test_stop_lets_a_job_finish(self):
        with socket.socket(socket.AF_UNIX) as stale:
            stale.bind("other.socket")
        pool = self.open_pool(2)
        gated, gate, lone = self.start_gated(pool)
        self.assertEqual(run("pool", "stop", "--socket", pool.path)[0], 0)
        refusal = "tram: error: the pool is stopping, and takes no more jobs\n"
        self.assertEqual(run(*pool.where, ENDLESS), (2, "", refusal))
        gate.open("red fib(11) .")
        self.assertEqual(finish(gated), lone)
        self.assertEqual(finish(pool.process)[0], 0)

    def test_a_signal_ends_the_pool_and_its_jobs(self):
        pool = self.open_pool(3)
        forks = start(*pool.where, *FORKS)
        pool.await_members(2)
        ranks = [rank["pid"] for rank in pool.status()["ranks"]]
        pool.process.terminate()
        self.assertEqual(finish(pool.process)[0], -signal.SIGTERM)
        self.assertEqual(finish(forks)[0], 1)
        self.assertTrue(all(map(is_gone, ranks)) and not os.path.exists(pool.path))


unittest.main()
