#!/usr/bin/env bash
# The compilers and SDKs that tests/real/snippet checks snippets with.
set -euo pipefail
tools=${AZX_TEST_INPUTS:-$HOME/.cache/azx-test-inputs}/tools/snippet

command -v javac >/dev/null || apt-get install -y -qq default-jdk-headless

# Bicep brings the .NET SDK, and with it the C# compiler.
[ -x "$tools/conda/bin/tofu" ] || micromamba create --quiet --yes --prefix "$tools/conda" --channel conda-forge \
  pulumi-core=3.125 go-nocgo bicep=0.29 opentofu

[ -x "$tools/node/node_modules/.bin/pyright" ] || npm install --prefix "$tools/node" --silent --no-audit --no-fund \
  --ignore-scripts typescript@5 pyright@1

[ -x "$tools/venv/bin/ruff" ] || {
  python3 -m venv "$tools/venv"
  "$tools/venv/bin/pip" install --quiet --no-compile pulumi parver semver pyyaml types-PyYAML ruff
}
