#!/usr/bin/env bash
# SARIF's schema, as Microsoft ships it, and a validator for tests/real/check.
set -euo pipefail

install_tools npm sarif @microsoft/jest-sarif@1.0.0-beta.0 ajv@6.12.6
