//! The words of the language.

use super::Type;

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
