#!/usr/bin/env bash
# What the checks share.

# Debian keeps gnubg and its chess engines here.
PATH=$PATH:/usr/games

apt_install() {
    local sudo=()
    [[ $EUID == 0 ]] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# need PROGRAM PACKAGE...
need() { command -v "$1" >/dev/null || apt_install "${@:2}"; }
