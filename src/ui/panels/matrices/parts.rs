//! The fields that a built-in matrix is made of.

use egui::Ui;

use crate::{
    preset::{Draw, Field, FieldPath, Model, Preset, Real, Uniform},
    trace::{shown, shown_all},
    ui::{
        panel_context::PanelContext,
        panels::uniforms::{name_width, transforms},
        widgets::Form,
    },
};

/// A camera is an entry of `cameras`, or `None` for the main one.
#[derive(Clone, PartialEq)]
pub enum Part {
    Model,
    View(Option<String>),
    Projection(Option<String>),
}

impl Part {
    pub fn all(preset: &Preset) -> Vec<Self> {
        let cameras = [None].into_iter().chain(preset.cameras.keys().cloned().map(Some));
        let of_cameras = cameras.flat_map(|camera| [Self::View(camera.clone()), Self::Projection(camera)]);
        [Self::Model].into_iter().chain(of_cameras).collect()
    }

    pub fn of(source: &Uniform, draw: &Draw) -> Vec<Self> {
        use Uniform::{InverseProjection, ModelViewProjection, Projection, ViewProjection};
        let (camera, source) = source.through_camera(draw);
        let (camera, is_only_projection) =
            (camera.map(str::to_owned), matches!(source, Projection | InverseProjection));
        let parts = [
            (source.uses_model(), Self::Model),
            (source.uses_camera() && !is_only_projection, Self::View(camera.clone())),
            (
                is_only_projection || matches!(source, ViewProjection | ModelViewProjection),
                Self::Projection(camera),
            ),
        ];
        parts.into_iter().filter_map(|(is_used, part)| is_used.then_some(part)).collect()
    }

    pub fn is_of_named_camera(&self) -> bool {
        matches!(self, Self::View(Some(_)) | Self::Projection(Some(_)))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Model => "model".to_owned(),
            Self::View(camera) => format!("view of {}", camera.as_deref().unwrap_or("the camera")),
            Self::Projection(camera) => {
                format!("projection of {}", camera.as_deref().unwrap_or("the camera"))
            }
        }
    }

    fn path(&self, draw: usize) -> FieldPath {
        match self {
            Self::Model => FieldPath::draw(draw).field(Field::MODEL),
            Self::View(None) | Self::Projection(None) => FieldPath::root(Field::CAMERA),
            Self::View(Some(name)) | Self::Projection(Some(name)) => {
                FieldPath::root(Field::CAMERAS).key(name)
            }
        }
    }

    pub fn fields(&self, draw: usize) -> impl Iterator<Item = FieldPath> + use<> {
        let fields: &[Field] = match self {
            Self::Model => &[Field::SCALE, Field::ROTATE, Field::SPIN, Field::TRANSLATE],
            Self::View(_) => &[Field::EYE, Field::TARGET, Field::UP],
            Self::Projection(_) => &[Field::FOV, Field::ORTHOGRAPHIC, Field::NEAR, Field::FAR],
        };
        let (path, fields) = (self.path(draw), fields.to_vec());
        fields.into_iter().map(move |field| path.field(field))
    }

    /// Whether that is one of its fields, or all of them.
    pub fn has(&self, at: &FieldPath, draw: usize) -> bool {
        *at == self.path(draw) || self.fields(draw).any(|field| at.starts_with(&field))
    }

    pub fn summary(&self, preset: &Preset, draw: &Draw) -> String {
        let numbers = |reals: [Real; 3]| shown_all(&reals.map(|real| real.0));
        match self {
            Self::View(name) if let Some(camera) = preset.camera_named(name.as_deref()) => {
                format!("eye {}, looking at {}", numbers(camera.eye), numbers(camera.target))
            }
            Self::Projection(name) if let Some(camera) = preset.camera_named(name.as_deref()) => {
                let kind = match camera.orthographic {
                    Some(height) => format!("orthographic, {} high", shown(height.0)),
                    None => format!("perspective, {}°", shown(camera.fov.0)),
                };
                format!("{kind}, near {}, far {}", shown(camera.near.0), shown(camera.far.0))
            }
            Self::Model if draw.model == Model::default() => "changes nothing yet".to_owned(),
            Self::Model => "scale, then rotate, then translate".to_owned(),
            _ => String::new(),
        }
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut PanelContext<'_>, draw: usize) {
        let form = Form::new(self.path(draw), cx.marks, name_width(ui)).salted("matrices");
        let (name, show): (_, fn(&mut Ui, &Form<'_>, &mut _)) = match self {
            Self::Model => return transforms::model(ui, &form, &mut cx.draft.draws[draw].model),
            Self::View(name) => (name, transforms::view),
            Self::Projection(name) => (name, transforms::projection),
        };
        match name {
            Some(name) => cx
                .draft
                .cameras
                .get_mut(name)
                .into_iter()
                .for_each(|it| show(ui, &form.clone().named(name), it)),
            None => show(ui, &form, &mut cx.draft.camera),
        }
    }
}
