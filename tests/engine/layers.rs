//! The top-level modules depend on one another in one direction only.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// From the bottom up. A module may use only those before it.
const ORDER: [&str; 25] = [
    "counts", "lines", "preset", "vertex", "mesh", "glsl", "scene", "rename", "trace", "arrange", "explain",
    "gpu", "driver", "doctor", "document", "course", "record", "export", "import", "calls", "run", "grading",
    "class", "ui", "cli",
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.to_owned())),
    }
}

/// The top-level modules that `code` names, in paths that start with `root`. `crate::{a::b, c}` gives `a` and `c`.
fn modules_named(code: &str, root: &str) -> Vec<String> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code: String = lines.flat_map(|line| [line, "\n"]).collect();
    let first_word = |text: &str| -> String {
        text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
    };
    let mut names = Vec::new();
    for path in code.split(root).skip(1) {
        let Some(group) = path.strip_prefix('{') else {
            names.push(first_word(path));
            continue;
        };
        names.push(first_word(group));
        let mut depth = 1;
        for (at, sign) in group.match_indices(['{', '}', ',']) {
            match sign {
                "{" => depth += 1,
                "}" if depth == 1 => break,
                "}" => depth -= 1,
                _ => names.extend((depth == 1).then(|| first_word(&group[at + 1..]))),
            }
        }
    }
    names.retain(|name| ORDER.contains(&name.as_str()));
    names
}

#[test]
fn paths_are_found_in_groups_and_in_code_but_not_in_comments() {
    let code = "use crate::{ui::{cli, gpu}, mesh};\n// crate::export\nlet x = crate::glsl::tokens(scene);";
    assert_eq!(modules_named(code, "crate::"), ["ui", "mesh", "glsl"]);
}

#[test]
fn a_module_uses_only_those_below_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for file in rust_files(&src) {
        let inside = file.strip_prefix(&src).unwrap().with_extension("");
        let module = inside.iter().next().unwrap().to_str().unwrap();
        if matches!(module, "lib" | "main") {
            continue;
        }
        let layer = |name: &str| {
            let place = ORDER.iter().position(|listed| *listed == name);
            place.unwrap_or_else(|| panic!("`{name}` has no place in ORDER"))
        };
        // Enough of `super::` leads to the crate's root too.
        let depth = inside.iter().filter(|name| *name != "mod").count();
        let (code, limit) = (fs::read_to_string(&file).unwrap(), layer(module));
        let used = ["crate::".to_owned(), "super::".repeat(depth)].map(|root| modules_named(&code, &root));
        let above = used.into_iter().flatten().filter(|name| layer(name) > limit);
        upward.extend(above.map(|name| format!("{} uses `{name}`", inside.display())));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
