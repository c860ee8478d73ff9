# shellcheck shell=bash
# To be sourced, from the repository's root.

# Makes cargo able to compile for a target, and sets `target_flags` to what it must then be given. Where rustup cannot
# add the target, conda-forge's build of the same compiler takes over, with the library's source.
prepare_target() {
    local target=$1 version prefix
    target_flags=(--target "$target")
    if [[ -d $(rustc --print target-libdir --target "$target") ]] || rustup target add "$target"; then
        return
    fi
    version=$(rustc --version | cut -d' ' -f2)
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/wandwork-rust-$version
    if [[ ! -x $prefix/bin/cargo ]]; then
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --no-deps \
            "rust=$version" "rust-src=$version" \
            "rust-std-x86_64-unknown-linux-gnu=$version" "rust-std-x86_64-pc-windows-msvc=$version"
    fi
    export PATH=$prefix/bin:$PATH
    if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
        export RUSTC_BOOTSTRAP=1
        target_flags+=(-Zbuild-std)
    fi
}
