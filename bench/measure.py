"""Runs programs, and measures their time and memory."""

import os
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

BINARY = os.environ.get("LINESPOTS", str(Path(__file__).parent.parent / "target/release/linespots"))
ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_NO_LAZY_FETCH": "1"}


@dataclass
class Job:
    """Commands that are timed together."""

    commands: list[list[str]]
    stdin: str = ""
    environment: dict[str, str] = field(default_factory=dict)


@dataclass
class Cost:
    seconds: float = 0
    megabytes: float = 0
    """The peak of resident memory, which includes the pages of packs that were read."""
    code: int = 0
    stderr: str = ""


def git(repository: Path, *args: str) -> str:
    done = subprocess.run(["git", "-C", repository, *args], capture_output=True, check=True, env=ENVIRONMENT)
    return done.stdout.decode(errors="replace").strip()


def run(job: Job, cpu_seconds: int | None = None) -> Cost:
    cost = Cost()
    for command in job.commands:
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
            stdin.write(job.stdin.encode())
            stdin.seek(0)
            start = time.perf_counter()
            process = subprocess.Popen(
                command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=stderr, env=ENVIRONMENT | job.environment
            )
            if cpu_seconds:
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
                resource.prlimit(process.pid, resource.RLIMIT_DATA, (4 << 30, 4 << 30))
            _, status, usage = os.wait4(process.pid, 0)
            cost.seconds += time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            cost.megabytes = max(cost.megabytes, usage.ru_maxrss / 1024)
            cost.code = cost.code or process.returncode
            stderr.seek(0)
            cost.stderr += stderr.read().decode(errors="replace")
    return cost
