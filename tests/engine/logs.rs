//! Compile and link logs in each vendor's shape.

use vertexlab::glsl::parse_log;

use crate::support::assert_none;

fn check((log, succeeded, expected): (&str, bool, &str)) -> Option<String> {
    let messages = parse_log(log, succeeded).into_iter();
    let found: Vec<_> =
        messages.map(|m| format!("{} {} {}", m.severity.name(), m.line.unwrap_or(0), m.text)).collect();
    (found.join(" | ") != expected).then(|| format!("{log:?} gives {found:?}"))
}

#[test]
fn every_vendors_shape() {
    let cases = [
        // NVIDIA
        ("0(38) : error C1008: undefined variable \"tint\"\n", false, "error 38 undefined variable \"tint\""),
        ("2(7) : warning C7011: implicit cast\r\n\0", true, "warning 7 implicit cast"),
        ("Vertex info\n-----------\n(0) : error C5145: no position\n", false, "error 0 no position"),
        ("0(9) : fatal error C9999: gave up", false, "error 9 gave up"),
        // Mesa
        (
            "0:114(12): error: `tint' undeclared\n0:3(1): warning: unused\n",
            false,
            "error 114 `tint' undeclared | warning 3 unused",
        ),
        ("0:2(10): preprocessor error: Unterminated #if\n", false, "error 2 Unterminated #if"),
        (
            "0:5(2): error: candidates are:\n0:5(2): error:    float f(float)\n",
            false,
            "error 5 candidates are:\n    float f(float)",
        ),
        ("error: vertex shader lacks `main'\n", false, "error 0 vertex shader lacks `main'"),
        // AMD
        (
            "Fragment shader failed to compile with the following errors:\n\
             ERROR: 0:89: error(#143) Undeclared identifier: tint\n\
             WARNING: 0:90: warning(#402) Implicit truncation\n\
             ERROR: error(#273) 1 compilation errors.  No code generated\n",
            false,
            "error 89 Undeclared identifier: tint | warning 90 Implicit truncation",
        ),
        ("Vertex shader was successfully compiled to run on hardware.\n", true, ""),
        // Intel, Apple, ANGLE and Adreno
        (
            "ERROR: 1:24: 'tint' : undeclared identifier \nERROR: 1:24: '' : compilation terminated \n\
             ERROR: 2 compilation errors.  No code generated.\n\n",
            false,
            "error 24 'tint' : undeclared identifier",
        ),
        ("WARNING: 0:? : '' : no precision\n", true, "warning 0 no precision"),
        ("ERROR: Input 'v' is not written\n", false, "error 0 Input 'v' is not written"),
        ("No errors.\n", true, ""),
        // Mali
        ("0:55: S0032: no default precision\n", false, "error 55 no default precision"),
        // A message may end like a header.
        ("0:4(1): error: unexpected info\n", false, "error 4 unexpected info"),
        ("", false, "error 0 the driver refused this without saying why"),
    ];
    assert_none(cases.map(check));
}
