//! Random damage to any field. Whatever comes of it, nothing panics and no blank draw goes unexplained.

use vertexlab::preset::{Blend, Choice, Data, Field, Indices, Preset, Real, Rgba, Source, Uniform, reals};

use super::{SIZE, dice::Dice, findings, generator::Sample, report, seeds};
use crate::support::{Lab, assert_none, text};

fn choice<T: Choice>(dice: &mut Dice) -> T {
    dice.pick(T::ALL)
}

fn whole(dice: &mut Dice) -> i64 {
    let extremes =
        [i64::MIN, i64::MAX, i64::MAX / 4, i32::MAX.into(), i32::MIN.into(), 1 << 32, -1, 0, 256, 4000];
    if dice.chance(50) { dice.pick(&extremes) } else { dice.below(33) as i64 }
}

fn real(dice: &mut Dice) -> f64 {
    dice.pick(&[0.0, 0.0, 1.0, -1.0, 5.0, -40.0, 180.0, 1e-9, 1e30, f64::NAN, f64::INFINITY])
}

/// Drops, repeats or replaces a word, or cuts the text short.
fn garbled(dice: &mut Dice, text: &str, strays: &[&str]) -> String {
    let mut words: Vec<&str> =
        text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '.').collect();
    if words.is_empty() {
        return dice.pick(strays).to_owned();
    }
    let at = dice.below(words.len());
    match dice.below(6) {
        0 => words.truncate(dice.pick(&[0, 1, at])),
        1 => drop(words.remove(at)),
        2 => words[at] = dice.pick(&words),
        3 => words.insert(at, dice.pick(strays)),
        _ => words[at] = dice.pick(strays),
    }
    words.concat()
}

fn damage(dice: &mut Dice, preset: &mut Preset) {
    let (draw, buffer) = (dice.below(preset.draws.len()), dice.below(preset.buffers.len()));
    let (draw, buffer) = (&mut preset.draws[draw], &mut preset.buffers[buffer]);
    match dice.below(32) {
        0 => buffer.types = (0..dice.below(3)).map(|_| choice(dice)).collect(),
        1 | 2 => {
            let strays = ["NaN ", "1e99 ", "-1 ", "x ", "\n", "/*", "é", "70000 "];
            buffer.data = Data::Numbers(garbled(dice, buffer.data.text().unwrap(), &strays).into());
        }
        3 => buffer.data = Data::Numbers("".into()),
        4 => buffer.name = dice.pick(&["", "é"]).into(),
        5 => draw.mode = choice(dice),
        6 => draw.first = whole(dice),
        7 => draw.count = dice.chance(80).then(|| whole(dice)),
        8 => draw.instances = whole(dice),
        9 | 10 => {
            let (name, offset) = (buffer.name.clone(), if dice.chance(50) { 0 } else { whole(dice) });
            let name = draw.indices.take().map_or(name, |indices| indices.buffer);
            let indices = Indices {
                buffer: name,
                index_type: choice(dice),
                offset,
                restart: dice.chance(30),
                base_vertex: 0,
            };
            draw.indices = dice.chance(85).then_some(indices);
        }
        11 => (draw.state.cull, draw.state.front) = (Some(choice(dice)), choice(dice)),
        12 => (draw.state.depth, draw.state.wireframe) = (Some(choice(dice)), dice.chance(30)),
        13 => {
            draw.state.blend = Some(Blend {
                source: choice(dice),
                destination: choice(dice),
                equation: choice(dice),
                ..Blend::default()
            })
        }
        14 => {
            let camera = &mut preset.camera;
            let fields = [
                &mut camera.fov,
                &mut camera.near,
                &mut camera.far,
                &mut camera.eye[2],
                &mut camera.target[0],
            ];
            *fields.into_iter().nth(dice.below(5)).unwrap() = Real(real(dice));
        }
        15 => {
            (draw.model.scale[dice.below(3)], draw.model.translate[0]) = (Real(real(dice)), Real(real(dice)))
        }
        16 => preset.clear = Rgba(reals([(); 4].map(|()| real(dice)))),
        17 => {
            let name = draw.uniforms.keys().next().cloned().unwrap_or("viewMatrix".into());
            let value = Uniform::Value((0..dice.pick(&[0, 1, 16, 17])).map(|_| Real(real(dice))).collect());
            draw.uniforms.insert(name, dice.pick(&[value.clone(), value, Uniform::Time, Uniform::View]));
        }
        18..=21 => {
            let stages = [Some(&mut draw.vertex), Some(&mut draw.fragment), draw.geometry.as_mut()];
            if let Some(Some(Source::Text(glsl))) = stages.into_iter().nth(dice.below(3)) {
                let strays =
                    ["0.0", "0.0,", "-", "}", "(", "\u{a0}", "é", "/*", "return;", "discard;", "#", "in "];
                *glsl = garbled(dice, glsl, &strays).into();
            }
        }
        22 => draw.geometry = dice.pick(&[None, Some(text("")), Some(Source::Shared("none".into()))]),
        _ if draw.attributes.is_empty() => {}
        field => {
            let row = dice.below(draw.attributes.len());
            let own = &mut draw.attributes[row];
            match field {
                23 => own.size = whole(dice),
                24 => own.stride = whole(dice),
                25 => own.offset = whole(dice),
                26 => {
                    (own.component, own.normalized, own.integer) =
                        (choice(dice), dice.chance(30), dice.chance(30))
                }
                27 => own.divisor = whole(dice) as u32,
                28 => own.column = whole(dice) as u32,
                29 => (own.location, own.name) = (dice.chance(70).then(|| whole(dice) as u32), None),
                30 => (own.enabled, own.buffer) = (dice.chance(50), buffer.name.clone()),
                _ => drop(draw.attributes.remove(row)),
            }
        }
    }
}

#[test]
fn damage_never_panics_and_no_blank_draw_goes_unexplained() {
    let (mut lab, mut blanks) = (Lab::new(), 0);
    assert_none(seeds(20).map(|seed| {
        let mut dice = Dice::new("damage", seed);
        let mut preset = Sample::new(&mut dice, 8).preset();
        (0..dice.within(1..=3)).for_each(|_| damage(&mut dice, &mut preset));
        let explained = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let found = findings(&mut lab, &preset);
            // The window lets each fix be made alone.
            for fix in found.iter().flat_map(|finding| &finding.fix) {
                fix.apply(&mut preset.clone());
            }
            found
        }));
        let Ok(found) = explained else { return Some(report(&format!("panic {seed}"), &preset, &[])) };
        let whole = lab.draw(&preset, SIZE).picture;
        let silent = (0..preset.draws.len()).find(|&draw| {
            let mut without = preset.clone();
            without.draws.remove(draw);
            let is_blank = lab.draw(&without, SIZE).picture.pixels() == whole.pixels();
            blanks += usize::from(is_blank);
            is_blank
                && found
                    .iter()
                    .all(|finding| finding.at.index_in(Field::DRAWS).is_some_and(|other| other != draw))
        });
        silent.map(|draw| report(&format!("blank draw {draw} of {seed}"), &preset, &found))
    }));
    println!("{blanks} blank draws in {} damaged presets", seeds(20).count());
    assert!(blanks > 0);
}
