#!/usr/bin/env bash
# Lints the scripts, the workflows and the Action.
set -euo pipefail
cd "$(dirname "$0")/../.."
.ci/peers/install.sh
PATH=$PWD/target/peers/tools/bin:$PATH

git ls-files -z '*.sh' .ci/run hooks | xargs -0 shellcheck
actionlint
zizmor --offline --quiet --persona pedantic action.yml .github/workflows
ruff check --no-cache --line-length 120 --target-version py311 .ci bench
ruff format --no-cache --line-length 120 --check .ci bench
mypy --strict --cache-dir target/peers/mypy bench
pre-commit validate-manifest .pre-commit-hooks.yaml
