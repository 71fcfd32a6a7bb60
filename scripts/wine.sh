# shellcheck shell=bash
# Sourced by the scripts that run the Windows build under Wine.

export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

# Makes WINEPREFIX, if it is not there.
prepare_wine() {
    local system=$WINEPREFIX/drive_c/windows/system32
    [ -d "$system" ] || { xvfb-run --auto-servernum wineboot --init && wineserver --wait; }
    # Rust's standard library needs this one function, which Wine lacks before version 9.
    [ -e "$system/bcryptprimitives.dll" ] || x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" -x c - <<'C'
unsigned char __stdcall SystemFunction036(void *, unsigned long);
__declspec(dllexport) int __stdcall ProcessPrng(void *bytes, unsigned long long count) {
    return SystemFunction036(bytes, count);
}
C
}
