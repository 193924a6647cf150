#!/usr/bin/env python3
"""What a review costs in CI, from a checkout of depth 1, beside the `git fetch --unshallow` that it saves.

The server is a folder on this machine, so the times hold both sides' work and no network.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

from measure import BINARY, ENVIRONMENT, git


@dataclass
class Transfer:
    seconds: float
    size: int
    """The bytes of the packs that the server sent."""
    fetches: int
    stdout: bytes


class Server:
    """Serves a clone's objects, with filters, and notes what it sends."""

    def __init__(self, clone: Path, folder: Path) -> None:
        self.path, self.packs = folder / "server", folder / "packs"
        git(folder, "init", "--bare", "--initial-branch=main", "server")
        objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        (self.path / "objects/info/alternates").write_text(objects + "\n")
        hook = f'send() {{ "$@" | tee "$(mktemp -p {self.packs})"; }}; send'
        for key, value in (("allowFilter", "true"), ("packObjectsHook", hook)):
            git(folder, "config", "--file", "settings", f"uploadpack.{key}", value)
        self.environment = {"PATH": ENVIRONMENT["PATH"], "GIT_CONFIG_GLOBAL": str(folder / "settings")}

    def cost(self, head: str, command: list[str]) -> Transfer:
        """Runs a command in a new CI checkout of a commit."""
        git(self.path, "update-ref", "refs/heads/main", head)
        with tempfile.TemporaryDirectory() as job:
            git(Path(job), "clone", "--depth=1", "--no-checkout", self.path.as_uri(), ".")
            self.packs.mkdir()
            start = time.perf_counter()
            stdout = subprocess.check_output(command, cwd=job, env=self.environment | {"GITLAB_CI": "true"})
            seconds = time.perf_counter() - start
        sizes = [pack.stat().st_size for pack in self.packs.iterdir()]
        shutil.rmtree(self.packs)
        return Transfer(seconds, sum(sizes), len(sizes), stdout)


def changes(clone: Path) -> Iterator[tuple[str, list[str], object]]:
    """The newest commits that change source, each with the command that reviews it and a full clone's result."""
    for head in git(clone, "rev-list", "--first-parent", "--min-parents=1", "-100", "HEAD").split():
        review = [BINARY, "review", "--base", git(clone, "rev-parse", head + "^"), "--head", head, "--format", "json"]
        report = json.loads(subprocess.check_output(review, cwd=clone, env=ENVIRONMENT, stderr=subprocess.DEVNULL))
        if report["hunks"]:
            yield head, review, substance(report)


def substance(report: dict[str, Any]) -> object:
    """A report without its links, which depend on the remote."""
    findings = [
        (it["kind"], it["path"], it["start_line"], [fix["id"] for fix in it["fixes"]]) for it in report["findings"]
    ]
    return findings, report["hunks"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder that holds a complete clone of each project")
    parser.add_argument("--changes", type=int, default=5, help="how many commits of each to review")
    args = parser.parse_args()
    print("| Project | Full fetch | Time | Bytes | Fetches |\n|---|--:|--:|--:|--:|")
    rows = []
    for clone in sorted(path for path in args.clones.iterdir() if path.is_dir()):
        with tempfile.TemporaryDirectory() as folder:
            server = Server(clone, Path(folder))
            full = server.cost(git(clone, "rev-parse", "HEAD"), ["git", "fetch", "--quiet", "--unshallow"])
            reviews = []
            for head, command, expected in islice(changes(clone), args.changes):
                reviews.append(server.cost(head, command))
                if substance(json.loads(reviews[-1].stdout)) != expected:
                    sys.exit(f"{clone.name}: the review of {head} differs from a full clone's")
        seconds = geometric_mean(review.seconds for review in reviews) / full.seconds
        size = geometric_mean(review.size for review in reviews) / full.size
        fetches = mean(review.fetches for review in reviews)
        rows.append((seconds, size))
        baseline = f"{full.seconds:.1f} s, {full.size / 1e6:.0f} MB"
        print(f"| {clone.name} | {baseline} | {seconds:.2f} | {size:.2f} | {fetches:.0f} |", flush=True)
    seconds, size = map(geometric_mean, zip(*rows, strict=True))
    print(f"| Geometric mean | | {seconds:.2f} | {size:.2f} | |")


if __name__ == "__main__":
    main()
