#!/usr/bin/env python3
"""Times every command beside the nearest thing that git does, on each clone in a folder."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from measure import BINARY, ENVIRONMENT, Job, git, run
from stand_in import pull_request

REPORT = "Crash on empty input\n\nParsing an empty file fails with an index error when the cache is enabled."
FEW_TAGS, MANY_TAGS = 20, 200


def typical_change(clone: Path) -> tuple[str, str, list[str]]:
    """The newest commit that edits three to eight source files, with its parent and those files."""
    for line in git(clone, "log", "--no-merges", "--min-parents=1", "-500", "--format=%H %P").splitlines():
        head, base = line.split()
        edited = set(git(clone, "diff-tree", "-r", "--name-only", "--diff-filter=M", base, head).splitlines())
        if len(edited) >= 3:
            review = [BINARY, "-C", str(clone), "review", "--base", base, "--head", head, "--depth", "1"]
            output = subprocess.check_output(
                [*review, "--skip-missing", "--format", "json"], env=ENVIRONMENT, stderr=subprocess.DEVNULL
            )
            paths = sorted(edited & {hunk["path"] for hunk in json.loads(output)["hunks"]})
            if 3 <= len(paths) <= 8:
                return base, head, paths
    sys.exit(f"{clone} has no recent commit that edits three to eight source files")


def contests(clone: Path, scratch: Path) -> Iterator[tuple[str, Job, Job]]:
    """Each command's name, the command, and its baseline."""
    base, head, paths = typical_change(clone)

    def ours(*args: str, at: Path = clone) -> list[list[str]]:
        return [[BINARY, "-C", str(at), *args, "--skip-missing"]]

    def log(*args: str) -> Job:
        return Job([["git", "-C", str(clone), "log", *args]])

    blame = Job([["git", "-C", str(clone), "blame", base, "--", path] for path in paths])
    review, paper = ["review", "--base", base, "--head", head], ["--model", "linespots", "--depth", "500"]
    yield (
        "`scan --model linespots` / `log -500 -p`",
        Job(ours("scan", "--all-files", *paper)),
        log("-500", "-p", "--histogram"),
    )
    yield (
        "`review --model linespots` / `log -500 --name-only`",
        Job(ours(*review, *paper)),
        log("-500", "--name-only", base),
    )
    yield "`review` / `blame`", Job(ours(*review)), blame

    # A repository that borrows the clone's objects, and whose remote has only the base.
    git(scratch, "init", "--bare")
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (scratch / "objects/info/alternates").write_text(objects + "\n")
    pushed = f"refs/heads/topic {head} refs/heads/topic {base}\n"
    yield "`hook pre-push` / `blame`", Job(ours("hook", "pre-push", "origin", "url", at=scratch), pushed), blame
    with pull_request(clone, base, head, paths) as variables:
        yield "`review --post` / `blame`", Job(ours("review", "--post"), environment=variables), blame

    yield "`scan` / `log -2000 -p`", Job(ours("scan")), log("-2000", "-p", "--histogram")
    yield "`explain` / `blame`", Job(ours("explain", paths[0], "--rev", base)), Job(blame.commands[:1])
    yield "`fixes` / `log -2000 --stat`", Job(ours("fixes")), log("-2000", "--stat")
    yield "`evaluate` / `log -9000 -p`", Job(ours("evaluate")), log("-9000", "-p", "--histogram")
    yield (
        "`locate` / `grep -c`",
        Job(ours("locate"), REPORT),
        Job([["git", "-C", str(clone), "grep", "-c", "e", "HEAD"]]),
    )
    stack = git(clone, "rev-list", "--first-parent", f"-{MANY_TAGS + 1}", "HEAD").split()

    def push_of_tags(count: int) -> Job:
        """A tag on each of the newest commits, to a remote that has the commit before them."""
        lines = [f"refs/tags/v{nth} {tag} refs/tags/v{nth} {'0' * len(tag)}\n" for nth, tag in enumerate(stack[:count])]
        branch = f"refs/heads/main {stack[0]} refs/heads/main {stack[count]}\n"
        return Job(ours("hook", "pre-push", "origin", "url", at=scratch), "".join([branch, *lines]))

    if len(stack) > MANY_TAGS:
        yield f"`hook pre-push`, {MANY_TAGS} stacked tags / {FEW_TAGS}", push_of_tags(MANY_TAGS), push_of_tags(FEW_TAGS)
    for model in ("linespots", "tuned"):
        deep, shallow = (Job(ours("scan", "--model", model, "--depth", depth)) for depth in ("5000", "500"))
        yield f"`scan --model {model}`, depth 5000 / depth 500", deep, shallow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder that holds a clone of each project")
    parser.add_argument("--runs", type=int, default=5, help="how often to time each, after a warm-up")
    parser.add_argument("--only", default="", help="only the commands with this in their name")
    args = parser.parse_args()
    results: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for clone in sorted(path.resolve() for path in args.clones.iterdir() if path.is_dir()):
        with tempfile.TemporaryDirectory() as scratch:
            for name, job, baseline in contests(clone, Path(scratch)):
                if args.only not in name:
                    continue
                runs = [(run(job), run(baseline))]
                if runs[0][0].code:
                    sys.exit(f"{name} failed in {clone}:\n{runs[0][0].stderr}")
                if runs[0][1].code:
                    print(f"{clone}: {name}: left out, since git fails on this clone", file=sys.stderr)
                    continue
                # After seconds of work, a cold cache no longer matters.
                if runs[0][0].seconds + runs[0][1].seconds < 2:
                    runs = [(run(job), run(baseline)) for _ in range(args.runs)]
                ratio = median(cost.seconds / other.seconds for cost, other in runs)
                seconds, megabytes = median(cost.seconds for cost, _ in runs), max(cost.megabytes for cost, _ in runs)
                results[name].append((ratio, megabytes))
                print(f"{clone}: {name}: {ratio:.2f} ({seconds * 1000:.0f} ms, {megabytes:.0f} MB)", file=sys.stderr)
    print("| Command / baseline | Geometric mean | Worst | Peak memory |\n|---|--:|--:|--:|")
    for name, rows in results.items():
        ratios, memory = zip(*rows, strict=True)
        print(f"| {name} | {geometric_mean(ratios):.2f} | {max(ratios):.2f} | {max(memory):.0f} MB |")


if __name__ == "__main__":
    main()
