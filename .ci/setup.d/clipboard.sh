#!/usr/bin/env bash
# The real parts that the clipboard is tested with.
set -euo pipefail

missing=()
command -v Xvfb >/dev/null || missing+=(xvfb)
command -v xclip >/dev/null || missing+=(xclip)
command -v tmux >/dev/null || missing+=(tmux)
command -v screen >/dev/null || missing+=(screen)
command -v ssh >/dev/null || missing+=(openssh-client)
[ -x /usr/sbin/sshd ] || missing+=(openssh-server)
[ ${#missing[@]} -eq 0 ] || apt-get install -y -qq --no-install-recommends "${missing[@]}"

# The tests start an sshd of their own on loopback, which refuses to run without this folder.
mkdir -p /run/sshd
