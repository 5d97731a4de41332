#!/usr/bin/env bash
# The shells that completion is tested in.
set -euo pipefail

for shell in zsh fish; do
  command -v "$shell" >/dev/null || apt-get install -y -qq --no-install-recommends "$shell"
done
