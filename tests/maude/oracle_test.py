#!/usr/bin/env python3
"""Runs seeded random modules in tram and in Maude, and compares every answer. It is skipped if Maude is absent."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile

sys.dont_write_bytecode = True
from modules import Module  # noqa: E402

SKIPPED, BATCH = 77, 25
MAUDE = ["maude", "-no-banner", "-no-wrap", "-no-advise", "-batch"]


def canonical(text, commutative):
    """A term with the arguments of each commutative operator in one order. Of mixfix, only the words are kept."""
    frames = [("", [""])]
    for name, mark in re.findall(r"([^(),]*)([(),]|$)", text):
        arguments = frames[-1][1]
        if mark == "(":
            *before, operator = name.split(" ")
            arguments[-1] += " ".join(before)
            frames.append((operator, [""]))
            continue
        arguments[-1] += name.strip()
        if mark == ",":
            arguments.append("")
        elif mark == ")":
            operator, arguments = frames.pop()
            frames[-1][1][-1] += f"{operator}({','.join(sorted(arguments) if operator in commutative else arguments)})"
    return frames[0][1][0]


def answer(block, commutative):
    """What a command found: a sort and a term, or all solutions and the number of states."""
    if result := re.search(r"^result (.+?): (.*)", block, re.M):
        return result[1], canonical(result[2], commutative)
    solutions = [sorted((variable, canonical(value, commutative))
                        for variable, value in re.findall(r"^(\S+) --> (.*)", solution, re.M))
                 for solution in block.split("\nSolution ")[1:]]
    return re.findall(r"^states: (\d+)", block, re.M)[-1:], sorted(solutions)


def transcripts(command, text):
    """The blocks that the commands wrote, by seed."""
    with tempfile.NamedTemporaryFile("w", suffix=".maude") as file:
        file.write(text)
        file.flush()
        done = subprocess.run([*command, file.name], stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              timeout=600)
    blocks = {}
    for block in re.split(r"^={20,}\n", done.stdout, flags=re.M)[1:]:
        blocks.setdefault(int(re.search(r"in RANDOM-(\d+)", block)[1]), []).append(block)
    return blocks, done.stderr if done.returncode else ""


def difference(module, count, wanted, found):
    if not len(wanted) == len(found) == count:
        return f"of {count} commands Maude answered {len(wanted)}, and tram {len(found)}"
    for want, got in zip(wanted, found):
        want_answer, got_answer = answer(want, module.commutative), answer(got, module.commutative)
        if want_answer != got_answer:
            return f"{want.splitlines()[0]}\n  Maude: {str(want_answer)[:300]}\n  tram:  {str(got_answer)[:300]}"
    return None


def count_failures(engine, seeds):
    modules = [Module(seed) for seed in seeds]
    texts = [module.text() for module in modules]
    (wanted, _), (found, errors) = transcripts(MAUDE, "".join(texts)), transcripts(engine, "".join(texts))
    print(errors, end="")
    failures = 0
    for module, text in zip(modules, texts):
        count = len(re.findall(r"^(?:red|search) ", text, re.M))
        if remark := difference(module, count, wanted.get(module.seed, []), found.get(module.seed, [])):
            print(f"seed {module.seed}: {remark}", flush=True)
            failures += 1
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="*", help="tram, and after `--` its options")
    parser.add_argument("--seed", type=int, default=1, help="the first")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--show", action="store_true", help="print the first module, and run nothing")
    options = parser.parse_args()
    if options.show:
        print(Module(options.seed).text(), end="")
        return 0
    if not shutil.which(MAUDE[0]):
        return SKIPPED
    seeds = range(options.seed, options.seed + options.count)
    failures = sum(count_failures(options.engine, seeds[start:start + BATCH]) for start in range(0, len(seeds), BATCH))
    print(f"{len(seeds) - failures} of {len(seeds)} modules agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
