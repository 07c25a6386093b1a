"""Usage: hocl_test.py TRAM. Chemical programs at the limits, at the prompt, in the server, and on ranks."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRAM = str(Path(sys.argv.pop(1)).resolve())
SHAPES = f'use "{Path(__file__).resolve().parents[1]}/cases/chemical/shapes.cafe"\n'
ENDLESS = "let rare = replace A by B in\nlet tick = replace n::int by n + 1 in\n<rare, tick, A, 0>"


def run(text, *options, ranks=1):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.hocl").write_text(text)
        spread = ["--ranks", str(ranks)] if ranks > 1 else []
        return subprocess.run([TRAM, *spread, "--quiet", *options, "program.hocl"], cwd=folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=100)


def typed(text, *options):
    return subprocess.run([TRAM, *options, "--language", "hocl"], input=text, capture_output=True, text=True,
                          timeout=100)


def tasks_by_rank(report):
    return [int(tasks) for tasks in re.findall(r"^ +\d+ +\d+ +\d+ +(\d+) ", report, re.MULTILINE)]


class Limits(unittest.TestCase):
    def test_each_limit_names_the_busiest_rule(self):
        growing = ENDLESS.replace("n + 1", "n, n + 1")
        for text, options, status in [(ENDLESS, ["--max-rewrites", "50000"], 3), (ENDLESS, ["--timeout", "0.2"], 4),
                                      (growing, ["--max-memory", "64M"], 5)]:
            done = run(text, "--interpret", *options)
            self.assertEqual(done.returncode, status)
            self.assertIn("the busiest rule was 'tick' on line 2", done.stderr)

    def test_a_refused_combination_is_no_rewrite(self):
        done = run("<replace x, y by x if x > y + 1000, 1 .. 300>", "--json")
        self.assertLess(json.loads(done.stdout)["rewrites"], 10)

    def test_no_combination_is_tried_twice(self):
        done = run(SHAPES + "<replace x::int, y::int by x if twice x div twice y, 2, 3, 5, 7, 4, 6, 8>", "--profile")
        # The primes meet in 12 ordered pairs, and the others go at their first test. A test makes two calls.
        self.assertRegex(done.stderr, r" 30  \S+: eq twice\(I")
        self.assertRegex(done.stderr, r" 3  program.hocl:2: replace x::int, y::int by x if")


class Hosts(unittest.TestCase):
    def test_the_prompt_waits_for_a_whole_element_and_goes_on_after_an_error(self):
        done = typed("let add = replace x, y by x + y in\n<add, 1,\n2>\nmissing\nuse NAT\nsd(3, 5)\nquit\n7\n",
                     "-i", "--quiet")
        self.assertEqual(done.stdout.splitlines(), ["(<3, add>):Solution", "(2):Int"])
        self.assertIn("'missing' is not bound here", done.stderr)

    def test_the_server_loads_a_program(self):
        request = {"jsonrpc": "2.0", "id": 1, "method": "load", "params": {"text": "<1, 2, replace x, y by x + y>"}}
        reply = json.loads(typed(json.dumps(request) + "\n", "serve").stdout)
        self.assertIn("\n(<3, rule>):Solution\n", reply["result"]["transcript"])


class Ranks(unittest.TestCase):
    def test_a_task_runs_on_the_rank_of_its_resource(self):
        done = run(SHAPES + "<R0:<slow 1>, R2:<slow 2>, R2:<slow 3>, R2:<slow:4>>", "--stats", ranks=3)
        self.assertEqual(done.stdout, "(<R0:<1>, R2:<2>, R2:<3>, R2:<slow:4>>):Solution\n")
        first, _, third = tasks_by_rank(done.stderr)
        self.assertEqual((first, third), (1, 2), "an idle task is no work")

    def test_each_grid_has_all_the_ranks(self):
        for options in [[], ["--trace"], ["--profile"]]:
            done = run("<grid>; 1; <grid>", *options, ranks=2)
            self.assertEqual(done.stdout.splitlines()[::2], ["(<R0:<>, R1:<>>):Solution"] * 2)

    def test_an_error_comes_back_from_a_resource(self):
        done = run(SHAPES + "let go = replace R1:<x::int> by R1:<Done:slow x / 0> in <go, R1:<5>>", ranks=2)
        self.assertEqual(done.returncode, 1)
        self.assertIn("program.hocl:2:10: error: the rule 'go' fails on R1:<5>: '/' cannot", done.stderr)


if __name__ == "__main__":
    unittest.main()
