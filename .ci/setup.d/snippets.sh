#!/usr/bin/env bash
# The compilers and SDKs that tests/real/snippet checks snippets with.
set -euo pipefail

command -v javac >/dev/null || apt-get install -y -qq default-jdk-headless

# The .NET SDK has the C# compiler.
install_tools conda snippet/conda pulumi-core=3.125.0 go-nocgo=1.26.3 bicep=0.29.47 dotnet-sdk=10.0.100 opentofu=1.11.5
install_tools npm snippet/node typescript@5.9.3 pyright@1.1.414
install_tools pip snippet/venv --no-compile pulumi parver semver pyyaml types-PyYAML ruff
