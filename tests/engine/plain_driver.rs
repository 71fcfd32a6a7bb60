//! Shared with the window's tests.

/// Makes Mesa a plain 3.3 core driver that compiles no ES.
pub const OPENGL_33: [(&str, &str); 4] = [
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("MESA_GL_VERSION_OVERRIDE", "3.3FC"),
    ("MESA_GLSL_VERSION_OVERRIDE", "330"),
    (
        "MESA_EXTENSION_OVERRIDE",
        "-GL_ARB_ES2_compatibility -GL_ARB_ES3_compatibility -GL_ARB_ES3_1_compatibility \
         -GL_ARB_ES3_2_compatibility",
    ),
];
