//! Searches for the bishops' multipliers in `src/attacks/multipliers.rs` and prints that file.
//!
//! `cargo run --release -p tabiya-rules --example find_magics`

const STEPS: [(i32, i32); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

/// Squares reached from `square`, leaving out the last `margin` squares of each ray.
fn walk(square: i32, occupied: u64, margin: i32) -> u64 {
    let mut reached = 0;
    for (across, up) in STEPS {
        let mut file = square % 8 + across;
        let mut rank = square / 8 + up;
        while (0..8).contains(&(file + margin * across)) && (0..8).contains(&(rank + margin * up)) {
            let bit = 1 << (rank * 8 + file);
            reached |= bit;
            if occupied & bit != 0 {
                break;
            }
            file += across;
            rank += up;
        }
    }
    reached
}

fn find(square: i32, random: &mut impl FnMut() -> u64) -> u64 {
    let mask = walk(square, 0, 1);
    let subsets = std::iter::successors(Some(mask), |&subset| (subset != 0).then(|| (subset - 1) & mask));
    let cases: Vec<_> = subsets.map(|subset| (subset, walk(square, subset, 0))).collect();
    loop {
        // Multipliers with few bits set collide far less often.
        let multiplier = random() & random() & random();
        if (mask.wrapping_mul(multiplier) >> 56).count_ones() < 6 {
            continue;
        }
        let mut table = vec![0; cases.len()];
        let fits = cases.iter().all(|&(occupied, attacks)| {
            let index = occupied.wrapping_mul(multiplier) >> mask.count_zeros();
            let previous = std::mem::replace(&mut table[index as usize], attacks);
            previous == 0 || previous == attacks
        });
        if fits {
            return multiplier;
        }
    }
}

fn main() {
    let mut state = u64::from_le_bytes(*b"tabiya!!");
    let mut random = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    };
    println!("//! Output of `examples/find_magics.rs`.");
    println!("\n#[rustfmt::skip]\npub(super) const BISHOP: [u64; 64] = [");
    for row in 0..16 {
        let found = (0..4).map(|column| format!("{:#018x},", find(row * 4 + column, &mut random)));
        println!("    {}", found.collect::<Vec<_>>().join(" "));
    }
    println!("];");
}
