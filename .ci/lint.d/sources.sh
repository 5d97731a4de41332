#!/usr/bin/env bash
set -euo pipefail
"$AZX_TEST_INPUTS/tools/lint/bin/mypy" --strict --cache-dir=/dev/null --ignore-missing-imports --no-site-packages tests/real/{sdk,sources}/*.py
cargo fmt --check --manifest-path .ci/fuzz/Cargo.toml
