//! Keeps the child's copy of a scene and its plan up to date, sending only what it lacks.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::{
    glsl::Sources,
    gpu::Renderer,
    preset::{
        Bitmap, Buffer, Camera, Component, Draw, Format, Preset, Real, Rgba, Target, Texture, TextureShape,
    },
    scene::{Call, DrawPlan, Pass, Plan, Program, Resources, SamplerFeed, Scene, Texels, Write},
    vertex::{Block, Numbers},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Update<'a> {
    #[serde(borrow)]
    scene: Option<SceneData<'a>>,
    plan: Option<PlanData>,
}

/// The parts of a scene that drawing needs.
#[derive(Serialize, Deserialize)]
struct SceneData<'a> {
    revision: u64,
    settings: Settings,
    /// Each with its name and its revision.
    #[serde(borrow)]
    buffers: Vec<(String, u64, Bytes<'a>)>,
    /// Each with its shape and its levels, of which one that cannot be loaded has none.
    textures: Vec<(Texture, TextureShape, Vec<Vec<FaceData<'a>>>)>,
}

/// A face goes by its address in the parent.
type FaceData<'a> = (u64, [u32; 2], Format, Bytes<'a>);

/// Declares `Settings`, which has these fields of a preset.
macro_rules! settings {
    ($($field:ident: $type:ty,)+) => {
        #[derive(Serialize, Deserialize)]
        struct Settings { $($field: $type),+ }

        impl Settings {
            fn of(preset: &Preset) -> Self {
                Self { $($field: preset.$field.clone()),+ }
            }

            fn into_preset(self) -> Preset {
                Preset { $($field: self.$field,)+ ..Preset::default() }
            }
        }
    };
}

settings! {
    clear: Rgba,
    clear_depth: Real,
    keep: bool,
    srgb: bool,
    camera: Camera,
    cameras: BTreeMap<String, Camera>,
    values: BTreeMap<String, Vec<Real>>,
    samples: u32,
    targets: Vec<Target>,
    draws: Vec<Draw>,
}

#[derive(Serialize, Deserialize)]
enum Bytes<'a> {
    /// The child has them already.
    Held,
    Whole(#[serde(with = "serde_bytes")] &'a [u8]),
    /// The bytes of an earlier revision, with `bytes` in place from `start` on.
    Patched {
        revision: u64,
        start: usize,
        #[serde(with = "serde_bytes")]
        bytes: &'a [u8],
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct PlanData {
    programs: Vec<Sources>,
    draws: Vec<DrawData>,
    passes: Vec<Pass>,
    writes: Vec<Write>,
    previous_buffers: Vec<(usize, usize)>,
    builds_on_past: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct DrawData {
    /// Its place in `programs`.
    program: Option<usize>,
    call: Option<Call>,
    pass: usize,
    samplers: Vec<SamplerFeed>,
    resources: Resources,
}

/// The buffers or the images of the last two scenes, since judging goes to and fro between two. Both sides keep
/// one by the same steps, so the parent knows what the child has.
struct Held<T> {
    next: HashMap<u64, T>,
    current: HashMap<u64, T>,
    previous: HashMap<u64, T>,
}

impl<T> Default for Held<T> {
    fn default() -> Self {
        Self { next: HashMap::new(), current: HashMap::new(), previous: HashMap::new() }
    }
}

impl<T> Held<T> {
    fn take(&mut self, id: u64) -> Option<T> {
        self.next.remove(&id).or_else(|| self.current.remove(&id)).or_else(|| self.previous.remove(&id))
    }

    fn keep(&mut self, id: u64, value: T) {
        self.next.insert(id, value);
    }

    fn end_scene(&mut self) {
        let unused = std::mem::replace(&mut self.current, std::mem::take(&mut self.next));
        if !unused.is_empty() {
            self.previous = unused;
        }
    }
}

/// The parent's side.
#[derive(Default)]
pub struct Sent {
    revision: Option<u64>,
    plan: Option<PlanData>,
    buffers: Held<()>,
    /// Holding an image keeps its address from being used for another.
    faces: Held<Arc<Bitmap>>,
}

impl Sent {
    pub fn update<'a>(&mut self, scene: &'a Scene, plan: &Plan) -> Update<'a> {
        let is_new = self.revision.replace(scene.revision()) != Some(scene.revision());
        let plan = Some(PlanData::of(plan)).filter(|plan| is_new || self.plan.as_ref() != Some(plan));
        self.plan = plan.clone().or(self.plan.take());
        Update { scene: is_new.then(|| self.scene(scene)), plan }
    }

    fn scene<'a>(&mut self, scene: &'a Scene) -> SceneData<'a> {
        let Preset { buffers, textures, .. } = scene.preset();
        let buffer = |(buffer, numbers): (&Buffer, &'a Numbers)| {
            let bytes = match (self.buffers.take(numbers.revision()), numbers.last_change()) {
                (Some(()), _) => Bytes::Held,
                (None, Some((revision, changed))) if self.buffers.take(revision).is_some() => {
                    Bytes::Patched { revision, start: changed.start, bytes: &numbers.bytes()[changed] }
                }
                _ => Bytes::Whole(numbers.bytes()),
            };
            self.buffers.keep(numbers.revision(), ());
            (buffer.name.clone(), numbers.revision(), bytes)
        };
        let buffers = buffers.iter().zip(scene.buffers()).map(buffer).collect();
        let mut face = |bitmap: &'a Arc<Bitmap>| {
            let id = Arc::as_ptr(bitmap).addr() as u64;
            let bytes = self.faces.take(id).map_or(Bytes::Whole(&bitmap.bytes), |_| Bytes::Held);
            self.faces.keep(id, Arc::clone(bitmap));
            (id, bitmap.size, bitmap.format, bytes)
        };
        let texture = |(texture, texels): (&Texture, &'a Result<Texels, _>)| {
            let levels = texels
                .iter()
                .flat_map(|texels| &texels.levels)
                .map(|level| level.iter().map(&mut face).collect());
            (texture.clone(), texels.as_ref().map_or(texture.shape, |texels| texels.shape), levels.collect())
        };
        let textures = textures.iter().zip(scene.textures()).map(texture).collect();
        self.buffers.end_scene();
        self.faces.end_scene();
        SceneData { revision: scene.revision(), settings: Settings::of(scene.preset()), buffers, textures }
    }
}

impl Update<'_> {
    /// How many bytes of buffers the update carries.
    pub fn buffer_bytes(&self) -> usize {
        let length = |(.., bytes): &(_, _, Bytes<'_>)| match bytes {
            Bytes::Held => 0,
            Bytes::Whole(bytes) | Bytes::Patched { bytes, .. } => bytes.len(),
        };
        self.scene.iter().flat_map(|scene| &scene.buffers).map(length).sum()
    }
}

impl PlanData {
    fn of(plan: &Plan) -> Self {
        let (mut programs, mut places) = (Vec::new(), HashMap::new());
        let draw = |draw: &DrawPlan| {
            let program = draw.program.working.as_ref().map(|build| {
                *places.entry(Arc::as_ptr(build)).or_insert_with(|| {
                    programs.push(build.sources.clone());
                    programs.len() - 1
                })
            });
            DrawData {
                program,
                call: draw.call.clone(),
                pass: draw.pass,
                samplers: draw.samplers.clone(),
                resources: draw.resources.clone(),
            }
        };
        let draws = plan.draws.iter().map(draw).collect();
        Self {
            programs,
            draws,
            passes: plan.passes.clone(),
            writes: plan.writes.clone(),
            previous_buffers: plan.previous_buffers.clone(),
            builds_on_past: plan.builds_on_past,
        }
    }
}

/// The child's side.
#[derive(Default)]
pub struct Received {
    pub scene: Scene,
    pub plan: Plan,
    buffers: Held<Numbers>,
    faces: Held<Arc<Bitmap>>,
}

impl Received {
    /// Says whether anything has changed.
    pub fn apply(&mut self, Update { scene, plan }: Update<'_>, renderer: &mut Renderer) -> bool {
        scene.into_iter().for_each(|scene| self.take_scene(scene));
        let Some(PlanData { programs, draws, passes, writes, previous_buffers, builds_on_past }) = plan
        else {
            return false;
        };
        let builds: Vec<_> = programs.into_iter().map(|sources| renderer.compile(sources)).collect();
        renderer.keep_only(&builds);
        let draw = |DrawData { program, call, pass, samplers, resources }| {
            let working = program.map(|place| Arc::clone(&builds[place]));
            let program = Program { latest: working.clone().unwrap_or_default(), working };
            DrawPlan { program, call, pass, samplers, resources, ..DrawPlan::default() }
        };
        self.plan = Plan {
            draws: draws.into_iter().map(draw).collect(),
            passes,
            writes,
            previous_buffers,
            builds_on_past,
            ..Plan::default()
        };
        true
    }

    fn take_scene(&mut self, data: SceneData<'_>) {
        const IN_STEP: &str = "the parent knows what is held";
        let (revision, mut preset) = (data.revision, data.settings.into_preset());
        // While the old scene shares a buffer, a patch would have to copy it.
        self.scene = Scene::default();
        let (mut buffers, mut textures) = (Vec::new(), Vec::new());
        for (name, id, bytes) in data.buffers {
            let numbers = match bytes {
                Bytes::Held => self.buffers.take(id).expect(IN_STEP),
                Bytes::Whole(bytes) => {
                    Numbers::of_block(Block::Raw(Arc::new(bytes.to_vec())), &[Component::U8])
                }
                Bytes::Patched { revision, start, bytes } => {
                    self.buffers.take(revision).expect(IN_STEP).with_bytes(start, bytes)
                }
            };
            preset.buffers.push(Buffer { name, ..Buffer::default() });
            buffers.push(numbers.clone());
            self.buffers.keep(id, numbers);
        }
        for (texture, shape, levels) in data.textures {
            let mut face = |(id, size, format, bytes)| {
                let bitmap = match bytes {
                    Bytes::Whole(bytes) => Arc::new(Bitmap { size, format, bytes: bytes.to_vec() }),
                    _ => self.faces.take(id).expect(IN_STEP),
                };
                self.faces.keep(id, Arc::clone(&bitmap));
                bitmap
            };
            let levels: Vec<_> =
                levels.into_iter().map(|level| level.into_iter().map(&mut face).collect()).collect();
            preset.textures.push(texture);
            textures.push(if levels.is_empty() {
                Err("it has no texels".into())
            } else {
                Ok(Texels { shape, levels })
            });
        }
        self.buffers.end_scene();
        self.faces.end_scene();
        self.scene = Scene::from_parts(preset, buffers, textures, revision);
    }
}
