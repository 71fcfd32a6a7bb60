//! The address of a field, which ties a problem to its widget and to its line in the file.

use std::fmt;

use super::{Choice, Field, Stage};

/// For example `draws[0].attributes[1].offset`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(pub(super) Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Field(Field),
    Item(usize),
    Key(String),
    /// A file that the shader includes. It is no field of the preset, so it is not written out.
    Included(String),
}

impl FieldPath {
    /// A field of the preset itself.
    pub fn root(field: Field) -> Self {
        Self(vec![Step::Field(field)])
    }

    pub fn stage(draw: usize, stage: Stage) -> Self {
        Self::draw(draw).field(stage.field())
    }

    pub fn buffer(index: usize) -> Self {
        Self::root(Field::BUFFERS).item(index)
    }

    pub fn texture(index: usize) -> Self {
        Self::root(Field::TEXTURES).item(index)
    }

    pub fn target(index: usize) -> Self {
        Self::root(Field::TARGETS).item(index)
    }

    pub fn draw(index: usize) -> Self {
        Self::root(Field::DRAWS).item(index)
    }

    pub fn attribute(&self, index: usize) -> Self {
        self.field(Field::ATTRIBUTES).item(index)
    }

    pub fn field(&self, name: Field) -> Self {
        self.with(Step::Field(name))
    }

    pub fn item(&self, index: usize) -> Self {
        self.with(Step::Item(index))
    }

    pub fn key(&self, key: &str) -> Self {
        self.with(Step::Key(key.to_owned()))
    }

    /// A file that the shader at this path includes; `None` is the shader itself.
    pub fn including(&self, file: Option<&str>) -> Self {
        file.map_or_else(|| self.clone(), |file| self.with(Step::Included(file.to_owned())))
    }

    pub fn included(&self) -> Option<&str> {
        match self.0.last()? {
            Step::Included(file) => Some(file),
            _ => None,
        }
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    pub fn ends_with(&self, field: Field) -> bool {
        self.0.last() == Some(&Step::Field(field))
    }

    pub fn last_field(&self) -> Option<Field> {
        self.0.iter().rev().find_map(|step| if let Step::Field(field) = step { Some(*field) } else { None })
    }

    /// The item of the list `field` that this path goes through. Transform feedback's `buffers` are not the preset's.
    pub fn index_in(&self, field: Field) -> Option<usize> {
        let mut pairs =
            self.0.windows(2).take_while(|pair| pair[0] != Step::Field(Field::TRANSFORM_FEEDBACK));
        pairs.find_map(|pair| match pair {
            [Step::Field(name), Step::Item(index)] if *name == field => Some(*index),
            _ => None,
        })
    }

    /// The draw and stage, if this is the path of a shader or of a file that it includes.
    pub fn shader(&self) -> Option<(usize, Stage)> {
        let steps = &self.0[..self.0.len() - usize::from(self.included().is_some())];
        let [Step::Field(Field::DRAWS), Step::Item(draw), Step::Field(field)] = steps[..] else {
            return None;
        };
        Stage::ALL.iter().find(|stage| stage.field() == field).map(|&stage| (draw, stage))
    }

    fn with(&self, step: Step) -> Self {
        Self([self.0.as_slice(), &[step]].concat())
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Field(name) if position == 0 => write!(f, "{name}")?,
                Step::Field(name) => write!(f, ".{name}")?,
                Step::Item(index) => write!(f, "[{index}]")?,
                Step::Key(key) => write!(f, "[{key:?}]")?,
                Step::Included(_) => {}
            }
        }
        Ok(())
    }
}
