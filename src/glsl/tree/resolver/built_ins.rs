//! The types of the language's own variables and functions.

use super::{Base, DataType, Facts, Node, Resolver};
use crate::glsl::{
    Scalar::{Bool, Float, Int, Uint},
    Type,
    built_ins::BuiltIn,
};

pub fn variable(name: &str) -> Facts {
    let signature = match name {
        "gl_CullDistance" => Some("float []"),
        "gl_SampleMask" | "gl_SampleMaskIn" => Some("int []"),
        "gl_ViewportIndex" | "gl_SampleID" => Some("int"),
        "gl_FragDepthEXT" => Some("float"),
        _ if name.starts_with("gl_Max") => {
            return Facts { is_constant: true, ..Some(Type::vector(Int, 1)).into() };
        }
        _ => BuiltIn::named(name).filter(|_| name.starts_with("gl_")).map(BuiltIn::first_signature),
    };
    let declared = |signature: &str| {
        Some(
            DataType::named(signature.split(' ').next()?)?.array_of(signature.ends_with(']').then_some(None)),
        )
    };
    signature.and_then(declared).into()
}

impl Resolver<'_> {
    pub(super) fn built_in_call(&mut self, name: &str, arguments: &[Node<'_>]) -> Option<Type> {
        if let Base::Other(sampler) = self.type_of(arguments.first().copied()).base {
            return (!sampler.contains("image")).then(|| self.texture_lookup(name, &sampler, arguments));
        }
        let signature = BuiltIn::named(name)?.first_signature();
        let result = signature.split(' ').next()?;
        if let Some(second) = arguments.get(1).filter(|_| signature.contains("out ")) {
            self.facts[second.id].is_written = true;
        }
        let takes_floats = !matches!(name, "abs" | "sign" | "min" | "max" | "clamp")
            && result != "bvec"
            && ["(genType", "(vec", "(mat"].iter().any(|first| signature.contains(first));
        let same_kind =
            if signature.contains(", genI") || signature.contains(" int ") || signature.contains("out ") {
                1
            } else {
                arguments.len()
            };
        let operands = arguments.get(..same_kind)?;
        let Some(mut largest) = self.unify(operands) else { return Type::from_name(result) };
        if takes_floats && largest.is_integer() {
            operands.iter().for_each(|&operand| self.convert(operand, Float));
            largest.scalar = Float;
        }
        Some(match (name, result) {
            ("transpose", _) => Type { rows: largest.columns, columns: largest.rows, ..largest },
            ("outerProduct", _) => Type {
                rows: self.numeric(arguments[0])?.rows,
                columns: self.numeric(*arguments.get(1)?)?.rows,
                ..largest
            },
            ("intBitsToFloat" | "uintBitsToFloat", _) => Type { scalar: Float, ..largest },
            ("floatBitsToUint", _) => Type { scalar: Uint, ..largest },
            (_, "genIType") => Type { scalar: Int, ..largest },
            (_, "bvec" | "genBType") => Type { scalar: Bool, ..largest },
            _ => Type::from_name(result).unwrap_or(largest),
        })
    }

    fn texture_lookup(&mut self, name: &str, sampler: &str, arguments: &[Node<'_>]) -> Type {
        if name == "textureSize" {
            let sides = if sampler.contains("3D") {
                3
            } else {
                2 - usize::from(sampler.contains("1D") || sampler.contains("Buffer"))
            };
            return Type::vector(Int, sides + usize::from(sampler.contains("Array")));
        }
        // The argument that is an offset in texels, or a channel, stays an integer.
        let offset = 2 + usize::from(name.contains("Lod")) + 2 * usize::from(name.contains("Grad"));
        for (nth, &argument) in arguments.iter().enumerate() {
            let is_offset = nth == offset && (name.ends_with("Offset") || name.contains("Gather"));
            if !name.starts_with("texelFetch") && !is_offset {
                self.convert(argument, Float);
            }
        }
        match sampler.split("sampler").next() {
            Some("i") => Type::vector(Int, 4),
            Some("u") => Type::vector(Uint, 4),
            _ => Type::vector(
                Float,
                if sampler.ends_with("Shadow") && name.starts_with("texture") { 1 } else { 4 },
            ),
        }
    }
}
