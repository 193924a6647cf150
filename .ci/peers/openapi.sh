#!/usr/bin/env bash
# Checks what the tests send to the fake GitHub against GitHub's own OpenAPI description and GraphQL schema,
# and the SARIF that they produce against the 2.1.0 schema. Needs cargo, node and npm.
set -euo pipefail
cd "$(dirname "$0")/../.."

peer=$PWD/target/peers/openapi
packages=(
  @microsoft/jest-sarif@1.0.0-beta.0
  @octokit/graphql-schema@16.0.0
  @octokit/openapi@24.0.0
  ajv@8.21.0
  ajv-draft-04@1.0.0
  ajv-formats@3.0.1
  graphql@16.16.0
)

mkdir -p "$peer"
if [[ ! -f $peer/installed || $(<"$peer/installed") != "${packages[*]}" ]]; then
  npm install --prefix "$peer" --ignore-scripts --no-audit --no-fund --loglevel error "${packages[@]}"
  echo "${packages[*]}" >"$peer/installed"
fi

rm -rf "$peer/recorded"
mkdir "$peer/recorded"
LINESPOTS_TEST_RECORD=$peer/recorded cargo test --locked --quiet --test it forge::

# Node looks for packages beside the script.
cp .ci/peers/openapi.test.mjs "$peer/"
node --test-reporter spec "$peer/openapi.test.mjs"
