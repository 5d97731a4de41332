#!/usr/bin/env bash
# Builds this platform's packages into FOLDER: a wheel, an archive, an npm package and npm's launcher.
# All hold the same binary, which is static on Linux and carries the packs that AZX_BUILT_IN_PACKS names.
#
#   packaging/build.sh FOLDER [--profile NAME]    builds with maturin, by default in the release profile
#   packaging/build.sh FOLDER --binary FILE       packs a binary that is built already, and makes no wheel
#
# It needs cargo, jq and npm, and for the wheel maturin and unzip.
set -euo pipefail
shopt -s nullglob

fail() {
  echo "$0: $1" >&2
  exit 2
}

profile=release
binary=
case "$# ${2:-}" in
  "1 ") ;;
  "3 --profile") profile=$3 ;;
  "3 --binary") binary=$3 ;;
  *) fail "give FOLDER, then perhaps --profile NAME or --binary FILE" ;;
esac
[ -n "$binary" ] || [ -f "${AZX_BUILT_IN_PACKS:-}/NOTICES.txt" ] ||
  fail "set AZX_BUILT_IN_PACKS to a folder that packaging/build-packs.sh has made"

checkout=$(cd "$(dirname "$0")/.." && pwd)
out=$(mkdir -p "$1" && cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Node's names for them, such as linux and x64.
os=$(node --print process.platform)
cpu=$(node --print process.arch)
program=azx
[ "$os" != win32 ] || program=azx.exe
crate=$(cargo metadata --no-deps --format-version 1 --manifest-path "$checkout/Cargo.toml" |
  jq '.packages[0] | {version, description, keywords}')
version=$(jq --join-output .version <<<"$crate")

# Leaves the wheel's binary in $work.
build_wheel() {
  local stage=$checkout/target/wheel flags=()
  AZX_BUILT_IN_PACKS=$(cd "$AZX_BUILT_IN_PACKS" && pwd)
  mkdir -p "$stage"
  cp "$checkout"/{packaging/python/pyproject.toml,LICENSE} "$AZX_BUILT_IN_PACKS/NOTICES.txt" "$stage"
  # A static binary needs no C library, so the wheel also serves systems that are older than this one.
  [ "$os" != linux ] || flags=(--compatibility manylinux_2_17 -- -C target-feature=+crt-static)
  (cd "$stage" && maturin build --profile "$profile" --out "$work" ${flags[@]+"${flags[@]}"})
  unzip -q -j "$work"/*.whl "azx_explorer-$version.data/scripts/$program" -d "$work"
  mv "$work"/*.whl "$out"
}

# Makes a folder with the binary and its licences.
stage_binary() {
  mkdir "$1"
  install -m 755 "$binary" "$1/$program"
  cp "$checkout"/{README.md,LICENSE} "$1"
  "$binary" list --notices >"$1/NOTICES.txt"
}

build_archive() {
  stage_binary "$work/azx-$version"
  "$binary" man >"$work/azx-$version/azx.1"
  for shell in bash zsh fish powershell; do "$binary" completions "$shell" >"$work/azx-$version/completions.$shell"; done
  tar -czf "$out/azx-$version-$os-$cpu.tar.gz" -C "$work" "azx-$version"
}

build_npm_packages() {
  stage_binary "$work/platform"
  # Yarn would keep a package in a zip file, from which a binary cannot run.
  jq --arg os "$os" --arg cpu "$cpu" '{
    name: "azx-explorer-\($os)-\($cpu)", version, description: "The azx binary for \($os) on \($cpu).",
    license: "MIT AND Apache-2.0", os: [$os], cpu: [$cpu], preferUnplugged: true
  }' <<<"$crate" >"$work/platform/package.json"

  mkdir "$work/launcher"
  cp "$checkout"/{packaging/npm/azx.js,README.md,LICENSE} "$work/launcher"
  jq --argjson crate "$crate" '. + $crate | .optionalDependencies[] = $crate.version' \
    "$checkout/packaging/npm/package.json" >"$work/launcher/package.json"
  npm pack --silent --offline --pack-destination "$out" "$work/platform" "$work/launcher" >/dev/null
}

if [ -z "$binary" ]; then
  build_wheel
  binary=$work/$program
fi
[ "$("$binary" --version)" = "azx $version" ] || fail "$binary is not azx $version; build it from this checkout"
build_archive
build_npm_packages
ls "$out"
