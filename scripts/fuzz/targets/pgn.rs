//! Any file can be read, and each game in it is written the same once read back.
#![no_main]

use tabiya_rules::pgn::{Entry, Reader};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for entry in Reader::new(file) {
        let Entry::Game(game) = entry.unwrap() else { continue };
        let written = game.to_string();
        let again: Vec<_> = Reader::new(written.as_bytes()).map(Result::unwrap).collect();
        let [Entry::Game(again)] = &again[..] else { panic!("{written:?} reads as {again:?}") };
        let words = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!((&again.start, words(&again.to_string())), (&game.start, words(&written)), "{written:?}");
    }
});
