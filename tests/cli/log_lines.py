"""Scores the scan for private data on lines in which each private value stands in «».

Usage: python3 log_lines.py FILE...   Each line is scanned alone. {hex32}, {hex40} and {alnum24} stand for secrets.
"""
import subprocess
import sys
from pathlib import Path

from support import BUILD

SECRETS = {"{hex32}": "9c1f" * 8, "{hex40}": "4be07" * 8, "{alnum24}": "Qm7xK2" * 4}


def read(path):
    text = Path(path).read_text()
    for name, secret in SECRETS.items():
        text = text.replace(name, secret)
    return [line for line in text.splitlines() if line.strip() and not line.startswith("## ")]


def scanned(lines):
    """The lines, with the scan's marks in place of their own."""
    plain = "".join(line.replace("«", "").replace("»", "") + "\n" for line in lines)
    return subprocess.check_output([BUILD / "tests/mark_lines"], input=plain, encoding="utf-8").splitlines()


def marked_places(line):
    pieces = line.replace("»", "«").split("«")
    flags = [number % 2 for number, piece in enumerate(pieces) for _ in piece]
    return {place for place, is_marked in enumerate(flags) if is_marked}


def score(lines):
    """The private lines, those of them that are not marked whole, the clean lines, and the false alarms."""
    private, missed, clean, alarms = [], [], [], []
    for line, marked in zip(lines, scanned(lines), strict=True):
        (private if "«" in line else clean).append(line)
        if not marked_places(line) <= marked_places(marked):
            missed.append(line)
        elif "«" not in line and "«" in marked:
            alarms.append(marked)
    return private, missed, clean, alarms


if __name__ == "__main__":
    for name in sys.argv[1:]:
        private, missed, clean, alarms = score(read(name))
        print(*(f"missed: {line}\n" for line in missed), *(f"false alarm: {line}\n" for line in alarms), sep="", end="")
        print(f"{name}: {len(private) - len(missed)} of {len(private)} private lines are marked whole; "
              f"{len(clean) - len(alarms)} of {len(clean)} clean lines are quiet")
