//! Whatever FEN is accepted is a position that reads back the same, and whose moves lead to valid positions.
#![no_main]

use tabiya_rules::{Position, Variant};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for variant in [Variant::Standard, Variant::Chess960] {
        let Ok(position) = Position::from_fen(text, variant) else { continue };
        assert_eq!(position.to_string().parse().as_ref(), Ok(&position));
        assert_eq!(Position::from_fen(&position.to_x_fen(), Variant::Chess960).as_ref(), Ok(&position));
        for mv in position.legal_moves() {
            let child = position.play(mv).unwrap();
            assert_eq!(child.to_setup().build(), Ok(child));
        }
    }
});
