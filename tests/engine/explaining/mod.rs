//! Explanations, measured on generated presets: correct ones, ones with one mistake, and damaged ones.
//!
//! `EXPLAIN_SEEDS=1000..1050` picks other and more seeds, and `--nocapture` shows the tables.
//! `EXPLAIN_KIND=stride` keeps the kinds with that in their name, and `EXPLAIN_KEEP=folder` saves each
//! preset that went wrong.

mod damage;
mod dice;
mod generator;
mod mistakes;
mod oddities;
mod shading;
mod shapes;

use std::{env, fs, ops::Range, path::Path};

use dice::Dice;
use generator::Sample;
use mistakes::Kind;
use vertexlab::{
    explain::{Finding, explain},
    glsl::Severity,
    preset::{self, Preset},
    scene::{Moment, Picture, Scene},
};

use crate::support::{Lab, assert_none, is_the_picture};

const SIZE: [u32; 2] = [96, 96];

/// `times` seeds for each one that is asked for.
fn seeds(times: u64) -> Range<u64> {
    let asked = env::var("EXPLAIN_SEEDS").unwrap_or("0..5".into());
    let (start, end) = asked.split_once("..").expect("EXPLAIN_SEEDS is a range, such as 0..50");
    start.parse::<u64>().unwrap() * times..end.parse::<u64>().unwrap() * times
}

fn findings(lab: &mut Lab, preset: &Preset) -> Vec<Finding> {
    explain(&Scene::new(preset), Moment::new(SIZE, 0.0), &mut lab.0)
}

fn serious(lab: &mut Lab, preset: &Preset) -> Vec<Finding> {
    findings(lab, preset).into_iter().filter(|finding| finding.severity != Severity::Note).collect()
}

/// Says what was found, and saves the preset if asked to.
fn report(name: &str, preset: &Preset, found: &[Finding]) -> String {
    if let Some(folder) = env::var_os("EXPLAIN_KEEP") {
        let file = Path::new(&folder).join(name.replace(' ', "-") + ".ron");
        fs::write(file, preset::write(preset)).unwrap();
    }
    let said = found
        .iter()
        .map(|found| format!(" [{} {}: {} {:?}]", found.at, found.rule.id, found.message(), found.fix));
    format!("{name}:{}", said.collect::<String>())
}

#[test]
fn correct_presets_raise_no_alarm() {
    let mut lab = Lab::new();
    println!("{} correct presets", seeds(20).count());
    assert_none(seeds(20).map(|seed| {
        let preset = Sample::new(&mut Dice::new("correct", seed), [0, 15, 30][seed as usize % 3]).preset();
        let found = serious(&mut lab, &preset);
        (!found.is_empty()).then(|| report(&format!("correct {seed}"), &preset, &found))
    }));
}

struct Mistaken {
    preset: Preset,
    intended: Picture,
    blame: Vec<String>,
}

/// The first preset of this seed in which the mistake can be made, and shows.
fn mistaken(lab: &mut Lab, kind: &Kind, seed: u64) -> Mistaken {
    let mut dice = Dice::new(kind.name, seed);
    for _ in 0..20_000 {
        let mut sample = Sample::new(&mut dice, 4);
        let correct = sample.preset();
        let Some(fields) = (kind.make)(&mut sample, &mut dice) else { continue };
        let (preset, intended) =
            (sample.preset(), lab.draw(sample.intended.as_ref().unwrap_or(&correct), SIZE));
        let drawn = lab.draw(&preset, SIZE);
        let is_blank = intended.picture.pixels().iter().all(|pixel| *pixel == intended.picture.pixels()[0]);
        if is_blank
            || (drawn.problems.len() == intended.problems.len()
                && is_the_picture(&drawn.picture, &intended.picture))
        {
            continue;
        }
        let path =
            |field: String| match ["buffers", "camera", "clear"].iter().any(|top| field.starts_with(top)) {
                true => field,
                false => format!("draws[{}].{field}", sample.around.draws.len()),
            };
        return Mistaken {
            preset,
            intended: intended.picture,
            blame: fields.into_iter().map(path).collect(),
        };
    }
    panic!("no preset can show \"{}\"", kind.name);
}

/// As `check --fix` does it.
fn mended(lab: &mut Lab, mut preset: Preset, mut found: Vec<Finding>) -> Preset {
    for _ in 0..4 {
        if found.iter().all(|finding| finding.fix.is_none()) {
            break;
        }
        found.iter().flat_map(|finding| &finding.fix).for_each(|fix| fix.apply(&mut preset));
        found = serious(lab, &preset);
    }
    preset
}

fn measure(kinds: &[Kind]) {
    let mut lab = Lab::new();
    let (only, each) = (env::var("EXPLAIN_KIND").unwrap_or_default(), seeds(1).count());
    let all = [mistakes::LAYOUT, mistakes::DRAW, mistakes::BLANK, mistakes::SHADERS];
    assert!(
        all.into_iter().flatten().any(|kind| kind.name.contains(&only)),
        "no kind has `{only}` in its name"
    );
    let (mut table, mut misses, mut weak) = (String::new(), Vec::new(), Vec::new());
    let [mut made, mut blamed, mut single, mut determined, mut restored] = [0; 5];
    for kind in kinds.iter().filter(|kind| kind.name.contains(&only)) {
        let [mut right, mut alone, mut back] = [0; 3];
        for seed in seeds(1) {
            let Mistaken { preset, intended, blame } = mistaken(&mut lab, kind, seed);
            let mut found = findings(&mut lab, &preset);
            found.retain(|found| {
                found.severity != Severity::Note || (kind.noted && found.rule.id == "attribute-not-used")
            });
            let is_right = found
                .first()
                .is_some_and(|first| blame.iter().any(|at| first.at.to_string().starts_with(at)));
            let is_back = kind.determined && {
                let mended = mended(&mut lab, preset.clone(), found.clone());
                is_the_picture(&lab.draw(&mended, SIZE).picture, &intended)
            };
            let faults =
                [(!is_right, "blame"), (kind.determined && !is_back, "fix"), (found.len() > 1, "cards")];
            if let Some((_, fault)) = faults.iter().find(|(is_so, _)| *is_so) {
                misses.push(format!(
                    "{fault} ({}) {}",
                    blame[0],
                    report(&format!("{} {seed}", kind.name), &preset, &found)
                ));
            }
            right += usize::from(is_right);
            alone += usize::from(found.len() == 1);
            back += usize::from(is_back);
        }
        let fixed = if kind.determined { back.to_string() } else { "-".into() };
        table += &format!("{:36}{each:6}{right:8}{alone:10}{fixed:>10}\n", kind.name);
        weak.extend((right * 100 < each * 80).then_some(kind.name));
        (made, blamed, single) = (made + each, blamed + right, single + alone);
        (determined, restored) = (determined + each * usize::from(kind.determined), restored + back);
    }
    println!("{}\n\n{:36}  made  blamed  one card  restored\n{table}", misses.join("\n"), "kind");
    println!("{:36}{made:6}{blamed:8}{single:10}{restored:10} of {determined}", "all");
    assert!(weak.is_empty(), "under 80% are blamed on the right field: {weak:?}");
    assert!(blamed * 100 >= made * 95, "{blamed} of {made} are blamed on the right field");
    assert!(single * 100 >= made * 95, "{single} of {made} give one card");
    assert!(restored * 100 >= determined * 95, "{restored} of {determined} pictures are restored");
}

#[test]
fn layout_mistakes_are_blamed_and_mended() {
    measure(mistakes::LAYOUT);
}

#[test]
fn draw_mistakes_are_blamed_and_mended() {
    measure(mistakes::DRAW);
}

#[test]
fn blank_pictures_are_blamed_and_mended() {
    measure(mistakes::BLANK);
}

#[test]
fn shader_mistakes_are_blamed_and_mended() {
    measure(mistakes::SHADERS);
}
