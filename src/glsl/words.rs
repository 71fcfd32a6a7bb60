//! The words of the language.

use super::Type;

/// The words that a shader is most likely to mean, where it has misspelt one.
pub fn all() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.split_ascii_whitespace().chain(COMMON.split_ascii_whitespace())
}

const COMMON: &str = "
    attribute bool break const continue discard else false float for highp if in int ivec2 ivec3 ivec4 layout location
    lowp main mat2 mat3 mat4 mediump out precision return sampler2D struct true uint uniform varying vec2 vec3 vec4 void
    while flat max_vertices points lines triangles line_strip triangle_strip gl_FragColor gl_FragCoord gl_FragDepth
    gl_FrontFacing gl_in gl_InstanceID gl_PointCoord gl_PointSize gl_Position gl_PrimitiveID gl_PrimitiveIDIn gl_VertexID";

pub fn is_keyword(word: &str) -> bool {
    is_qualifier(word)
        || matches!(
            word,
            "break"
                | "case"
                | "continue"
                | "default"
                | "discard"
                | "do"
                | "else"
                | "false"
                | "for"
                | "if"
                | "layout"
                | "precision"
                | "return"
                | "struct"
                | "subroutine"
                | "switch"
                | "true"
                | "while"
        )
}

pub fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "attribute"
            | "buffer"
            | "centroid"
            | "coherent"
            | "const"
            | "flat"
            | "highp"
            | "in"
            | "inout"
            | "invariant"
            | "lowp"
            | "mediump"
            | "noperspective"
            | "out"
            | "patch"
            | "precise"
            | "readonly"
            | "restrict"
            | "sample"
            | "shared"
            | "smooth"
            | "uniform"
            | "varying"
            | "volatile"
            | "writeonly"
    )
}

pub fn is_type(word: &str) -> bool {
    word == "void" || Type::from_name(word).is_some()
}

pub fn is_built_in(word: &str) -> bool {
    word.starts_with("gl_") || FUNCTIONS.split_ascii_whitespace().any(|function| function == word)
}

const FUNCTIONS: &str = "
    abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross degrees determinant dFdx dFdy
    distance dot EmitVertex EndPrimitive equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor fma
    fract fwidth greaterThan greaterThanEqual intBitsToFloat inverse inversesqrt isinf isnan length lessThan
    lessThanEqual log log2 matrixCompMult max min mix mod modf normalize not notEqual outerProduct pow radians
    reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch texture texture2D
    textureCube textureGrad textureLod textureProj textureSize transpose trunc uintBitsToFloat";
