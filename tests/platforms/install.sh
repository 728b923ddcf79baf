# shellcheck shell=bash
# Finds the tools that `run` needs, and installs those that are missing. Nothing here asks a question.

rust_version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' ../../nsl-runtime/Cargo.toml)
rust_targets=(x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu wasm32-unknown-unknown)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/nsl-platforms

fail() {
    echo "tests/platforms: $*" >&2
    exit 1
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@")
    if ((EUID == 0)); then "${command[@]}"; else sudo --non-interactive "${command[@]}"; fi
}

install_package() {
    command -v apt-get >/dev/null || return
    echo "installing $1" >&2
    # Lists that cannot be refreshed may still be good enough.
    [[ -v refreshed_lists ]] || apt_get update || true
    refreshed_lists=1
    apt_get install --yes --no-install-recommends "$1" >/dev/null
}

# require_command COMMAND PACKAGE
require_command() {
    command -v "$1" >/dev/null || install_package "$2" || fail "$1 is missing; install it (on Debian: $2)"
}

require_c_library() {
    local -A debian_names=([x86_64]=amd64 [aarch64]=arm64 [powerpc]=powerpc)
    local package=libc6-dev-${debian_names[$1]}-cross
    [[ -e /usr/$1-linux-gnu/lib/libc.so ]] || install_package "$package" ||
        fail "the C library in /usr/$1-linux-gnu is missing; install it (on Debian: $package)"
}

# Puts the toolchain in this folder first on the PATH, if it has all its parts.
use_rust_in() {
    local part
    [[ -x $1/bin/cargo ]] || return
    for part in src "${rust_targets[@]}"; do
        [[ -d $1/lib/rustlib/$part ]] || return
    done
    PATH=$1/bin:$PATH
}

use_rust_from_rustup() {
    local folder
    folder=$(RUSTUP_AUTO_INSTALL=0 rustup run "$rust_version" rustc --print sysroot 2>/dev/null) && use_rust_in "$folder"
}

use_rust_from_conda() {
    [[ -e $cache/rust-$rust_version/complete ]] && use_rust_in "$cache/rust-$rust_version"
}

install_rust_with_rustup() {
    command -v rustup >/dev/null || return
    echo "installing Rust $rust_version with rustup" >&2
    RUSTUP_MAX_RETRIES=1 RUST_BACKTRACE=0 rustup toolchain install "$rust_version" --no-self-update --profile minimal \
        --component rust-src "${rust_targets[@]/#/--target=}"
}

install_rust_with_conda() {
    local folder=$cache/rust-$rust_version packages=(rust rust-src "${rust_targets[@]/#/rust-std-}")
    command -v micromamba >/dev/null || return
    echo "installing Rust $rust_version from conda-forge into $folder" >&2
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
        "${packages[@]/%/=$rust_version}" && touch "$folder/complete"
}

# The oldest Rust that the crates claim to support, so that building with it tests that claim too.
use_oldest_rust() {
    local lock
    mkdir -p "$cache"
    exec {lock}>"$cache/lock"
    flock "$lock"
    use_rust_from_rustup || use_rust_from_conda ||
        { install_rust_with_rustup && use_rust_from_rustup; } ||
        { install_rust_with_conda && use_rust_from_conda; } ||
        fail "Rust $rust_version is missing; install rustup or micromamba, and let it fetch that version" \
            "with rust-src and the targets ${rust_targets[*]}"
    exec {lock}>&-
}
