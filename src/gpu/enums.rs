//! What OpenGL's numbers for primitives and for GLSL's types stand for.

use crate::{
    glsl::{Access, Primitive, SamplerKind, Scalar, Type},
    preset::{Choice, Mode, TextureShape},
};

/// The primitive of the mode with that number.
pub fn primitive(gl_mode: i32) -> Option<Primitive> {
    Mode::from_gl(gl_mode as u32).map(Primitive::of)
}

/// An image is taken to be only read.
pub fn sampler_kind(gl_type: u32) -> SamplerKind {
    use glow::*;
    const KINDS: [(Access, Scalar); 7] = [
        (Access::Sample, Scalar::Float),
        (Access::Sample, Scalar::Int),
        (Access::Sample, Scalar::Uint),
        (Access::Compare, Scalar::Float),
        (Access::Load, Scalar::Float),
        (Access::Load, Scalar::Int),
        (Access::Load, Scalar::Uint),
    ];
    #[rustfmt::skip]
    const SHAPES: [(TextureShape, [u32; 7]); 4] = [
        (TextureShape::Flat, [
            SAMPLER_2D, INT_SAMPLER_2D, UNSIGNED_INT_SAMPLER_2D, SAMPLER_2D_SHADOW,
            IMAGE_2D, INT_IMAGE_2D, UNSIGNED_INT_IMAGE_2D,
        ]),
        (TextureShape::Cube, [
            SAMPLER_CUBE, INT_SAMPLER_CUBE, UNSIGNED_INT_SAMPLER_CUBE, SAMPLER_CUBE_SHADOW,
            IMAGE_CUBE, INT_IMAGE_CUBE, UNSIGNED_INT_IMAGE_CUBE,
        ]),
        (TextureShape::Array(0), [
            SAMPLER_2D_ARRAY, INT_SAMPLER_2D_ARRAY, UNSIGNED_INT_SAMPLER_2D_ARRAY, SAMPLER_2D_ARRAY_SHADOW,
            IMAGE_2D_ARRAY, INT_IMAGE_2D_ARRAY, UNSIGNED_INT_IMAGE_2D_ARRAY,
        ]),
        (TextureShape::Volume(0), [
            SAMPLER_3D, INT_SAMPLER_3D, UNSIGNED_INT_SAMPLER_3D, NONE,
            IMAGE_3D, INT_IMAGE_3D, UNSIGNED_INT_IMAGE_3D,
        ]),
    ];
    let known = SHAPES.iter().find_map(|(shape, numbers)| {
        let (access, scalar) = KINDS[numbers.iter().position(|&number| number == gl_type)?];
        Some(SamplerKind { shape: Some(*shape), scalar, access })
    });
    known.unwrap_or(SamplerKind { shape: None, ..SamplerKind::FLAT })
}

pub fn glsl_type(gl_type: u32) -> Type {
    use glow::*;
    const VECTORS: [(Scalar, [u32; 4]); 5] = [
        (Scalar::Float, [FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4]),
        (Scalar::Double, [DOUBLE, DOUBLE_VEC2, DOUBLE_VEC3, DOUBLE_VEC4]),
        (Scalar::Int, [INT, INT_VEC2, INT_VEC3, INT_VEC4]),
        (Scalar::Uint, [UNSIGNED_INT, UNSIGNED_INT_VEC2, UNSIGNED_INT_VEC3, UNSIGNED_INT_VEC4]),
        (Scalar::Bool, [BOOL, BOOL_VEC2, BOOL_VEC3, BOOL_VEC4]),
    ];
    // By columns, then by rows, each from 2 to 4.
    const MATRICES: [(Scalar, [[u32; 3]; 3]); 2] = [(Scalar::Float, FLOATS), (Scalar::Double, DOUBLES)];
    const FLOATS: [[u32; 3]; 3] = [
        [FLOAT_MAT2, FLOAT_MAT2x3, FLOAT_MAT2x4],
        [FLOAT_MAT3x2, FLOAT_MAT3, FLOAT_MAT3x4],
        [FLOAT_MAT4x2, FLOAT_MAT4x3, FLOAT_MAT4],
    ];
    const DOUBLES: [[u32; 3]; 3] = [
        [DOUBLE_MAT2, DOUBLE_MAT2x3, DOUBLE_MAT2x4],
        [DOUBLE_MAT3x2, DOUBLE_MAT3, DOUBLE_MAT3x4],
        [DOUBLE_MAT4x2, DOUBLE_MAT4x3, DOUBLE_MAT4],
    ];
    let find = |numbers: &[u32]| numbers.iter().position(|&number| number == gl_type);
    let vector = VECTORS.iter().find_map(|(scalar, numbers)| Some(Type::vector(*scalar, find(numbers)? + 1)));
    let matrix = MATRICES.iter().find_map(|(scalar, numbers)| {
        find(numbers.as_flattened()).map(|at| Type { scalar: *scalar, columns: at / 3 + 2, rows: at % 3 + 2 })
    });
    vector.or(matrix).unwrap_or(Type::vector(Scalar::Opaque, 1))
}
