#!/usr/bin/env bash
# Pulumi's Python SDK generator, the runtime that the real SDKs import, and uv for a machine without pip.
set -euo pipefail

install_tools conda sources/conda --no-deps pulumi-core=3.125.0 pulumi-sdk-python=3.125.0
install_tools pip_without_venv sources/python pulumi parver semver typing-extensions
install_tools pip_without_venv uv uv
