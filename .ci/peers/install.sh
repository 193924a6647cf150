#!/usr/bin/env bash
# Installs the programs that the other scripts here run into target/peers. Needs micromamba or conda.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=$PWD/target/peers/tools
programs=(act=0.2.87 actionlint=1.7.12 lefthook=2.1.4 mypy nodejs=22 pre-commit=4.7.0 "python>=3.11" rsync
  ruff=0.16.9 shellcheck=0.11.0 zizmor=1.23.1)
packages=(gitlab-ci-local@4.75.1 husky@9.1.7)

# The folder is part of the stamp, since its programs do not survive a move.
stamp="$tools ${programs[*]} ${packages[*]}"
[[ ! -f $tools/installed || $(<"$tools/installed") != "$stamp" ]] || exit 0

conda=$(command -v micromamba || command -v conda) || {
  echo "error: install micromamba or conda, which provide: ${programs[*]}" >&2
  exit 1
}
for try in 1 2 3; do
  rm -rf "$tools"
  if "$conda" create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "${programs[@]}" &&
    PATH=$tools/bin:$PATH npm install --global --prefix "$tools" --ignore-scripts --loglevel error "${packages[@]}"; then
    echo "$stamp" >"$tools/installed"
    exit 0
  fi
  sleep $((try * 5))
done
exit 1
