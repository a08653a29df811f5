#!/usr/bin/env bash
# What the checks share.

# Debian keeps gnubg and its chess engines here.
PATH=$PATH:/usr/games

# step COMMAND...: runs it under a heading.
step() {
    printf '\n== %s (at %d s)\n' "$*" "$SECONDS"
    "$@"
}

apt_install() {
    local sudo=(env)
    [[ $EUID == 0 ]] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# read_words ARRAY: fills it with the words of standard input. macOS's bash 3.2 has no command for that.
read_words() { read -r -d '' -a "$1" || true; }

# need PROGRAM PACKAGE...
need() { command -v "$1" >/dev/null || apt_install "${@:2}"; }

# Tools that are slow to install are kept here between runs.
export CANJU_TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/canju

# conda_tool PROGRAM: puts it on the path, from conda-forge if the system lacks it.
conda_tool() {
    PATH=$PATH:$CANJU_TOOLS/$1/bin
    ! command -v "$1" >/dev/null || return 0
    command -v micromamba >/dev/null || { echo "error: install $1, or micromamba to fetch it" >&2; return 1; }
    micromamba create --quiet --yes --prefix "$CANJU_TOOLS/$1" --channel conda-forge "$1"
}

# Each thing is built once here, and builds and runs faster without this.
export CARGO_INCREMENTAL=0

# Release 0.1.0, to which docs/compatibility.md holds every later version.
RELEASE=97ad6d43df4647ddb1c778564d7d708a3af1012f

# unpack_release FOLDER: writes the release's source there, from this repository's history.
unpack_release() {
    if ! git cat-file -e "$RELEASE^{commit}" 2>/dev/null; then
        echo "error: this checkout lacks release 0.1.0, commit $RELEASE." >&2
        echo "If it is a shallow clone, run: git fetch --unshallow" >&2
        return 1
    fi
    mkdir -p "$1"
    git archive "$RELEASE" | tar -x -C "$1"
}

# some_tests ARGUMENT...: runs `cargo test` with a filter, and fails if that selects nothing.
some_tests() {
    local log status=0
    log=$(mktemp)
    cargo test "$@" 2>&1 | tee "$log" || status=1
    if ((status == 0)) && ! grep -qE '^test result: ok\. [1-9]' "$log"; then
        echo "error: no test was selected by: $*" >&2
        status=1
    fi
    rm "$log"
    return $status
}

# python_tools: puts maturin, the linters and pytest on the path, in an environment of their own.
python_tools() {
    local tools=$CANJU_TOOLS/python
    [[ -d $tools ]] || python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check -r host/python/requirements-dev.txt
    PATH=$tools/bin:$PATH
}

# javascript_tools: puts the linter and the type checker on the path.
javascript_tools() {
    (cd tests/browser && { npm ls >/dev/null 2>&1 || npm ci --silent; })
    PATH=$PWD/tests/browser/node_modules/.bin:$PATH
}

# check_header FOLDER HEADER: fails unless the header is what cbindgen makes of the folder's source.
check_header() {
    local tools=${CARGO_TARGET_DIR:-$PWD/target}/tools
    # Versions before 0.28 cannot read Rust 2024. Debian 12 has a newer one under another name.
    PATH=$tools/bin:$PATH
    if ! cbindgen --version 2>/dev/null | grep -q ' 0\.29\.'; then
        apt_install cbindgen-web || cargo install --locked --debug --root "$tools" --version '~0.29' cbindgen
    fi
    (cd "$1" && cbindgen --quiet | diff -u "$2" -)
}

# build_debug: builds the command and the libraries. Naming any test gives the dependencies the
# features that they have in `cargo test --workspace`, so that its build is used again.
build_debug() {
    PYO3_BUILD_EXTENSION_MODULE=1 cargo build --locked --quiet --workspace --lib --bins --test cache
}
