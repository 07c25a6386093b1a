"""Usage: abbreviations_test.py TRAM

Whatever was short for an option in release 0.1.0 must still be taken for that option.
"""
import subprocess
import sys

LIMITS = "max-rewrites: timeout: max-memory:"
# A colon marks an option that needs an argument, and a question mark one that may have one.
RELEASED = {
    "run": f"i interpret language: no-auto-fork policy: masters: {LIMITS} separately expect: json quiet color? "
    "progress? dot: profile stats timeline: batch q version help",
    "check": "language: separately quiet color? help",
    "serve": f"root: interpret language: {LIMITS} help",
    "--cafeobj-backend": f"interpret {LIMITS} help",
    "bench": "warmup: repeat: timeout: ranks: interpret csv? json? html? baseline: tolerance: progress? help",
}


def outcome(command, *words):
    run = subprocess.run([sys.argv[1], command, *words], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return run.returncode, run.stdout, run.stderr


def effect(command, word, option):
    """A wrong argument draws an error that names the option. After any other option, the help is reached."""
    return outcome(command, word + "=?" if option[-1] in ":?" else word, "--help")


failures = checked = 0
for command, text in RELEASED.items():
    options = text.split()
    for option in options:
        name = option.rstrip(":?")
        wanted = effect(command, "--" + name, option)
        # Newer options can only contest the first few letters.
        for prefix in {name[:length] for length in (1, 2, 3, 4, 5, len(name) - 1) if 0 < length < len(name)}:
            if sum(other.startswith(prefix) for other in options) > 1:
                continue
            checked += 1
            found = effect(command, "--" + prefix, option)
            if found != wanted or "ambiguous" in found[2]:
                print(f"FAILED: tram {command} --{prefix} is not --{name}: {found[2]}")
                failures += 1

assert "ambiguous" in outcome("run", "--max")[2]
assert checked > 100
sys.exit(failures > 0)
