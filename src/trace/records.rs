//! A stage's outputs as transform feedback recorded them, and how such numbers are shown.

use glam::DVec4;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::glsl::{ORIGIN, Output, Scalar};

/// What one pass of recording gave: each vertex's outputs, one after another.
#[derive(Debug, Serialize, Deserialize)]
struct Pass {
    #[serde(serialize_with = "write_words", deserialize_with = "read_words")]
    words: Vec<u32>,
    stride: usize,
}

/// Writes the words as one block of bytes, since there may be millions.
fn write_words<S: Serializer>(words: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(words))
}

fn read_words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
    let bytes = <&[u8]>::deserialize(deserializer)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Records {
    /// Each output, with its pass and its offset in that pass's stride.
    columns: Vec<(Output, usize, usize)>,
    passes: Vec<Pass>,
    /// The columns that are read for every vertex.
    position: Option<usize>,
    origin: Option<usize>,
}

impl Records {
    /// `words` holds these outputs for one vertex after another.
    pub fn add(&mut self, outputs: &[Output], words: Vec<u32>) {
        let mut stride = 0;
        for output in outputs {
            let column = |name| (output.name == name).then_some(self.columns.len());
            (self.position, self.origin) =
                (self.position.or(column("gl_Position")), self.origin.or(column(ORIGIN)));
            self.columns.push((output.clone(), self.passes.len(), stride));
            stride += output.components();
        }
        self.passes.push(Pass { words, stride });
    }

    pub fn len(&self) -> usize {
        self.passes.iter().map(|pass| pass.words.len() / pass.stride).min().unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The user's outputs, each with its number for [`Self::value`].
    pub fn outputs(&self) -> impl Iterator<Item = (usize, &Output)> {
        let outputs = self.columns.iter().map(|(output, ..)| output).enumerate();
        outputs.filter(|(_, output)| output.name != ORIGIN && output.name != crate::glsl::INSTANCE)
    }

    pub fn value(&self, column: usize, vertex: usize) -> Vec<f64> {
        let scalar = self.columns[column].0.glsl_type.scalar;
        self.words(column, vertex).iter().map(|&word| decode(scalar, word)).collect()
    }

    /// `gl_Position`; NaN where there is none.
    pub fn position(&self, vertex: usize) -> DVec4 {
        let words = self.position.and_then(|column| self.words(column, vertex).try_into().ok());
        words.map_or(DVec4::NAN, |words: [u32; 4]| {
            glam::Vec4::from_array(words.map(f32::from_bits)).as_dvec4()
        })
    }

    /// For an emitted vertex: its instance, the primitive that it came from, and its place in that run.
    pub fn origin(&self, vertex: usize) -> Option<[u32; 3]> {
        self.words(self.origin?, vertex).try_into().ok()
    }

    fn words(&self, column: usize, vertex: usize) -> &[u32] {
        let (output, pass, offset) = &self.columns[column];
        let start = vertex * self.passes[*pass].stride + offset;
        self.passes[*pass].words.get(start..start + output.components()).unwrap_or_default()
    }
}

/// The number that a shader takes these 32 bits for.
pub(super) fn decode(scalar: Scalar, bits: u32) -> f64 {
    match scalar {
        Scalar::Int => f64::from(bits as i32),
        Scalar::Uint => f64::from(bits),
        _ => f64::from(f32::from_bits(bits)),
    }
}

/// Short, but never hiding what a number is: a stray 4e-39 is not shown as 0.
pub fn shown(number: f64) -> String {
    match number.abs() {
        size if size.is_infinite() => if number < 0.0 { "-inf" } else { "inf" }.to_owned(),
        size if size.is_nan() => "NaN".to_owned(),
        size if size < 1e10 && number.fract() == 0.0 => format!("{}", number + 0.0),
        0.001..1e5 => format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        _ => format!("{number:.1e}"),
    }
}

/// `(0.6, -0.5)`, or a scalar alone.
pub fn shown_all(numbers: &[f64]) -> String {
    let list = numbers.iter().map(|&number| shown(number)).collect::<Vec<_>>().join(", ");
    if numbers.len() == 1 { list } else { format!("({list})") }
}
