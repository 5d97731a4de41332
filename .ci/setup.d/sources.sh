#!/usr/bin/env bash
# Pulumi's Python SDK generator, and the runtime that the real SDKs import.
set -euo pipefail
tools=${AZX_TEST_INPUTS:-$HOME/.cache/azx-test-inputs}/tools/sources

[ -x "$tools/conda/bin/pulumi-language-python" ] ||
  micromamba create --quiet --yes --no-deps --prefix "$tools/conda" --channel conda-forge \
    pulumi-core=3.125 pulumi-sdk-python=3.125
[ -d "$tools/python/pulumi" ] ||
  python3 -m pip install --quiet --only-binary=:all: --target "$tools/python" pulumi parver semver typing-extensions
