# shellcheck shell=bash
# Sourced by the scripts that try installed programs.

set -o errtrace
trap 'echo "failed: $BASH_COMMAND, at lines $LINENO ${BASH_LINENO[*]}" >&2' ERR

# Runs the script again on a display of its own. Give it the script's arguments.
use_own_display() {
    [ -z "${HAS_OWN_DISPLAY:-}" ] || return 0
    unset WAYLAND_DISPLAY XDG_CURRENT_DESKTOP
    HAS_OWN_DISPLAY=1 xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24 -noreset' "$0" "$@" || exit
    exit
}

# `!` would not stop the script.
not() {
    if "$@"; then return 1; fi
}

# Repeats a command until it succeeds.
eventually() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || { echo "gave up on: $*" >&2 && return 1; }
        sleep 0.2
    done
}

shows() {
    xdotool search --onlyvisible --name "$1"
}

# Waits for a window with this title, and ends its program.
expect_window() {
    eventually shows "$1"
    kill "$(xdotool search --onlyvisible --name "$1" getwindowpid)"
    eventually not shows "$1"
}

# Takes the command that starts Vertexlab. The folder has interleaved.ron, and scene.c built as scene.exe.
try_commands() {
    "$@" check interleaved.ron
    "$@" render interleaved.ron -o picture.png
    test -s picture.png
    "$@" run --check -o frame.ron --picture frame.png -- ./scene.exe
    test -s frame.png
    grep -q spacing frame.ron
    rm picture.png frame.png frame.ron
}
