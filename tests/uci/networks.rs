//! Network files of every version.

use crate::support::Process;

/// A file of version 1, written from `docs/network.md` alone, with weights from a fixed generator.
fn version_1_file() -> Vec<u8> {
    let mut state = 1u32;
    let mut next = move |spread: i32| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as i32 % (2 * spread + 1) - spread
    };
    let mut body: Vec<u8> = (0..10 * 12 * 64 * 768).map(|_| next(20) as u8).collect();
    body.extend((0..768 + 8 * 2 * 4 * 768).flat_map(|_| (next(60) as i16).to_le_bytes()));
    body.extend((0..8 * 10 * 32 + 8).flat_map(|_| (next(64) as f32 / 128.0).to_le_bytes()));
    body.extend([0; 32]);
    let fields = [1, 768, 10, 8, 4, 32, crc32fast::hash(&body)].map(u32::to_le_bytes);
    [b"TABIYANN", fields.as_flattened(), &[0; 28], &body].concat()
}

#[test]
fn a_version_1_network_evaluates_as_it_did_in_the_first_release() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Process::engine());
    let path = folder.path().join("old.nnue");
    std::fs::write(&path, version_1_file()).unwrap();
    assert!(!engine.sync(&format!("setoption name EvalFile value {}", path.display())).has_error());
    // The answers are those of the released binary.
    for (fen, shown) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", "-2.95"),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq", "-1.87"),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w", "-2.24"),
        ("2kr3r/pp3ppp/2n5/8/8/5N2/PP3PPP/3R1RK1 b", "+0.40"),
        ("8/5k2/8/2K5/8/1p6/8/6R1 w", "-2.66"),
    ] {
        let printed = engine.sync(&format!("position fen {fen} / eval")).0;
        assert_eq!(printed, [format!("info string static evaluation {shown} for White")]);
    }
}

#[test]
fn a_damaged_network_is_refused_and_a_sound_one_is_used() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Process::engine());
    let (path, embedded) = (folder.path().join("a net.nnue"), engine.sync("eval").0);
    let load = format!("setoption name EvalFile value {}", path.display());
    let file = bytemuck::zeroed_box::<tabiya::training::Weights>().to_file();

    std::fs::write(&path, &file[..file.len() / 2]).unwrap();
    assert!(engine.sync(&load).has_error());
    assert_eq!(engine.sync("eval").0, embedded);
    std::fs::write(&path, file).unwrap();
    assert!(!engine.sync(&load).has_error());
    assert_ne!(engine.sync("eval").0, embedded);
    assert_eq!(engine.sync("setoption name EvalFile value <empty> / eval").0, embedded);
}
