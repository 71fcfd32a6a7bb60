# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this use its variables
# Sourced by the scripts that make and test packages.

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"

# Cargo is run from wherever the script was, so that a relative CARGO_TARGET_DIR means the same to both.
manifest=$root/Cargo.toml
target=${CARGO_TARGET_DIR:-$root/target}
[[ $target == /* ]] || target=$PWD/$target
packages=$target/packages
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$manifest")

umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Puts the manual into a folder.
copy_docs() {
    mkdir -p "$1"
    cp -R "$root"/{README.md,CHANGELOG.md,docs} "$1"
    chmod -R u=rwX,go=rX "$1"
}
