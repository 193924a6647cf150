"""action.yml, run by act from the manual's workflows."""

import json
import os
import re
import shutil
from pathlib import Path

from harness import HOT_FILE, HOT_LINE, RELEASED_COMMIT, ROOT, VERSION, PeerTest, documented, write

ANNOTATION = f"::warning file={HOT_FILE},line={HOT_LINE},"
CACHE = re.search(r"actions/cache/restore@(\w+)", (ROOT / "action.yml").read_text())[1]
EMPTY_PAGE = {"pageInfo": {"hasNextPage": False, "endCursor": None}, "nodes": []}
SHOW_OUTPUTS = """\
        id: linespots
      - if: always()
        run: echo "count=[$COUNT]"; cat "${REPORT:-/dev/null}"
        env:
          COUNT: ${{ steps.linespots.outputs.count }}
          REPORT: ${{ steps.linespots.outputs.report }}
"""


class ActionTest(PeerTest):
    def setUp(self):
        super().setUp()
        # The checkout is the test merge, in which the target has moved the hot line down.
        source = self.origin / HOT_FILE
        write(source, f"import 'first';\n{source.read_text()}")
        self.base = self.commit(self.origin, "Add an import")
        self.git(self.origin, "switch", "--create", "test-merge")
        self.git(self.origin, "merge", "--no-edit", "topic")
        self.checkout = self.shallow_checkout("test-merge")

        # The Action's files, with a crate that takes a second to build.
        self.action = self.folder / "action"
        for name in ["action", "hooks"]:
            shutil.copytree(ROOT / name, self.action / name)
        shutil.copy(ROOT / "action.yml", self.action)
        package = f'name = "linespots"\nversion = "{VERSION}"\n'
        write(self.action / "Cargo.toml", f'[package]\n{package}edition = "2024"\n')
        write(self.action / "Cargo.lock", f"version = 4\n\n[[package]]\n{package}")
        command = f'std::process::Command::new(r#"{self.binary}"#).args(std::env::args().skip(1))'
        write(
            self.action / "src/main.rs", f"fn main() {{ let _ = std::os::unix::process::CommandExt::exec({command}); }}"
        )
        for name in ["cargo", "rustup"]:
            self.env[f"{name.upper()}_HOME"] = os.environ.get(f"{name.upper()}_HOME", str(Path.home() / f".{name}"))
        self.write_cache_stand_in()

    def write_cache_stand_in(self):
        kept = f"{self.folder}/cache/${{{{ inputs.key }}}}"
        restore = f'if cp "{kept}" "${{{{ inputs.path }}}}"; then echo hit=true >>"$GITHUB_OUTPUT"; fi'
        for name, script in {"restore": restore, "save": f'cp "${{{{ inputs.path }}}}" "{kept}"'}.items():
            action = {
                "inputs": {"key": {}, "path": {}},
                "outputs": {"cache-hit": {"value": "${{ steps.copy.outputs.hit }}"}},
                "runs": {"using": "composite", "steps": [{"id": "copy", "shell": "bash", "run": script}]},
            }
            write(self.folder / "cache" / name / "action.yml", json.dumps(action))

    def act(self, inputs=None, ref=f"v{VERSION}", event="pull_request", succeeds=True):
        workflow = documented("action.md", event).replace(f"@v{VERSION}", f"@{ref}")
        workflow += f"        with: {json.dumps(inputs)}\n" if inputs else ""
        write(self.folder / "workflow.yml", workflow + SHOW_OUTPUTS)
        subjects = {
            "pull_request": {"pull_request": {"number": 7, "base": {"sha": self.base}, "head": {"sha": self.head}}},
            "issues": {"action": "opened", "issue": {"number": 8, "title": "The router drops the port", "body": ""}},
        }
        write(self.folder / "event.json", json.dumps(subjects[event]))
        variables = {"SERVER_URL": self.url, "API_URL": f"{self.url}/api/v3", "GRAPHQL_URL": f"{self.url}/api/graphql"}
        variables["REPOSITORY"] = "team/app"
        return self.call(
            self.checkout,
            *["act", event, f"--workflows={self.folder}/workflow.yml", f"--eventpath={self.folder}/event.json"],
            *["--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-", "--action-offline-mode"],
            *["--no-cache-server", "--cache-server-addr=127.0.0.1", "--artifact-server-addr=127.0.0.1"],
            f"--local-repository=OWNER/linespots@{ref}={self.action}",
            f"--local-repository=actions/cache@{CACHE}={self.folder}/cache",
            "--secret=GITHUB_TOKEN=the-token",
            *[f"--env=GITHUB_{name}={value}" for name, value in variables.items()],
            succeeds=succeeds,
            env={"ACT_DISABLE_VERSION_CHECK": "1"},
        )

    def allow(self, path):
        subject = {"headRefOid": self.head, "comments": EMPTY_PAGE, "reviewThreads": EMPTY_PAGE}
        patch = self.git(self.origin, "diff", "main...topic")
        self.server.answers = {
            "/api/graphql": (200, {"data": {"repository": {"subject": subject}}}),
            "/api/v3/repos/team/app/pulls/7/files": (
                200,
                [{"filename": HOT_FILE, "patch": patch[patch.index("@@") :]}],
            ),
            f"/api/v3/repos/team/app/{path}": (200, {}),
        }

    def test_the_manuals_workflow_installs_the_release_and_comments(self):
        self.publish()
        self.allow("pulls/7/reviews")
        log = self.act()
        for words in [f"Installed linespots-{VERSION}-", "count=[1]", f'"start_line": {HOT_LINE},']:
            self.assertIn(words, log)
        _, _, authorization, review = self.api_requests()[-1]
        self.assertEqual((authorization, review["commit_id"]), ("Bearer the-token", self.head))
        self.assertEqual([(it["path"], it["line"]) for it in review["comments"]], [(HOT_FILE, HOT_LINE)])
        self.assertNotIn(ANNOTATION, log)

    def test_the_manuals_issue_workflow_names_the_file(self):
        self.publish()
        self.allow("issues/8/comments")
        self.act(event="issues")
        _, path, _, comment = self.api_requests()[-1]
        self.assertTrue(path.endswith("issues/8/comments") and HOT_FILE in comment["body"], comment)

    def test_a_read_only_token_gets_annotations(self):
        self.allow("nothing")
        self.assertIn(ANNOTATION, self.act({"binary": str(self.binary)}))

    def test_annotations_and_summary_ask_no_server(self):
        for mode, annotates in {"annotations": True, "summary": False}.items():
            log = self.act({"binary": str(self.binary), "mode": mode})
            self.assertEqual(ANNOTATION in log, annotates, log)
            self.assertIn("**Hotspot", log)
        self.assertEqual(self.server.requests, [])

    def test_fail_on_fails_the_step_and_keeps_the_outputs(self):
        inputs = {"binary": str(self.binary), "mode": "summary", "fail-on": "undone-fix, hotspot"}
        self.assertIn("count=[1]", self.act(inputs, succeeds=False))

    def test_inputs_reach_linespots_as_text(self):
        settings = self.folder / "it's $(exit 1) *.yml"
        write(settings, "fail-on: any\n")
        inputs = {"binary": str(self.binary), "mode": "summary", "config": str(settings)}
        self.assertIn("count=[1]", self.act(inputs, succeeds=False))
        self.assertIn("count=[0]", self.act(inputs | {"args": "--exclude\nno such `exit 1`\n\n--exclude=*.js\n"}))
        log = self.act(inputs | {"mode": "comment"}, succeeds=False)
        self.assertTrue("The mode must be" in log and "count=[]" in log, log)

    def test_a_wrong_checksum_is_refused(self):
        self.publish_altered()
        log = self.act(succeeds=False)
        self.assertIn("does not match the release's SHA256SUMS", log)
        self.assertNotIn("Hotspot", log)

    def test_a_branch_is_built_once_for_each_state_of_its_source(self):
        self.publish()
        logs = [self.act({"mode": "summary"}, ref="main") for _ in range(2)]
        write(self.action / "src/new.rs", "")
        logs.append(self.act({"mode": "summary"}, ref="main"))
        self.assertEqual([("Compiling" in log, "count=[1]" in log) for log in logs], [(1, 1), (0, 1), (1, 1)], logs)
        self.assertEqual(self.server.requests, [])

    def install(self, ref, system="Linux", processor="X64", **variables):
        """The first step alone, since act cannot be another system."""
        variables |= {"LINESPOTS_REF": ref, "LINESPOTS_REPOSITORY": "OWNER/linespots", "GITHUB_SERVER_URL": self.url}
        variables |= {"RUNNER_OS": system, "RUNNER_ARCH": processor, "RUNNER_TEMP": str(self.folder / "temp")}
        variables |= {"GITHUB_ACTION_PATH": str(self.action), "GITHUB_OUTPUT": str(self.folder / "outputs")}
        variables |= {"GITHUB_PATH": str(self.folder / "path")}
        write(self.folder / "outputs", "")
        self.call(self.folder, ROOT / "action/install.sh", env=variables)
        outputs = dict(line.split("=", 1) for line in (self.folder / "outputs").read_text().splitlines())
        self.assertNotEqual("build-key" in outputs, os.access(outputs["binary"], os.X_OK))
        return "build" if "build-key" in outputs else "release"

    def test_each_platform_gets_its_archive(self):
        self.publish()
        for platform in ["Linux X64", "Linux ARM64", "macOS X64", "macOS ARM64", "Windows X64"]:
            self.assertEqual(self.install(f"v{VERSION}", *platform.split()), "release", platform)
        self.assertEqual(self.install(f"v{VERSION}", "Linux", "ARM"), "build")

    def test_only_a_ref_of_the_release_gets_the_release(self):
        self.assertEqual(self.install(f"v{VERSION}"), "build")
        release = self.publish()
        for ref in [RELEASED_COMMIT, f"v{VERSION.rpartition('.')[0]}"]:
            self.assertEqual(self.install(ref), "release", ref)
        for ref in ["f" * 40, "v", f"v{VERSION}-next", ""]:
            self.assertEqual(self.install(ref), "build", ref)
        release.parent.rename(self.folder / "www/mirror")
        self.assertEqual(self.install(f"v{VERSION}", LINESPOTS_RELEASES_URL=f"{self.url}/mirror/"), "release")
