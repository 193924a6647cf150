"""A stand-in for GitHub that answers at once, so that `--post` can be timed without a network."""

import json
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from measure import git


@contextmanager
def pull_request(repository: Path, base: str, head: str, paths: list[str]) -> Iterator[dict[str, str]]:
    """Serves a pull request without comments on loopback, and gives the variables of a job that runs on it."""
    patches = [git(repository, "diff", base, head, "--", path) for path in paths]
    files = [{"filename": path, "patch": patch[patch.find("@@") :]} for path, patch in zip(paths, patches, strict=True)]
    empty = {"pageInfo": {"hasNextPage": False}, "nodes": []}
    subject = {"headRefOid": head, "comments": empty, "reviewThreads": empty}

    class Handler(BaseHTTPRequestHandler):
        def answer(self, body: object) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_GET(self) -> None:
            self.answer(files)

        def do_POST(self) -> None:
            self.answer({"data": {"repository": {"subject": subject}}})

        def log_message(self, format: str, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server, tempfile.NamedTemporaryFile("w") as event:
        json.dump({"pull_request": {"number": 1, "base": {"sha": base}, "head": {"sha": head}}}, event)
        event.flush()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "GITHUB_ACTIONS": "true",
                "GITHUB_EVENT_NAME": "pull_request",
                "GITHUB_EVENT_PATH": event.name,
                "GITHUB_REPOSITORY": "team/project",
                "GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}",
                "GITHUB_TOKEN": "benchmark",
            }
        finally:
            server.shutdown()
