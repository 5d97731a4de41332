#!/usr/bin/env bash
# Builds one static Linux binary that needs no other file, and prints its path.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$(rustc --print host-tuple)
# Naming the target keeps the flag away from build scripts and macros, which cannot be static.
RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked --target "$target"
echo "${CARGO_TARGET_DIR:-$PWD/target}/$target/release/azx"
