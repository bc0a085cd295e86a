//! Any file can be read, and each game in it reads back the same once written.
#![no_main]

use tabiya_rules::pgn::{Entry, Reader};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for entry in Reader::new(file) {
        let Entry::Game(game) = entry.unwrap() else { continue };
        let written = game.to_string();
        let again: Vec<_> = Reader::new(written.as_bytes()).map(Result::unwrap).collect();
        let [Entry::Game(again)] = &again[..] else { panic!("{written:?} reads as {again:?}") };
        assert_eq!((&again.start, &again.line, again.result), (&game.start, &game.line, game.result), "{written:?}");
    }
});
