# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian or Ubuntu, after saying what.

# Loaded at run time: OpenGL with Mesa's software driver, and what a window needs on X11 and on Wayland.
libraries=(libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri libfontconfig1
    libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0 libwayland-egl1)
run_packages=(gcc libc6-dev "${libraries[@]}")

is_installed() {
    dpkg-query --show --showformat='${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'
}

apt_get() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq --yes --no-install-recommends "$@" >&2
}

# Installs the packages that running needs, and any that are given.
install_packages() {
    command -v cargo >/dev/null || {
        echo "Rust is missing. Install it from https://rustup.rs and try again." >&2
        exit 2
    }
    # Other systems come with these, or name them differently.
    command -v apt-get >/dev/null || return 0

    local package missing=()
    for package in "${run_packages[@]}" "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing system packages: ${missing[*]}" >&2
    apt_get update
    apt_get install "${missing[@]}"
}
