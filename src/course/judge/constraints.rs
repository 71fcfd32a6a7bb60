//! The checks that need no picture: locked fields and budgets.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::{Fault, Verdict, goal::Facts};
use crate::{
    counts::counted,
    glsl::{include, tokens},
    preset::{Change, Checks, Data, Field, FieldPath, Preset, Stage, Value},
    scene::Scene,
};

/// A field that is locked because a shader is. Both are addresses.
#[derive(Serialize, Deserialize)]
pub struct ImpliedLock {
    field: String,
    shader: String,
}

fn locked(start: &Preset) -> &[String] {
    start.exercise.as_ref().map_or(&[], |exercise| &exercise.locked)
}

/// Whatever could do a locked shader's work for it, as far as the solution leaves that alone: another source for
/// its stage, a wrapper, and for a stage that places vertices, a stage that the draw does not have.
pub fn implied_locks(start: &Preset, solution: &Scene) -> Vec<ImpliedLock> {
    let mut implied = Vec::new();
    let paths: Vec<FieldPath> =
        locked(start).iter().filter_map(|address| start.path_of(address).ok()).collect();
    for (index, stage, _) in start.stages() {
        let (draw, field) = (&start.draws[index], |name| FieldPath::draw(index).field(name));
        let is_locked = |at: FieldPath| paths.iter().any(|lock| at.starts_with(lock));
        if !is_locked(field(stage.field())) && !is_locked(start.source_path(index, stage)) {
            continue;
        }
        let mut fields = vec![field(stage.field())];
        if matches!(stage, Stage::Vertex | Stage::Fragment) {
            fields.push(field(Field::WRAPPERS).field(stage.field()));
        }
        fields.extend(draw.wrappers.of(stage).map(|name| FieldPath::root(Field::SHADERS).key(name)));
        let absent =
            Stage::DRAWING.iter().filter(|&&other| stage != Stage::Fragment && draw.source(other).is_none());
        fields.extend(absent.map(|other| field(other.field())));
        let shader = start.address_of(&field(stage.field()));
        let lock = |at| ImpliedLock { field: start.address_of(at), shader: shader.clone() };
        implied.extend(fields.iter().map(lock));
    }
    let (had, solved) = (normalized(&Scene::new(start)), normalized(solution));
    implied.retain(|lock| changed_field(&had, &solved, &lock.field).is_none());
    implied
}

/// Where the field at this address stands in `has`, if it is not as in `had`.
fn changed_field(had: &Preset, has: &Preset, address: &str) -> Option<FieldPath> {
    // A draw or a buffer that was renamed is still in its place.
    let at = has.path_of(address).or_else(|_| had.path_of(address)).ok()?;
    (has.value_at(&at.to_string()) != had.value_at(address)).then_some(at)
}

pub fn locks(start: &Preset, solution: &Facts, work: &Scene, verdict: &mut Verdict) {
    if locked(start).is_empty() {
        return;
    }
    let (mut had, has) = (normalized(&Scene::new(start)), normalized(work));
    // A students' copy has none of the entries that the start does not use.
    for name in include::unused_entries(start) {
        if !has.shaders.contains_key(&name) {
            had.shaders.remove(&name);
        }
    }
    let stated = locked(start).iter().map(|address| (address, None));
    let implied = solution.implied_locks.iter().map(|lock| (&lock.field, Some(&lock.shader)));
    let fault = stated.chain(implied).find_map(|(address, shader)| {
        let path = had.path_of(address).ok()?;
        if let Some(at) = changed_field(&had, &has, address) {
            let message = match shader.filter(|shader| *shader != address) {
                Some(shader) => format!("`{shader}` is locked, so `{address}` may not stand in for it."),
                None => format!("`{address}` is locked, and has been changed."),
            };
            return Some(Fault::at(at, message));
        }
        // Or else a lock could be got round with a changed copy.
        let lists = [
            ("buffer", Field::BUFFERS, has.buffers.len(), solution.buffers.max(had.buffers.len())),
            ("draw", Field::DRAWS, has.draws.len(), solution.draws.max(had.draws.len())),
        ];
        let (noun, list, _, most) = lists
            .into_iter()
            .find(|(_, list, count, most)| count > most && path.index_in(*list).is_some())?;
        let message =
            format!("`{address}` is locked, so the work may have no more than {}.", counted(most, noun));
        Some(Fault::at(FieldPath::root(list).item(most), message))
    });
    verdict.note(None, "Locked fields are unchanged", fault);
}

pub fn budgets(checks: &Checks, work: &Scene, verdict: &mut Verdict) {
    let bytes = work.buffers().iter().map(|buffer| buffer.bytes().len()).sum();
    let budgets = [
        (Field::MOST_BYTES, Field::BUFFERS, "byte", bytes, checks.most_bytes),
        (Field::MOST_DRAWS, Field::DRAWS, "draw", work.preset().draws.len(), checks.most_draws),
    ];
    for (check, field, noun, used, most) in budgets {
        let Some(most) = most else { continue };
        let message =
            format!("The work takes {}, and the budget is {}.", counted(used, noun), counted(most, noun));
        let fault = (used > most as usize).then(|| Fault::at(FieldPath::root(field), message));
        verdict.note(Some(check.name()), format!("At most {}", counted(most, noun)), fault);
    }
}

pub fn fingerprint(scene: &Scene) -> String {
    hash(crate::preset::write(&normalized(scene)).lines())
}

/// The scene with each text as a hash of what counts in it, which is not comments, spacing, or where it is kept.
fn normalized(scene: &Scene) -> Preset {
    let (whole, mut normalized) = (scene.preset(), scene.preset().scene());
    let shared =
        whole.shaders.iter().map(|(name, source)| (FieldPath::root(Field::SHADERS).key(name), source));
    let of_draws = whole.stages().map(|(draw, stage, source)| (FieldPath::stage(draw, stage), source));
    for (at, source) in shared.chain(of_draws) {
        if let Ok(text) = include::expand(whole, source) {
            let code = hash(tokens(&text).filter(|token| token.is_code()).map(|token| token.text));
            Change::Set(at.to_string(), Value(format!("Text({code:?})").into())).apply(&mut normalized).ok();
        }
    }
    normalized.draws.iter_mut().for_each(|draw| draw.allow.clear());
    for (buffer, numbers) in normalized.buffers.iter_mut().zip(scene.buffers()) {
        let values = (0..numbers.count()).map(|number| (numbers.value(number) + 0.0).to_bits());
        buffer.data = Data::Numbers(hash(values).into());
    }
    normalized
}

fn hash(items: impl Iterator<Item = impl Hash>) -> String {
    let mut hasher = DefaultHasher::new();
    items.for_each(|item| item.hash(&mut hasher));
    hasher.finish().to_string()
}
