#!/bin/sh
# Puts this copy of Vertexlab in your menu, and lets a double-click open presets with it. --remove undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=applications/vertexlab.desktop
icon=icons/hicolor/scalable/apps/vertexlab.svg
type=mime/packages/vertexlab.xml

case "$*" in
--remove) rm -f "$data/$entry" "$data/$icon" "$data/$type" ;;
"")
    case $here in *[\"\`\$\\%=]*)
        echo "A menu entry cannot name $here. Move it to a folder with a plainer name." >&2
        exit 1
        ;;
    esac
    for file in $entry $icon $type; do
        install -Dm644 "$here/share/$file" "$data/$file"
    done
    { grep -v '^Exec=' "$here/share/$entry" && echo "Exec=\"$here/bin/vertexlab\" %f"; } >"$data/$entry"
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
[ ! -d "$data/mime/packages" ] || update-mime-database "$data/mime"
# Not every desktop has this cache.
update-desktop-database "$data/applications" 2>/dev/null || true
