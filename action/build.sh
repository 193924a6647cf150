#!/usr/bin/env bash
# Builds the Action's own source.
set -euo pipefail
# Not from the checkout, whose toolchain file and cargo settings belong to the project under review.
cd "$GITHUB_ACTION_PATH"

if ! command -v cargo >/dev/null; then
  echo "::error title=linespots::Building needs Rust. Install it in an earlier step, or use a release's tag."
  exit 3
fi
cargo install --locked --path . --root "$LINESPOTS_ROOT" --target-dir "$LINESPOTS_ROOT/target"
echo "built=true" >>"$GITHUB_OUTPUT"
