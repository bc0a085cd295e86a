//! A damaged network is refused, or evaluates without overflow.
#![no_main]

static SOUND: &[u8] = include_bytes!("../../../engine/tabiya.nnue");
const HEADER: usize = 64;
const CHECKSUM: std::ops::Range<usize> = 32..36;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&mode, rest)) = input.split_first() else { return };
    let mut file = rest.to_vec();
    // Random bytes never get past the header, so most inputs are patches to the start or end of a real file.
    if mode % 4 > 0 {
        file = SOUND.to_vec();
        let start = if mode % 4 == 1 { 0 } else { SOUND.len() - rest.len().min(SOUND.len()) - usize::from(mode / 4) * 512 };
        file[start..start + rest.len()].copy_from_slice(rest);
        if mode % 4 == 3 {
            let checksum = crc32fast::hash(&file[HEADER..]);
            file[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
        }
    }
    let positions = [Default::default(), "8/8/8/8/8/8/P7/K1k5".parse().unwrap()];
    drop(tabiya::training::evaluate_with(&file, &positions));
});
