#!/usr/bin/env python3
"""Generates the worst repositories that we can think of, and runs the commands on them under caps."""

import argparse
import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from measure import BINARY, ENVIRONMENT, Job, git, run

CPU_SECONDS = 60
MEGABYTES = 1024


@dataclass
class Commit:
    message: str
    files: dict[str, str]
    deleted: Sequence[str] = ()
    parents: list[int] = field(default_factory=list)
    """Numbered from 1. Without any, the parent is the commit before."""


History = Iterator[Commit]


def source(name: object, version: int = 0, lines: int = 30) -> str:
    body = [f"int value_{name}_{line} = compute({line});\n" for line in range(lines)]
    body[lines // 2] = f"if (count > {version}) stop_{name}();\n"
    return "".join(body)


def many_moves() -> History:
    """Every file has the same name, so that names cannot pair them."""
    for message, folder, version in [("Start", "old", 0), ("fix: stop", "old", 1), ("Move", "new", 2)]:
        files = {f"{folder}/m{n}/index.c": source(n, version) for n in range(20_000)}
        yield Commit(message, files, ["old"] if folder == "new" else [])
    yield Commit("Change", {"new/m7/index.c": source(7, 1)})


def wide_change(touched: int, tree: int) -> History:
    def path(number: int) -> str:
        return f"src/d{number % 100}/f{number}.c"

    yield Commit("Start", {path(n): source(n) for n in range(tree)})
    for number in range(1, 2000):
        yield Commit(
            f"fix: stop {number}", {path(n % tree): source(n % tree, number) for n in range(5 * number, 5 * number + 5)}
        )
    yield Commit("Change", {path(n): source(n, -1) for n in range(touched)})


def equal_lines() -> History:
    lines = ["same();\n"] * 1_000_000
    for number in range(6):
        lines[1 + number * 7] = lines[-1 - number * 150_000] = f"other({number});\n"
        yield Commit(f"fix: stop {number}", {"a.c": "".join(lines)})


def every_other_line() -> History:
    for number in range(3):
        yield Commit(
            f"fix: stop {number}", {"a.c": "".join(f"line({n}, {number * (n % 2)});\n" for n in range(100_000))}
        )


def one_range() -> History:
    for number in range(5001):
        yield Commit(f"fix: stop {number}", {"a.c": source("a", number)})


def octopus() -> History:
    yield Commit("Start", {f"f{n}.c": source(n) for n in range(200)})
    for number in range(200):
        yield Commit(f"fix: stop {number}", {f"f{number}.c": source(number, 1)}, parents=[1])
    yield Commit("Merge all", {f"f{n}.c": source(n, 1) for n in range(200)}, parents=list(range(2, 202)))
    yield Commit("Change", {"f7.c": source(7, 2)})


def large_file() -> History:
    for number in range(3):
        yield Commit(f"fix: stop {number}", {"a.c": source("a", number, 1_300_000)})


def long_line() -> History:
    for number in range(4):
        yield Commit(
            f"fix: stop {number}", {"a.c": f"stop({number});" + "".join(f"call({n});" for n in range(800_000))}
        )


def alias_bomb() -> History:
    levels = "".join(f"  - &a{level + 1} [{f'*a{level}, ' * 9}x]\n" for level in range(40))
    yield Commit("Start", {"a.c": source("a")})
    yield Commit("Configure", {".linespots.yml": f"exclude:\n  - &a0 x\n{levels}"})


# Each case, with the exit code that it must give and the words that it must say.
CASES: dict[str, tuple[Callable[[], History], int, str]] = {
    "A commit moves and edits 20,000 files": (many_moves, 0, ""),
    "A change touches 500 of 5,000 files": (partial(wide_change, 500, 5000), 0, ""),
    "A change touches 5,000 of 5,000 files": (partial(wide_change, 5000, 5000), 0, ""),
    "A change touches 500 of 50,000 files": (partial(wide_change, 500, 50_000), 0, ""),
    "A million equal lines": (equal_lines, 0, ""),
    "Every other one of 100,000 lines changes": (every_other_line, 0, ""),
    "One range is fixed 5,000 times": (one_range, 0, ""),
    "A merge has 200 parents": (octopus, 0, ""),
    "A file of 50 MB": (large_file, 0, "Skipped a.c"),
    "A line of 10 MB": (long_line, 0, ""),
    "A YAML alias bomb": (alias_bomb, 2, ".linespots.yml"),
}
COMMANDS = [["review", "--base", "HEAD~1"], ["scan"], ["scan", "--model", "linespots"]]


def build(history: Callable[[], History], folder: Path) -> None:
    def data(text: str) -> str:
        return f"data {len(text)}\n{text}\n"

    git(folder, "init", "--bare", "--initial-branch=main")
    importer = ["git", "-C", str(folder), "fast-import", "--quiet", "--force"]
    with subprocess.Popen(importer, stdin=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        assert process.stdin
        for mark, commit in enumerate(history(), 1):
            head = (
                f"commit refs/heads/main\nmark :{mark}\ncommitter Bench <bench@example.com> {10**9 + 60 * mark} +0000\n"
            )
            process.stdin.write(head + data(commit.message))
            process.stdin.writelines(f"{'merge' if nth else 'from'} :{it}\n" for nth, it in enumerate(commit.parents))
            process.stdin.writelines(f"D {path}\n" for path in commit.deleted)
            process.stdin.writelines(f"M 100644 inline {path}\n{data(text)}" for path, text in commit.files.items())
    sys.exit(process.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only the cases with this in their name")
    parser.add_argument("--keep", type=Path, help="keep the repositories in this folder, and reuse them")
    args = parser.parse_args()
    print("| Case | `review` | `scan` | `scan --model linespots` |\n|---|--:|--:|--:|")
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, (history, code, words) in CASES.items():
            if args.only not in name:
                continue
            folder = (args.keep or Path(scratch)) / name.replace(" ", "-")
            if not folder.exists():
                folder.mkdir(parents=True)
                # Apart, since a child's peak memory is never reported below its parent's.
                builder = multiprocessing.Process(target=build, args=(history, folder))
                builder.start()
                builder.join()
            options = ["--depth", "5001", "--format", "json"]
            costs = [run(Job([[BINARY, "-C", str(folder), *it, *options]]), CPU_SECONDS) for it in COMMANDS]
            print(f"| {name} |", *(f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB |" for cost in costs), flush=True)
            wrong = (it for it in costs if it.code != code or words not in it.stderr or it.megabytes > MEGABYTES)
            failures += [f"{name}: {cost}" for cost in wrong]
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
