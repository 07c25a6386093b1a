"""Usage: checkpoint_test.py TRAM. Kills a search once it has saved a checkpoint, and runs it again."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TRAM = str(Path(sys.argv.pop(1)).resolve())
STATES = 7 ** 5
# The condition is there to take time, so that the interpreter is still searching when its first checkpoint is due.
MODEL = """mod! GRID { pr(NAT + STRING) [Cell < Cells] [Grid]
  op cell : String Nat -> Cell  op _&_ : Cells Cells -> Cells {assoc comm}  op grid : Cells -> Grid
  op slow : Nat Cells -> Bool  eq slow(0, D:Cells) = true .  eq slow(X:NzNat, D:Cells) = slow(p X, D) .
  ctrans [up]: grid(cell(S:String, N:Nat) & C:Cells) => grid(cell(S, N + 1) & C) if N < 6 and slow(2000, C) .
}
red in GRID : grid(cell("a", 0) & cell("b", 0) & cell("c", 0) & cell("d", 0) & cell("e", 0))
  =(*,*)=>* grid(cell("a", 0) & cell("b", 0) & cell("c", 5) & cell("d", N:Nat) & C:Cell) suchThat N > 3 .
show path 16000
"""


def answers(output):
    return [line for line in output.splitlines() if "sec for" not in line]


def rewrites(output):
    return int(re.search(r"(\d+) rewrites", output)[1])


class Checkpoints(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.model = cls.scratch / "grid.cafe"
        cls.model.write_text(MODEL)
        cls.whole = subprocess.run([TRAM, cls.model], capture_output=True, text=True, check=True).stdout
        cls.saved = cls.scratch / "saved"
        cls.kill_after_a_save(cls.saved)

    @classmethod
    def kill_after_a_save(cls, folder, *options):
        def manifests():
            return [path.read_bytes() for path in folder.glob("*.checkpoint")]

        before = manifests()
        command = [TRAM, "--interpret", "--checkpoint", folder, *options, cls.model]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while manifests() == before:
                assert process.poll() is None, "the search ended before it saved a checkpoint"
                time.sleep(0.01)
            # The launcher ends its ranks before it exits, so that none goes on writing.
            process.terminate() if options else process.kill()

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "checkpoints"
        shutil.copytree(self.saved, self.folder)

    def run_again(self, *options, model=None):
        command = [TRAM, "--checkpoint", self.folder, *options, model or self.model]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    def assert_resumes(self, *options):
        run = self.run_again(*options)
        self.assertEqual(answers(run.stdout), answers(self.whole))
        saved = int(re.search(r"goes on from its checkpoint, with (\d+) states", run.stderr)[1])
        self.assertNotIn("warning", run.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])
        return saved

    def assert_refused(self, reason):
        run = self.run_again()
        self.assertIn(reason + ", so it is not used", run.stderr)
        self.assertNotIn("goes on from", run.stderr)
        self.assertEqual(answers(run.stdout), answers(self.whole))

    def test_it_resumes_on_other_ranks_and_again_from_their_checkpoint(self):
        first = self.assert_resumes("--ranks", "2")
        shutil.copytree(self.saved, self.folder, dirs_exist_ok=True)
        self.kill_after_a_save(self.folder, "--ranks", "3")
        self.assertGreater(self.assert_resumes(), first)

    def test_the_totals_are_those_of_the_whole_search(self):
        events = map(json.loads, self.run_again("--json").stdout.splitlines())
        totals = next(event for event in events if "states" in event)
        self.assertEqual((totals["states"], totals["transitions"], totals["depth"]), (STATES, 5 * 6 * 7 ** 4, 30))

    def test_the_saved_levels_are_not_explored_again(self):
        self.kill_after_a_save(self.folder)
        self.assertLess(rewrites(self.run_again().stdout), rewrites(self.whole))

    def test_what_was_written_after_the_checkpoint_is_ignored(self):
        for log in self.folder.glob("*.0"):
            log.write_bytes(log.read_bytes() + b"half a chunk")
        self.assert_resumes()

    def test_damage_to_any_file_is_reported(self):
        for damage in (lambda data: data[:30] + bytes([data[30] ^ 1]) + data[31:], lambda data: data[:20]):
            for saved in self.saved.iterdir():
                shutil.copytree(self.saved, self.folder, dirs_exist_ok=True)
                (self.folder / saved.name).write_bytes(damage(saved.read_bytes()))
                if not saved.name.endswith(".new"):
                    self.assert_refused("is damaged")

    def test_another_specification_neither_uses_it_nor_removes_it(self):
        other = self.scratch / "other.cafe"
        other.write_text(MODEL.replace("N < 6", "N < 5").replace("16000", "7000"))
        run = self.run_again(model=other)
        self.assertIn("is from another specification, so it is not used", run.stderr)
        self.assertIn("[state 0-7000]", run.stdout)
        self.assert_resumes()

    def test_a_folder_that_cannot_be_written_is_a_warning(self):
        self.folder = self.model / "within"
        run = self.run_again()
        self.assertIn("cannot save a checkpoint", run.stderr)
        self.assertEqual(answers(run.stdout), answers(self.whole))


unittest.main()
