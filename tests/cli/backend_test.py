"""Usage: backend_test.py TRAM SHIM. Speaks CafeOBJ's protocol to tram, and has CafeOBJ do so if it is installed."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRAM, SHIM = (str(Path(sys.argv.pop(1)).resolve()) for _ in range(2))
HERE = Path(__file__).parent
SEEDS = HERE.parent / "fuzz/seeds/backend"
TALLY = (SEEDS / "tally").read_text()
NONE = "(|none/0?Count.TALLY|)"


def answers(messages, *options):
    command = [TRAM, "--cafeobj-backend", "--interpret", *options]
    done = subprocess.run(command, input=messages, stdout=subprocess.PIPE, text=True, timeout=100, check=True)
    return done.stdout.splitlines()


def after_tally(messages, *options):
    return answers(TALLY + messages, *options)[5:]


class Protocol(unittest.TestCase):
    def test_an_exchange(self):
        two = f"(|tick/1?Count.TALLY| (|tick/1?Count.TALLY| {NONE}))"
        self.assertEqual(
            answers(TALLY),
            ['"compiled"', '"(4 rules)"', two, '"(2 rewrites)"', "(:builtin-value -1 |NzInt.INT-VALUE|)"],
        )

    def test_literals_make_the_round_trip(self):
        self.assertEqual(
            answers((SEEDS / "literals").read_text()),
            [
                '(:builtin-value "a\\"b" |String.STRING-VALUE|)',
                "(:builtin-value |'q| |Qid.QID|)",
                "(|_*_| (:builtin-value 1.5d0 |Float.FLOAT-VALUE|) (:variable 1))",
            ],
        )

    def test_symbols_fold_as_in_lisp(self):
        module = "(sort s) (op é nil |S| (0)) (op |é| () s (0)) (op a\\|b () s (0)) (rule () (|É|) (|A\\|B|))"
        self.assertEqual(answers(module + "(reduce (é)) (reduce (|é|))"), ["(|A\\|B|)", "(|é|)"])

    def test_a_fault_is_an_answer_and_the_next_message_is_obeyed(self):
        deep = "(|tick/1?Count.TALLY| " * 100000 + NONE + ")" * 100000
        faults = [f"(reduce {term})" for term in ["(oops)", "x", "(:builtin-value |1 .| |Nat.NAT-VALUE|)", deep]]
        *errors, last = after_tally("".join(faults) + f"(reduce {NONE})")
        self.assertEqual(([error.split()[0] for error in errors], last), (['"error'] * 4, NONE))

    def test_a_rule_that_cannot_be_translated_is_an_error_only_where_it_applies(self):
        rule = f"(op g (|Count.TALLY|) |Count.TALLY| (1 0)) (rule nil (g {NONE}) unsorted)"
        stuck = f"(|G| (|tick/1?Count.TALLY| {NONE}))"
        error, answer = after_tally(f"{rule} (reduce (g {NONE})) (reduce {stuck})")
        self.assertRegex(error, '^"error .*cannot express')
        self.assertEqual(answer, stuck)

    def test_limits_hold(self):
        (error,) = after_tally(f"(rule nil {NONE} {NONE}) (reduce {NONE})", "--max-rewrites", "1000")
        self.assertRegex(error, '^"error .*too many rewrites')

    def test_input_that_ends_in_mid_message_means_stop(self):
        for cut in ["(reduce (|no", '(reduce "a', "(reduce (a #\\", "(reduce " + NONE]:
            self.assertEqual(after_tally(cut), [])


@unittest.skipUnless(shutil.which("cafeobj"), "CafeOBJ is not installed")
class Shim(unittest.TestCase):
    def test_tram_red_answers_as_the_comments_say(self):
        script = (HERE / "shim.cafe").read_text()
        with tempfile.NamedTemporaryFile("w", suffix=".cafe") as file:
            print(f'lisp (load "{SHIM}")\n' * 2 + script, file=file, flush=True)
            output = subprocess.check_output(
                ["cafeobj", "-q", "-batch", file.name],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                env=os.environ | {"TRAM": TRAM, "TRAM_OPTIONS": "--interpret"},
                text=True,
                timeout=100,
            )
        found = [answer or error for answer, error in re.findall(r"(?m)^(.*)\n\(\d+ rewrites\)|^(error) :", output)]
        self.assertEqual(found, re.findall(r"(?m)^tram .* -- (.*)", script), output)


unittest.main()
