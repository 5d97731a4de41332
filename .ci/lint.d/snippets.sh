#!/usr/bin/env bash
# Lints the programs that check snippets. The tests compile the C# and Java ones with warnings as errors.
set -euo pipefail
tools=${AZX_TEST_INPUTS:-$HOME/.cache/azx-test-inputs}/tools
checkers=tests/real/snippet/checkers

"$tools/lint/bin/mypy" --strict --cache-dir=/dev/null --python-executable "$tools/snippet/venv/bin/python" "$checkers"/*.py
unformatted=$("$tools/snippet/conda/bin/gofmt" -l "$checkers")
[ -z "$unformatted" ] || { echo "gofmt would change $unformatted"; exit 1; }
CGO_ENABLED=0 "$tools/snippet/conda/bin/go" vet "$checkers/check.go"
