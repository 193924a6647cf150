#!/usr/bin/env bash
# Turns the Action's inputs into one run of linespots, and its report into outputs.
set -euo pipefail

report=$(mktemp -d "$RUNNER_TEMP/linespots-XXXXXX")/report.json
review=(review "--json-report=$report")
[[ -z $LINESPOTS_FAIL_ON ]] || review+=("--fail-on=${LINESPOTS_FAIL_ON//[[:space:]]/}")
case $LINESPOTS_MODE in
  comments) args=("${review[@]}" --post) ;;
  annotations) args=("${review[@]}" --format=github) ;;
  summary) args=("${review[@]}") ;;
  locate) args=(locate --post) ;;
  *)
    echo "::error title=linespots::The mode must be comments, annotations, summary or locate."
    exit 2
    ;;
esac
args+=(-C "$LINESPOTS_FOLDER")
[[ -z $LINESPOTS_CONFIG ]] || args+=("--config=$LINESPOTS_CONFIG")
while read -r line; do
  [[ -z $line ]] || args+=("$line")
done <<<"$LINESPOTS_ARGS"

status=0
"$LINESPOTS_BINARY" "${args[@]}" </dev/null || status=$?

if [[ -s $report ]]; then
  # Containers often lack jq. The report has a key on each line, and no line break inside a string.
  count=$(awk '$1 == "\"kind\":" { count++ } $1 == "\"omitted\":" { count += $2 } END { print count + 0 }' "$report")
  printf 'count=%s\nreport=%s\n' "$count" "$report" >>"$GITHUB_OUTPUT"
fi
exit "$status"
