//! Network files of every version.

use crate::support::Process;

const FENS: [&str; 5] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w",
    "2kr3r/pp3ppp/2n5/8/8/5N2/PP3PPP/3R1RK1 b",
    "8/5k2/8/2K5/8/1p6/8/6R1 w",
];

/// A fixed sequence of weights, each within the spread that is asked for.
fn generator() -> impl FnMut(i32) -> i32 {
    let mut state = 1u32;
    move |spread| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as i32 % (2 * spread + 1) - spread
    }
}

// The files are written from `docs/network.md` alone.
fn with_header(version: u32, shape: [u32; 5], body: &[u8]) -> Vec<u8> {
    let fields = [&[version][..], &shape, &[crc32fast::hash(body)]].concat();
    [b"TABIYANN", bytemuck::cast_slice(&fields), &[0; 28], body].concat()
}

fn version_1_file() -> Vec<u8> {
    let mut next = generator();
    let mut body: Vec<u8> = (0..10 * 12 * 64 * 768).map(|_| next(20) as u8).collect();
    body.extend((0..768 + 8 * 2 * 4 * 768).flat_map(|_| (next(60) as i16).to_le_bytes()));
    body.extend((0..8 * 10 * 32 + 8).flat_map(|_| (next(64) as f32 / 128.0).to_le_bytes()));
    body.extend([0; 32]);
    with_header(1, [768, 10, 8, 4, 32], &body)
}

pub(crate) fn later_file(version: u32, width: u32, inputs: u32) -> Vec<u8> {
    let mut next = generator();
    let mut body: Vec<u8> = (0..inputs * width).map(|_| next(12) as u8).collect();
    body.extend((0..width).flat_map(|_| (next(60) as i16).to_le_bytes()));
    for _ in 0..8 {
        body.extend((0..width * 32).map(|_| next(40) as u8));
        body.extend((0..2192).flat_map(|_| (next(64) as f32 / 128.0).to_le_bytes()));
    }
    with_header(version, [width, inputs, 8, 32, 32], &body)
}

fn check_evaluations(file: &[u8], expected: [&str; 5]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.nnue");
    std::fs::write(&path, file).unwrap();
    let mut engine = Process::engine();
    assert!(!engine.sync(&format!("setoption name EvalFile value {}", path.display())).has_error());
    for (fen, shown) in FENS.into_iter().zip(expected) {
        let printed = engine.sync(&format!("position fen {fen} / eval")).0;
        assert_eq!(printed, [format!("info string static evaluation {shown} for White")]);
    }
}

#[test]
fn earlier_networks_evaluate_as_they_did_in_their_releases() {
    // The answers are those of the released binaries.
    check_evaluations(&version_1_file(), ["-2.95", "-1.87", "-2.24", "+0.40", "-2.66"]);
    check_evaluations(&later_file(2, 256, 64_048), ["-1.09", "+0.95", "+0.03", "+2.00", "+2.52"]);
}

#[test]
fn a_damaged_network_is_refused_and_a_sound_one_is_used() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Process::engine());
    let (path, embedded) = (folder.path().join("a net.nnue"), engine.sync("eval").0);
    let load = format!("setoption name EvalFile value {}", path.display());
    let file = later_file(3, 64, 81_200);

    std::fs::write(&path, &file[..file.len() / 2]).unwrap();
    assert!(engine.sync(&load).has_error());
    assert_eq!(engine.sync("eval").0, embedded);
    std::fs::write(&path, file).unwrap();
    assert!(!engine.sync(&load).has_error());
    assert_ne!(engine.sync("eval").0, embedded);
    assert_eq!(engine.sync("setoption name EvalFile value <empty> / eval").0, embedded);
}
