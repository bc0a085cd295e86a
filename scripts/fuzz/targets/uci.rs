//! Any bytes on stdin can be split into lines and parsed, down to the game and the limits.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for line in tabiya_rules::text::Lines::new(input) {
        tabiya::uci::exercise(&line.unwrap().text);
    }
});
