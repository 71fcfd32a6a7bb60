//! The functions and variables that GLSL provides, and where it does.

use std::{collections::HashMap, ops::RangeInclusive, sync::LazyLock};

use crate::{glsl::Dialect, preset::Stage};

pub struct BuiltIn {
    pub name: &'static str,
    pub help: &'static str,
    forms: Vec<(&'static str, Availability)>,
}

#[derive(Clone, Default)]
struct Availability {
    desktop: Option<RangeInclusive<u32>>,
    es: Option<RangeInclusive<u32>>,
    /// `all`, or the name of one.
    stage: &'static str,
}

static BUILT_INS: LazyLock<HashMap<&str, BuiltIn>> = LazyLock::new(|| {
    let (mut built_ins, mut availability) = (HashMap::new(), Availability::default());
    for line in include_str!("built_ins.txt").lines().filter(|line| !line.starts_with('#')) {
        let (signature, help) = line.split_once(" | ").unwrap_or((line, ""));
        if let Some(heading) = line.strip_prefix('[') {
            let mut parts = heading.split([' ', ']']);
            let mut next = || parts.next().unwrap_or_default();
            availability = Availability { desktop: versions(next()), es: versions(next()), stage: next() };
        } else if let Some(name) = signature.split([' ', '(', '[']).nth(1) {
            let built_in = built_ins.entry(name).or_insert(BuiltIn { name, help, forms: Vec::new() });
            built_in.forms.push((signature, availability.clone()));
        }
    }
    built_ins
});

fn versions(range: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = range.split_once("..")?;
    Some(first.parse().ok()?..=last.parse().unwrap_or(u32::MAX))
}

impl BuiltIn {
    /// In no particular order.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BUILT_INS.values()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS.get(name)
    }

    pub fn first_signature(&self) -> &'static str {
        self.forms[0].0
    }

    /// Empty where this stage or dialect lacks it.
    pub fn signatures(&self, stage: Stage, dialect: Dialect) -> Vec<&'static str> {
        let holds = |availability: &Availability| {
            let versions = if dialect.es { &availability.es } else { &availability.desktop };
            versions.as_ref().is_some_and(|versions| versions.contains(&dialect.version))
                && ["all", stage.field().name()].contains(&availability.stage)
        };
        self.forms
            .iter()
            .filter(|(_, availability)| holds(availability))
            .map(|(signature, _)| *signature)
            .collect()
    }
}
