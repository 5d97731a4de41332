#!/usr/bin/env bash
# Makes the folder that AZX_BUILT_IN_PACKS names: the newest built-in release with its descriptions and
# flags, Azure's catalog, and the notices that go with their text.
#
#   packaging/build-packs.sh FOLDER                      downloads all of it
#   packaging/build-packs.sh FOLDER NOTICES SOURCE...    imports these files, and downloads nothing
#
# AZX names an azx to use in place of building one. It needs jq, and curl to download.
set -euo pipefail
if [ $# = 0 ] || [ $# = 2 ]; then
  echo "usage: $0 FOLDER [NOTICES SOURCE...]" >&2
  exit 2
fi
folder=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export AZX_CACHE_DIR=$work/cache AZX_SHARED_DIR=$work/none AZX_BUILT_IN_PACKS=
mkdir "$work/packs"

azx() {
  if [ -n "${AZX:-}" ]; then
    "$AZX" "$@"
  else
    cargo run --quiet --locked --profile quick --manifest-path "$(dirname "$0")/../Cargo.toml" -- "$@"
  fi
}

notice() {
  printf '==== %s\n\n' "$1"
  curl --fail --silent --show-error --location "$2"
  printf '\n'
}

if [ $# = 1 ]; then
  newest=$(azx list --json | jq --raw-output 'last.release')
  azx fetch "$newest" --source schema
  azx fetch arm
  provider=${AZX_SCHEMA_URL:-https://raw.githubusercontent.com/pulumi/pulumi-azure-native}/v$newest
  {
    notice "pulumi/pulumi-azure-native $newest: LICENSE" "$provider/LICENSE"
    notice "pulumi/pulumi-azure-native $newest: NOTICE" "$provider/NOTICE"
    notice "Azure/bicep-types-az: LICENSE" \
      "${AZX_ARM_LICENSE_URL:-https://raw.githubusercontent.com/Azure/bicep-types-az/main/LICENSE}"
  } >"$work/packs/NOTICES.txt"
else
  cp "$2" "$work/packs/NOTICES.txt"
  for source in "${@:3}"; do azx import "$source"; done
fi

# A pack each, so that a search of the release reads none of the catalog's names.
held=$(azx list --json | jq --raw-output '.[] | select(.origin == "cache") | .release')
for release in $held; do azx export "$work/packs/$release.azx" "$release"; done
mkdir -p "$folder"
cp "$work"/packs/* "$folder"
