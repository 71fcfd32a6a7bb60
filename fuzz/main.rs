//! Hands libFuzzer's inputs to the parser that `PARSER` names. `scripts/fuzz` builds and runs it.

#![no_main]

mod parsers;

use std::sync::LazyLock;

static PARSER: LazyLock<parsers::Parser> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").unwrap_or_default();
    parsers::ALL.into_iter().find(|(name, _)| *name == wanted).expect("PARSER names none of them").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| PARSER(input));
