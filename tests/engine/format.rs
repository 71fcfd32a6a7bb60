//! The format and its manual.

use crate::support::in_repository;

#[test]
fn every_field_that_the_code_names_is_in_the_manual() {
    let pages = ["format", "teaching", "textures", "meshes", "importing"];
    let manual = pages
        .map(|page| std::fs::read_to_string(in_repository(&format!("docs/{page}.md"))).unwrap())
        .concat();
    for field in vertexlab::preset::Field::ALL {
        assert!(manual.contains(&format!("`{field}`")) || manual.contains(&format!("{field}:")), "{field}");
    }
}
