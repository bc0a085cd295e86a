//! Moves and positions as people write them.

use tabiya_rules::{Epd, FenError, MoveError, Position, SetupError, Variant};

#[test]
fn loose_spellings_name_the_same_move() {
    let position: Position = "r3k3/1P6/8/3pP3/2p5/1B6/8/RN2K2R w KQq d6".parse().unwrap();
    let spellings = [
        ("e1g1", &["O-O", "0-0", "o-o", "e1h1", "O–O!?"][..]),
        ("b7a8q", &["bxa8=Q+", "bxa8Q", "b7xa8(Q)", "ba8q"]),
        ("e5d6", &["exd6", "exd6 e.p.", "e5:d6", "ed6"]),
        ("b1c3", &["Nc3", "♘c3", "♞c3", "Nb1-c3", "nc3"]),
        ("b3c4", &["Bxc4", "bxc4"]),
    ];
    for (uci, texts) in spellings {
        for text in texts {
            let read = position.parse_move(text).map(|mv| mv.to_uci(Variant::Standard));
            assert_eq!(read.as_deref(), Ok(uci), "{text}");
        }
    }
}

#[test]
fn an_illegal_move_is_explained() {
    for (fen, text, reason) in [
        ("4k3/8/8/8/2b5/8/8/4K2R w K", "O-O", "the king would cross f1, which the bishop on c4 attacks"),
        ("4k1r1/8/8/8/8/8/8/4K2R w K", "e1g1", "the king would land on g1, which the rook on g8 attacks"),
        ("4k3/8/8/8/8/8/8/4K2R w -", "O-O", "lost the right to castle"),
        ("4k3/4r3/8/8/8/8/8/4K2R w K", "O-O", "out of the check from the rook on e7"),
        ("4k3/8/8/b7/8/2N5/8/4K3 w", "Ne4", "the knight is pinned to its king by the bishop on a5"),
        ("4k3/8/8/b7/8/8/8/4K2R w", "Rh2", "still be in check from the bishop on a5"),
        ("3rk3/8/8/8/8/8/8/4K3 w", "Kd1", "in check on d1, which the rook on d8 attacks"),
        ("4k3/8/8/4p3/4P3/8/8/4K3 w", "e5", "the pawn on e5 blocks the pawn"),
        ("4k3/8/8/8/4P3/8/8/4K3 w", "exd5", "it can take nothing on d5"),
        ("4k3/P7/8/8/8/8/8/4K3 w", "a8", "must become a queen"),
        ("4k3/8/8/8/8/8/8/4K3 w", "Qd4", "White has no queen"),
        ("4k3/8/8/8/8/8/8/4K3 w", "a2a4", "White has no piece on a2"),
        ("k3r3/8/8/2PpP3/8/8/8/4K3 w - d6", "exd6", "the pawn is pinned to its king by the rook on e8"),
    ] {
        let error = fen.parse::<Position>().unwrap().parse_move(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    let two_knights: Position = "4k3/8/8/8/8/5N2/8/1N2K3 w".parse().unwrap();
    assert!(
        matches!(two_knights.parse_move("Nd2"), Err(MoveError::Ambiguous { choices, .. }) if choices == ["Nbd2", "Nfd2"])
    );
}

#[test]
fn what_a_buffer_cannot_hold_or_a_fen_cannot_mean_is_refused() {
    let read = str::parse::<Position>;
    let crowded = read("rnbqkbnr/pppppppp/8/8/8/NNNN4/PPPPPPPP/RNBQKBNR w");
    assert!(matches!(crowded, Err(FenError::Setup(SetupError::TooManyPieces { count: 20, .. }))));
    assert!(matches!(read("4k3/8/8/8/8/8/8/4K3 w - - 0 1 moves e1e2"), Err(FenError::TrailingText(_))));
    assert!(matches!(read("4k3/8/8/8/8/8/8/4K3 w - - x 1"), Err(FenError::HalfmoveClock(_))));
}

#[test]
fn epd_keeps_its_operations_and_counters() {
    let epd: Epd = r#"4k3/8/8/8/8/8/8/4K2R w K - hmvc 7; bm O-O Rh8+; id "a \"b\"; c";"#.parse().unwrap();
    assert_eq!((epd.position.halfmove_clock(), epd.operands("bm").unwrap().len()), (7, 2));
    assert_eq!(epd.operands("id").unwrap(), [r#"a "b"; c"#]);
    assert_eq!(epd.to_string().parse(), Ok(epd));

    let odd: Epd = "4k3/8/8/8/8/8/8/4K2R w K - ; 12 apostles;".parse().unwrap();
    assert_eq!(odd.to_string().parse(), Ok(odd));
}
