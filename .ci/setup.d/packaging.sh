#!/usr/bin/env bash
# What builds and runs the packages and the hook, and the linters for scripts, workflows and the launcher.
set -euo pipefail

# This Node can replace itself with azx. The tests also use the system's, which may be too old to.
install_tools conda packaging/conda actionlint=1.7.12 shellcheck=0.11.0 nodejs=26.10.0
install_tools npm packaging/node typescript@5.9.3 @types/node@22.20.8 oxlint@1.100.0
install_tools pip packaging/venv maturin pre-commit
