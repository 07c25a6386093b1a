"""What the tests of the launcher and of the pool share: a job must look like a lone run, wherever it runs."""

import atexit
import os
import pty
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from glob import glob
from pathlib import Path

TRAM = os.path.abspath(sys.argv.pop(1))
ENDLESS = str(Path(__file__).resolve().parents[1] / "limits" / "endless.cafe")
SCRATCH = tempfile.TemporaryDirectory()
os.chdir(SCRATCH.name)
# Open MPI leaks, and here it is started in a way that passes by the setting which tells a sanitized build of that.
os.environ |= {"XDG_CACHE_HOME": SCRATCH.name + "/cache", "LSAN_OPTIONS": "detect_leaks=0", "TERM": "xterm"}
# Every process that a test starts inherits this, and mpirun's scratch folder is not that of other tests.
MARK = f"TEST_{os.getpid()}"
os.environ |= {MARK: "1", "TMPDIR": SCRATCH.name}
for name in [name for name in os.environ if name.startswith("SLURM_") or name == "NO_COLOR"]:
    del os.environ[name]

COUNTER = """mod! COUNTER {
  pr(NAT)
  [State]
  op <_> : Nat -> State
  op fib : Nat -> Nat
  var N : Nat
  ctrans [up]: < N > => < N + 1 > if N < 4 .
  eq fib(N) = if N < 2 then N else fib(sd(N, 1)) + fib(sd(N, 2)) fi .
}
select COUNTER .
"""
# A search that never ends, and is wide enough to be spread and to save checkpoints.
GRID = """mod! GRID { pr(NAT) [State] op <_,_,_> : Nat Nat Nat -> State  vars A B C : Nat
  trans < A, B, C > => < A + 1, B, C > .
  trans < A, B, C > => < A, B + 1, C > .
  trans < A, B, C > => < A, B, C + 1 > . }
red in GRID : < 0, 0, 0 > =(*,*)=>! S:State .
"""


def write(name, text):
    Path(name).write_text(text)
    return name


def without_times(text):
    text = re.sub(r'"rewrites":\d+,"seconds":[-+.e\d]+', "", text)
    return re.sub(r"\([.\d]+ sec for parse, .*\)", "(times)", text)


STARTED = []


@atexit.register
def kill_those_started():
    for process in STARTED:
        process.kill()


def start(*words, **streams):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    process = subprocess.Popen(
        [TRAM, *words], text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **streams
    )
    STARTED.append(process)
    return process


def finish(process, text=None):
    try:
        output, errors = process.communicate(text, timeout=120)
    finally:
        process.kill()
    return process.returncode, without_times(output or ""), errors


def run(*words, text=None, **streams):
    return finish(start(*words, **streams, **({"stdin": subprocess.PIPE} if text else {})), text)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


def read_until(descriptor, *wanted):
    text = b""
    while not all(part.encode() in text for part in wanted):
        more = select.select([descriptor], [], [], 60)[0] and os.read(descriptor, 65536)
        assert more, f"{wanted!r} is not in {text!r}"
        text += more
    return text.decode()


def read_proc(path):
    try:
        return Path("/proc", path).read_bytes()
    except OSError:
        return b""


def children(process):
    """The process may end meanwhile, which is an error to Path.glob but not to this one."""
    lists = glob(f"{process}/task/*/children", root_dir="/proc")
    return [int(word) for path in lists for word in read_proc(path).split()]


def ranks_of(launcher):
    """The process of each rank that is running."""
    found = {}
    for process in [rank for mpirun in children(launcher.pid) for rank in children(mpirun)]:
        if rank := re.search(rb"\0OMPI_COMM_WORLD_RANK=(\d+)", b"\0" + read_proc(f"{process}/environ")):
            found[int(rank[1])] = process
    return found


def suspend(launcher):
    """Ctrl-Z. Like a shell, it waits for the launcher itself to stop, since that would undo an earlier SIGCONT."""
    launcher.send_signal(signal.SIGTSTP)
    processes = [launcher.pid, *ranks_of(launcher).values()]
    wait_for(lambda: all(b"(stopped)" in read_proc(f"{process}/status") for process in processes))


def is_gone(process):
    return not re.search(rb"State:\s[^Z]", read_proc(f"{process}/status"))


def marked_with(mark):
    """The processes that have inherited that variable."""
    setting = f"\0{mark}=".encode()
    return [path.name for path in Path("/proc").glob("[0-9]*") if setting in b"\0" + read_proc(f"{path.name}/environ")]


def expect_no_process():
    """It waits, since a `cc` may finish its work, and ranks take a moment to follow a launcher that was killed."""
    kill_those_started()
    wait_for(lambda: not marked_with(MARK))


unittest.addModuleCleanup(expect_no_process)


def without_slow_starts(errors):
    """With --survive, a start that a busy machine has held up for too long is made again."""
    return re.sub(r"tram: warning: the ranks did not start.*\n", "", errors)


class Gate:
    """A file that a job reads with `in`, and that holds the job up until it is opened."""

    def __init__(self, name):
        self.name = name
        Path(name).unlink(missing_ok=True)
        os.mkfifo(name)

    def await_job(self):
        def try_to_open():
            try:
                return os.open(self.name, os.O_WRONLY | os.O_NONBLOCK)
            except OSError:
                return None

        self.descriptor = wait_for(try_to_open)

    def open(self, text=""):
        os.write(self.descriptor, text.encode())
        os.close(self.descriptor)


class LikeALoneRun:
    """For a TestCase whose `where` has the options that send a job elsewhere."""

    def assert_like_lone(self, status, *words, **streams):
        lone = run(*words, **streams)
        self.assertEqual(lone[0], status, lone[2])
        self.assertEqual(run(*self.where, *words, **streams), lone)

    def test_a_transcript_with_imports_a_search_and_an_error(self):
        write("counter.cafe", COUNTER)
        job = "in counter\nred fib(22) .\nred < 0 > =(*,*)=>! S:State .\nshow path 4\nred oops .\nred 1 .\n"
        self.assert_like_lone(1, write("a : b.cafe", job), ":")

    def test_reports_on_standard_input(self):
        job = COUNTER + "red fib(5) == 5 .\nred < 0 > =(*,*)=>* < 7 > .\n"
        self.assert_like_lone(7, "--json", "--expect", "true", text=job)

    def test_a_limit(self):
        self.assert_like_lone(3, "--max-rewrites", "100000", ENDLESS, write("spin.cafe", "red spin(end) ."))

    def test_a_full_disk(self):
        with open("/dev/full", "w") as full:
            self.assert_like_lone(6, ENDLESS, write("spin.cafe", "red spin(end) ."), stdout=full)

    def test_a_closed_pipe(self):
        process = start(*self.where, ENDLESS, write("wide.cafe", "red wide(60) ."))
        read_until(process.stdout.fileno(), "pair(pair(")
        process.stdout.close()
        self.assertEqual((process.wait(60), process.stderr.read()), (-signal.SIGPIPE, ""))
        process.stderr.close()

    def test_colour_progress_and_an_interrupt_at_a_terminal(self):
        screen, terminal = pty.openpty()
        spin = write("spin.cafe", "red spin(end) .")
        process = start(*self.where, "--interpret", ENDLESS, spin, stdout=terminal, stderr=terminal)
        os.close(terminal)
        read_until(screen, "\033[2m-- reduce in", "spin(end)", "ranks busy")
        process.send_signal(signal.SIGINT)
        self.assertRegex(read_until(screen, "cancelled"), "spin.cafe:1:1: .*error")
        self.assertEqual(process.wait(60), -signal.SIGINT)
        os.close(screen)
