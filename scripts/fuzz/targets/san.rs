//! A FEN, a line end, and moves. Each is either explained, or legal and the same in every notation.
#![no_main]

use tabiya_rules::{Position, Variant};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (fen, moves) = text.split_once('\n').unwrap_or(("", text));
    let mut position: Position = fen.parse().unwrap_or_default();
    for word in moves.split(' ') {
        match position.parse_move(word) {
            Ok(mv) => {
                for spelling in [position.to_san(mv).unwrap(), mv.to_uci(Variant::Standard), mv.to_uci(Variant::Chess960)] {
                    assert_eq!(position.parse_move(&spelling), Ok(mv));
                }
                position = position.play(mv).unwrap();
            }
            // "a piece" is what an explanation falls back on when it has found no culprit.
            Err(error) => assert!(!error.to_string().contains("a piece"), "{error}"),
        }
    }
});
