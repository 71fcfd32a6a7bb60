//! What fuzzing starts from, and the inputs that it has found faults with.

#[path = "../../fuzz/parsers.rs"]
mod parsers;

use std::{fs, path::Path};

#[test]
fn every_parser_takes_its_seeds() {
    for (name, parser) in parsers::ALL {
        for seed in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name)).unwrap()
        {
            parser(&fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
