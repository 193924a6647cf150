#!/usr/bin/env bash
# Usage: package.sh BUILDS DIST COMMIT
# Makes a release's files in DIST from the folders BUILDS/TARGET, each with a binary and perhaps a wheel.
# Runs on x86-64 Linux.
set -euo pipefail
shopt -s nullglob
builds=$(realpath "$1") dist=$(realpath -m "$2") commit=$3
cd "$(dirname "$0")/.."

# Artifacts lose their modes on the way between jobs.
chmod +x "$builds"/*/linespots
linespots=$builds/x86_64-unknown-linux-musl/linespots
version=$("$linespots" --version)
version=${version#linespots }

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist" "$stage/common/completions"
cp LICENSE-* ./*.md "$stage/common"
"$linespots" generate man >"$stage/common/linespots.1"
for pair in bash:linespots.bash fish:linespots.fish powershell:_linespots.ps1 zsh:_linespots; do
  "$linespots" generate completions "${pair%:*}" >"$stage/common/completions/${pair#*:}"
done
"$linespots" generate schema >"$dist/linespots.schema.json"
# Tells the Action, when it is pinned to a commit, whether that commit is this release.
echo "$commit" >"$dist/COMMIT"

cd "$stage"
for build in "$builds"/*; do
  target=${build##*/}
  name=linespots-$version-$target
  cp -r common "$name"
  if [[ $target == *-windows-* ]]; then
    cp "$build/linespots.exe" "$name"
    zip -qr "$dist/$name.zip" "$name"
  else
    cp "$build/linespots" "$name"
    tar -czf "$dist/$name.tar.gz" --owner 0 --group 0 "$name"
  fi
  for wheel in "$build"/*.whl; do cp "$wheel" "$dist"; done
done

cd "$dist"
sha256sum COMMIT linespots* >SHA256SUMS
