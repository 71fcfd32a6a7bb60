//! An exercise's start and solution, and making one. The preset's own scene is the work so far.

use crate::{
    glsl::include,
    preset::{ChangeError, Exercise, Field, FieldPath, Preset, Uniform},
};

pub(super) fn path(field: Field) -> FieldPath {
    FieldPath::root(Field::EXERCISE).field(field)
}

/// The exercise as it was handed out. `None` for any other preset.
pub fn start(stored: &Preset) -> Option<Preset> {
    let mut start = stored.with_scene(&scenes(stored, &mut Vec::new())?.0);
    start.exercise.as_mut()?.reset.clear();
    Some(start)
}

/// The start with only what it needs. The solution, steps, and shaders or files that the start does not use could
/// all give the answer away.
pub fn handout(stored: &Preset) -> Option<Preset> {
    let mut copy = Preset { steps: Vec::new(), ..start(stored)? };
    for name in withheld_shaders(&copy) {
        copy.shaders.remove(&name);
    }
    let mut exercise = Exercise { solution: Vec::new(), ..copy.exercise.take()? };
    exercise.locked.retain(|address| copy.path_of(address).is_ok());
    copy.exercise = Some(exercise);

    let named: Vec<String> =
        copy.asset_paths().into_keys().map(str::to_owned).chain(copy.note_images()).collect();
    copy.assets.0.retain(|name, _| named.contains(name));
    let (mut embedded, sources) = (copy.embedded.clone(), copy.asset_sources());
    embedded.retain(|name, _| named.contains(name) || sources.contains_key(name.as_str()));
    Some(Preset { embedded, ..copy })
}

/// The entries of `shaders` that the start does not use. One that is locked by name is a helper for the task.
pub fn withheld_shaders(start: &Preset) -> Vec<String> {
    let locked = locked(start);
    let mut unused = Vec::from_iter(include::unused_entries(start));
    unused.retain(|name| !locked.contains(&FieldPath::root(Field::SHADERS).key(name)));
    unused
}

/// The buffers and textures that students get although the start reads none of them. They are in sight, and often
/// what the task is about, so the teacher is told and decides.
pub fn unread_parts(start: &Preset) -> Vec<&str> {
    let read = || start.draws.iter().flat_map(|draw| draw.buffers(|_| true));
    let sampled =
        || start.draws.iter().flat_map(|draw| draw.uniforms.values()).filter_map(Uniform::texture_name);
    let is_read = |name: &str| read().any(|other| other == name) || start.holds_texels(name);
    let buffers = start.buffers.iter().map(|buffer| &*buffer.name).filter(|name| !is_read(name));
    let textures = start.textures.iter().map(|texture| &*texture.name);
    buffers.chain(textures.filter(|name| sampled().all(|other| other != *name))).collect()
}

/// The exercise with its solution as the work. `None` where that was stripped, and for any other preset.
pub fn solved(stored: &Preset) -> Option<Preset> {
    let (_, solution) = scenes(stored, &mut Vec::new()).filter(|_| !is_stripped(stored))?;
    Some(super::absorb(stored, 0, &stored.with_scene(&solution)))
}

pub fn is_stripped(stored: &Preset) -> bool {
    stored.exercise.as_ref().is_some_and(|exercise| exercise.goal.is_some() && exercise.solution.is_empty())
}

/// An exercise whose solution is the scene that is shown. So is its start, until [`set_start`].
pub fn make(shown: &Preset) -> Preset {
    Preset { steps: Vec::new(), exercise: Some(Exercise::default()), ..shown.clone() }
}

/// Makes the work the start, and keeps the solution.
pub fn set_start(stored: &Preset) -> Preset {
    let mut next = stored.clone();
    if let Some((exercise, (_, solution))) = next.exercise.as_mut().zip(scenes(stored, &mut Vec::new())) {
        exercise.reset.clear();
        if !is_stripped(stored) {
            exercise.solution = stored.changes_like(&exercise.solution, &seen_as(solution, stored));
        }
    }
    next
}

/// Makes the work the solution, and keeps the start.
pub fn set_solution(stored: &Preset) -> Preset {
    let mut next = stored.clone();
    if let Some((exercise, (start, _))) = next.exercise.as_mut().zip(scenes(stored, &mut Vec::new())) {
        let start = seen_as(start, stored);
        exercise.reset = stored.changes_like(&exercise.reset, &start);
        (exercise.solution, exercise.goal) = (start.changes_like(&exercise.solution, stored), None);
    }
    next
}

/// A teacher who looks round on the way does not mean students to find that camera. Placing it is the task
/// only where nothing else differs.
fn seen_as(scene: Preset, work: &Preset) -> Preset {
    let mut seen = scene.clone();
    seen.camera.place_as(&work.camera);
    if seen.changes_to(work).is_empty() { scene } else { seen }
}

/// The locked fields, as they stand in the work. Whatever starts with one of these paths is locked too.
pub fn locked(stored: &Preset) -> Vec<FieldPath> {
    let addresses = stored.exercise.iter().flat_map(|exercise| &exercise.locked);
    addresses.filter_map(|address| stored.path_of(address).ok()).collect()
}

/// The start and the solution.
pub(super) fn scenes(stored: &Preset, misfits: &mut Vec<ChangeError>) -> Option<(Preset, Preset)> {
    let exercise = stored.exercise.as_ref()?;
    let start = stored.changed(&exercise.reset, &path(Field::RESET), misfits);
    let solution = start.changed(&exercise.solution, &path(Field::SOLUTION), misfits);
    Some((start, solution))
}

pub(super) fn misfits(stored: &Preset) -> Vec<ChangeError> {
    let mut misfits = Vec::new();
    if let Some((exercise, (start, _))) = stored.exercise.as_ref().zip(scenes(stored, &mut misfits)) {
        misfits.extend(exercise.locked.iter().enumerate().filter_map(|(index, address)| {
            let why = format!("`{address}` cannot be locked: {}.", start.path_of(address).err()?);
            Some(ChangeError { at: path(Field::LOCKED).item(index), why })
        }));
        let is_set = |name: &&String| start.draws.iter().any(|draw| draw.uniforms.contains_key(*name));
        misfits.extend(exercise.checks.inputs.keys().filter(|name| !is_set(name)).map(|name| ChangeError {
            at: path(Field::CHECKS),
            why: format!("`{name}` is listed as an input, but no draw of the start has such a uniform."),
        }));
        let names = exercise.checks.names();
        misfits.extend(exercise.checks.points.keys().filter(|name| !names.contains(&name.as_str())).map(
            |name| ChangeError {
                at: path(Field::CHECKS),
                why: format!("`{name}` is given points, but the checks are `{}`.", names.join("`, `")),
            },
        ));
    }
    misfits
}
