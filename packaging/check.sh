#!/usr/bin/env bash
# Installs each of this platform's packages in FOLDER as a user would, in a scratch folder, and uses it with an
# empty home folder. On Linux, where the system allows it, azx also runs with no network at all.
#
#   packaging/check.sh FOLDER                  the packages that packaging/build.sh made
#   packaging/check.sh FOLDER --no-packs       the same, for a binary that carries no packs
#   packaging/check.sh --git [CARGO_FLAG]...   `cargo install --git` of this checkout's last commit, with the
#                                              packs in AZX_BUILT_IN_PACKS; `--debug` is the dev profile
#   packaging/check.sh --binary FILE           a copy of one binary
#
# It needs python3, npm and jq.
set -euo pipefail

fail() {
  echo "$0: $1" >&2
  exit 1
}

[ $# -gt 0 ] || fail "give a FOLDER of packages, --git or --binary FILE"
checkout=$(cd "$(dirname "$0")/.." && pwd)
expects_packs=true
[ "${2:-}" != --no-packs ] || expects_packs=false
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/home" "$work/project"
printf 'name: shop\nruntime: python\n' >"$work/project/Pulumi.yaml"
echo pulumi-azure-native==3.15.0 >"$work/project/requirements.txt"
cat >"$work/project/__main__.py" <<'END'
from pulumi_azure_native import web

web.WebApp("site", resource_group_name="shop", vnet_route_all_enabled=True)
END
isolated=(env)
if unshare --map-root-user --net true 2>/dev/null; then isolated=(unshare --map-root-user --net); fi

# Runs the azx in the folder $bin. Nothing listens on the discard port.
azx() (
  cd "$work"
  "${isolated[@]}" env -i HOME="$work/home" PATH="$bin:$PATH" SYSTEMROOT="${SYSTEMROOT:-}" \
    AZX_CACHE_DIR="$work/home/cache" AZX_SHARED_DIR="$work/home/shared" \
    AZX_SCHEMA_URL=http://127.0.0.1:9 AZX_ARM_URL=http://127.0.0.1:9 "$bin/azx" "$@"
)

# expect CODE TEXT ARGUMENT...
expect() {
  local output code=0
  output=$(azx "${@:3}" 2>&1) || code=$?
  [[ $code = "$1" && $output = *"$2"* ]] || fail "azx ${*:3} should print $2 and exit with $1, but gave $code: $output"
}

check_answers() {
  expect 0 storage:StorageAccount search storage account --limit 1
  expect 0 "since release 3.16.0" timeline web:WebApp --path clientAffinityProxyEnabled
  expect 0 "storage.StorageAccount(" snippet storage:StorageAccount --lang python
  expect 1 vnetRouteAllEnabled diff 3.15.0 3.16.0 web:WebApp --breaking --exit-code
  expect 1 vnet_route_all_enabled check project --to 3.16.0
  expect 2 error: show storage:NoSuchThing
}

check_packs() {
  local carried flagged
  carried=$(azx list --json | jq '[.[] | select(.origin == "built-in" and .descriptions)]')
  flagged=$(jq --join-output 'map(select(.source == "schema.json")) | last.release // ""' <<<"$carried")
  [ -n "$flagged" ] || fail "no release has replacement flags; build the packs from a schema.json"
  expect 0 '"replaces":true' show storage:StorageAccount --release "$flagged" --json
  expect 0 '"description":' show storage:StorageAccount --json
  expect 0 '"description":' show Microsoft.Storage/storageAccounts --release arm --json
  [[ $(azx list --notices) = *bicep-types-az* ]] || fail "the notices do not name Azure's catalog"
}

# use NAME BIN [FOLDER], where FOLDER must hold the notices.
use() {
  bin=$2
  check_answers
  if $expects_packs; then check_packs; fi
  [ $# = 2 ] || [ -n "$(find "$3" -name NOTICES.txt -size +0)" ] || fail "$1 has no NOTICES.txt"
  [ -z "$(ls -A "$work/home")" ] || fail "$1 wrote to the home folder"
  echo "ok: $1, $(azx --version)"
}

check_wheel() {
  local scripts=$work/venv/bin
  python3 -m venv "$work/venv"
  [ -d "$scripts" ] || scripts=$work/venv/Scripts
  "$scripts/python" -m pip install --quiet --isolated --no-index "$1"
  use "the wheel" "$scripts" "$work/venv"
}

check_npm() {
  local install=(npm install --silent --offline --no-audit --no-fund --ignore-scripts --cache "$work/npm-cache")
  local global=$work/global/bin
  mkdir "$work/local" "$work/global"
  "${install[@]}" --prefix "$work/local" --save-dev "$@"
  use "npm, in a project" "$work/local/node_modules/.bin" "$work/local"
  "${install[@]}" --prefix "$work/global" --global "$@"
  [ -d "$global" ] || global=$work/global
  use "npm, global" "$global" "$work/global"
}

case $1 in
  --git)
    [ -d "${AZX_BUILT_IN_PACKS:-}" ] || fail "set AZX_BUILT_IN_PACKS to a folder that packaging/build-packs.sh has made"
    AZX_BUILT_IN_PACKS=$(cd "$AZX_BUILT_IN_PACKS" && pwd)
    commit=$(git -C "$checkout" rev-parse HEAD)
    cargo install --quiet --locked --git "file://$checkout" --rev "$commit" --root "$work/cargo" "${@:2}"
    use "cargo install --git" "$work/cargo/bin"
    ;;
  --binary)
    install -m 755 "${2:?give a FILE}" "$work/azx"
    use "the binary" "$work"
    ;;
  *)
    packages=$(cd "$1" && pwd)
    tar -xzf "$packages"/azx-[0-9]*.tar.gz -C "$work"
    use "the archive" "$work"/azx-[0-9]* "$work"/azx-[0-9]*
    check_npm "$packages"/azx-explorer-*.tgz
    for wheel in "$packages"/*.whl; do
      if [ -e "$wheel" ]; then check_wheel "$wheel"; else echo "skipped: there is no wheel"; fi
    done
    ;;
esac
