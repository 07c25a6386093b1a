#!/usr/bin/env python3
"""Gives tram Maude files that are huge, broken or endless.

A good one must be answered. A bad one must end with a message that names the cause, after the answers before it.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOWER = """mod TOWER is
  protecting INT .
  sort Tower .
  op ground : -> Tower [ctor] .
  ops storey heap delve spread : Tower -> Tower .
  op build : Nat -> Tower .
  op height : Tower -> Nat .
  var T : Tower .
  eq build(0) = ground .
  eq build(s N:Nat) = storey(build(N:Nat)) .
  eq height(ground) = 0 .
  eq height(storey(T)) = s height(T) .
  eq heap(T) = heap(storey(T)) .
  eq delve(T) = storey(delve(T)) .
  rl spread(T) => spread(storey(T)) .
endm
red height(build(2)) .
"""
TWO = "NzNat: 2"


def tower(height):
    return "storey(" * height + "ground" + ")" * height


def good_cases(size):
    """Each is what follows TOWER, and the results that it must give."""
    numbers, few = [str(number) for number in range(size // 10)], size // 50
    steps = "".join(f"op k{i} : -> K . eq after(k{i}) = k{i + 1} .\n" for i in range(few))
    return {
        "deep recursion": (f"red height(build({10 * size})) .", [f"NzNat: {10 * size}"]),
        "deep result": (f"red build({size}) .", [f"Tower: {tower(size)}"]),
        "deep input": (f"red height({tower(size)}) .", [f"NzNat: {size}"]),
        "deep equality": (f"red build({3 * size}) == build({3 * size}) .", ["Bool: true"]),
        "deep rewrite": (f"rew [1] height({tower(size // 10).replace('ground', 'spread(ground)')}) > 0 == true .",
                         ["Bool: false"]),
        "long sum": (f"red {' + '.join('1' for _ in numbers)} .", [f"NzNat: {len(numbers)}"]),
        "long list": (f"red in NAT-LIST : size({' '.join(numbers)}) .", [f"NzNat: {len(numbers)}"]),
        "long set": (f"fmod S is pr SET{{Nat}} . endfm\nred | {', '.join(numbers[:few])}, 7 | .", [f"NzNat: {few}"]),
        "many equations": (f"fmod K is sort K . op after : K -> K . op k{few} : -> K .\n{steps}endfm\n"
                           f"red after(k{few - 1}) .", [f"K: k{few}"]),
        "many commands": ("red height(build(2)) .\n" * few, [TWO] * few),
        "many modules": ("".join(f"fmod M{i} is pr NAT . op k : -> Nat . eq k = 2 . endfm\nred k .\n"
                                 for i in range(few // 10)), [TWO] * (few // 10)),
        "names like C": ("fmod C is sort int . ops main */ %n : -> int . eq main = */ . eq */ = %n . endfm\nred main .",
                         ["int: %n"]),
        "nothing more": ("", []),
    }


# Each is what follows TOWER, and a pattern for the message.
AT_FAULT = rf"case\.maude:{len(TOWER.splitlines()) + 1}:"
BAD_CASES = {
    "cut short": ("fmod Q is sort Q . op q : -> Q . eq q =", AT_FAULT),
    "no last period": ("red height(ground)", AT_FAULT),
    "open comment": ("***( never closed", AT_FAULT),
    "unknown operator": ("red hieght(ground) .", AT_FAULT + ".*hieght"),
    "unknown module": ("red in NOWHERE : ground .", AT_FAULT + ".*NOWHERE"),
    "wrong kind": ("red height(true) .", AT_FAULT + "(?s:.*)Bool"),
    "subsort cycle": ("fmod Q is sorts A B . subsorts A < B < A . endfm", AT_FAULT),
    "imports itself": ("fmod Q is pr Q . endfm", AT_FAULT),
    "bad strategy": ("fmod Q is sort Q . op f : Q -> Q [strat (2 0)] . endfm", AT_FAULT),
    "missing file": ("load nowhere", AT_FAULT + ".*nowhere"),
    "binary": ("\0\1\x7fELF" * 500, AT_FAULT),
    "endless growth": ("red heap(ground) .", "(?i)memory"),
    "endless depth": ("red delve(ground) .", "(?i)memory|depth|stack"),
    "endless rewrite": ("rew spread(ground) .", "(?i)memory"),
}


def fault(engine, text, results, message):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.maude").write_text(text)
        done = subprocess.run([*engine, "--max-memory", "128M" if message else "3G", "case.maude"], cwd=folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=300)
    if (done.returncode not in range(1, 124) if message else done.returncode) or not re.search(message, done.stderr):
        return f"exit {done.returncode}: {done.stderr[:300]}"
    return None if re.findall(r"^result (.*)", done.stdout, re.M) == results else "wrong or missing results"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="+", help="tram by its absolute path; options go after `--`")
    parser.add_argument("--size", type=int, default=100000, help="the depth of the deep cases")
    options = parser.parse_args()
    cases = {name: (TOWER + text, [TWO, *results], "") for name, (text, results) in good_cases(options.size).items()}
    cases |= {name: (TOWER + text, [TWO], message) for name, (text, message) in BAD_CASES.items()}
    cases |= {"empty": ("", [], ""), "loads itself": ("load case.maude", [], r"case\.maude:1:")}
    faults = {name: why for name, case in cases.items() if (why := fault(options.engine, *case))}
    for name, why in faults.items():
        print(f"{name}: {why}")
    print(f"{len(cases) - len(faults)} of {len(cases)} cases hold")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
