#!/usr/bin/env bash
# Builds one static Linux binary that needs no other file, and prints its path.
#
#   packaging/build-static.sh [--profile NAME]    the default is the release profile
#
# It carries the packs in AZX_BUILT_IN_PACKS, which are downloaded if that is unset. An empty value means none.
set -euo pipefail
case "$# ${1:-}" in
  "0 ") profile=release ;;
  "2 --profile") profile=$2 ;;
  *) echo "usage: $0 [--profile NAME]" >&2 && exit 2 ;;
esac
[ -z "${AZX_BUILT_IN_PACKS:-}" ] || AZX_BUILT_IN_PACKS=$(realpath "$AZX_BUILT_IN_PACKS")
cd "$(dirname "$0")/.."
target=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
if [ -z "${AZX_BUILT_IN_PACKS+set}" ]; then
  export AZX_BUILT_IN_PACKS=$target/packs
  rm -rf "$AZX_BUILT_IN_PACKS"
  packaging/build-packs.sh "$AZX_BUILT_IN_PACKS" >&2
fi
# Only the last link needs the flag. Build scripts and macros, which cannot be static, never see it.
cargo rustc --locked --profile "$profile" --bin azx -- -C target-feature=+crt-static
# A copy, since the next ordinary build replaces the original.
install -D "$target/${profile/#dev/debug}/azx" "$target/static/azx"
echo "$target/static/azx"
