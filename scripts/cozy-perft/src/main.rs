//! `cozy-perft DEPTH FEN`: perft on cozy-chess, counting the last ply in bulk as `tabiya perft` does.

use cozy_chess::Board;

fn perft(board: &Board, depth: u32) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
        return leaves;
    }
    board.generate_moves(|moves| {
        for mv in moves {
            let mut child = board.clone();
            child.play_unchecked(mv);
            leaves += perft(&child, depth - 1);
        }
        false
    });
    leaves
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let depth = arguments[1].parse().expect("a depth");
    let board = arguments[2].parse().expect("a FEN");
    let started = std::time::Instant::now();
    let leaves = perft(&board, depth);
    println!("Time: {:.4} s\nNodes searched: {leaves}", started.elapsed().as_secs_f64());
}
