#!/usr/bin/env bash
# Runs the Action in act, the GitLab jobs in gitlab-ci-local, and the hook in its managers, with the debug binary.
# Arguments go to unittest, as in `-k checksum`. Also needs curl, zip and unzip.
set -euo pipefail
cd "$(dirname "$0")/../.."
.ci/peers/install.sh
cargo build --locked --quiet

export LINESPOTS=${CARGO_TARGET_DIR:-$PWD/target}/debug/linespots
PATH=$PWD/target/peers/tools/bin:$PATH python -B -m unittest discover --start-directory .ci/peers --verbose "$@"
