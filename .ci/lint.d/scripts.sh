#!/usr/bin/env bash
# Lints the Python and shell scripts, npm's launcher, the workflows, and the workflows that the manual shows.
set -euo pipefail
tools=${AZX_TEST_INPUTS:-$HOME/.cache/azx-test-inputs}/tools
modules=$tools/packaging/node/node_modules
PATH=$tools/lint/bin:$tools/packaging/conda/bin:$modules/.bin:$PATH

ruff check --no-cache .
mypy --strict --cache-dir=/dev/null --ignore-missing-imports docs/*.py
git ls-files -z '*.sh' .ci/{optimise,real-tests,run,setup} | xargs -0 shellcheck

oxlint --deny-warnings packaging/npm
tsc --checkJs --noEmit --strict --skipLibCheck --target es2022 --module node16 --resolveJsonModule \
  --typeRoots "$modules/@types" --types node packaging/npm/azx.js

actionlint .github/workflows/*.yml

recipes=$(mktemp -d)
trap 'rm -rf "$recipes"' EXIT
awk -v folder="$recipes" '/^```/ { file = "" } /^name: / { file = folder "/line-" NR ".yml" } file { print > file }' docs/ci.md
actionlint "$recipes"/*.yml
"$tools/packaging/venv/bin/pre-commit" validate-manifest .pre-commit-hooks.yaml
