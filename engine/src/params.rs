//! The numbers that games tune: those of the search, its table, its clock and its endings, each declared once.
//! Sizes, budgets and fitted models have their constants beside the code that uses them.
//!
//! Margins are in the evaluation's units, about 200 to the pawn shown. Reductions are in 1/1024 ply.
//! Each becomes a function that returns a constant or, with the `tune` feature, the value of a UCI option.

/// A parameter as a tuner sees it.
#[cfg(feature = "tune")]
#[allow(missing_docs)]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub value: &'static std::sync::atomic::AtomicI32,
}

macro_rules! parameters {
    ($($(#[$meaning:meta])* $name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        $(
            $(#[$meaning])*
            #[inline(always)]
            pub(crate) fn $name() -> i32 {
                const { assert!($min <= $default && $default <= $max) };
                #[cfg(feature = "tune")]
                return values::$name.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "tune"))]
                $default
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        mod values {
            use std::sync::atomic::AtomicI32;
            $(pub(crate) static $name: AtomicI32 = AtomicI32::new($default);)*
        }

        /// Every parameter. The values are shared by all engines of the process.
        #[cfg(feature = "tune")]
        pub static TUNABLES: &[Tunable] =
            &[$(Tunable { name: stringify!($name), default: $default, min: $min, max: $max, value: &values::$name }),*];
    };
}

// The values at which the histories saturate.
pub(crate) const QUIET_HISTORY_LIMIT: i32 = 2048;
pub(crate) const EXPOSURE_HISTORY_LIMIT: i32 = 6144;
pub(crate) const PAWN_HISTORY_LIMIT: i32 = 8192;
pub(crate) const CONTINUATION_HISTORY_LIMIT: i32 = 16_384;
pub(crate) const NOISY_HISTORY_LIMIT: i32 = 12_288;
pub(crate) const CORRECTION_LIMIT: i32 = 16_384;

/// What each role is worth in an exchange.
pub(crate) const EXCHANGE_VALUES: [i32; 6] = [109, 410, 410, 624, 1230, 0];
/// Against a bare king, by role: enough to keep the pieces and to promote the pawns.
pub(crate) const BARE_KING_MATERIAL: [i32; 6] = [150, 400, 400, 900, 1600, 0];

parameters! {
    /// Known endings: the least score of a won one, so high that the winner is glad to simplify.
    known_win = 3000 in 2000..=6000;
    /// For each step of a bare king from the centre.
    bare_king_per_step_from_centre = 40 in 10..=100;
    /// For each of its steps towards the corner in which bishop and knight mate.
    bare_king_per_step_to_corner = 120 in 40..=300;
    /// Against each step between the kings.
    bare_king_per_step_apart = 24 in 5..=80;
    /// For each rank of a lone pawn that wins.
    won_pawn_per_rank = 60 in 10..=120;
    /// Queen against rook: for each step of the rook's king from the centre.
    queen_rook_per_step_from_centre = 60 in 0..=120;
    /// For each step that the other king comes nearer.
    queen_rook_per_step_nearer = 50 in 0..=120;
    /// For each step of the rook from its king.
    queen_rook_per_step_of_rook = 10 in 0..=60;

    /// The table: plies of depth that one search of age costs an entry when a slot is needed.
    table_depth_per_age = 4 in 1..=10;
    /// How much deeper a position's entry must be to survive a newer, inexact result.
    table_depth_to_survive = 3 in 1..=8;
    /// Added if the newer result is of a node that was once on a PV.
    table_depth_to_survive_pv = 2 in 0..=5;
    /// The halfmove clock is part of a key in steps of this many plies, from the third step on.
    table_clock_step = 8 in 4..=16;
    /// Past this halfmove clock, a stored score may not know that the fifty-move rule is about to strike.
    last_clock_for_cutoffs = 89 in 70..=96;
    /// Up to this depth, a stored cutoff is taken only in the direction that the node expects.
    expected_cutoff_depth = 5 in 0..=10;
    /// Above this depth, a node that fails low counts as once on a PV if its parent does.
    inherited_pv_depth = 3 in 0..=8;
    /// A tablebase result is stored as if searched this much deeper.
    tablebase_depth_bonus = 6 in 0..=12;

    /// The first iteration with an aspiration window.
    aspiration_depth = 4 in 2..=8;
    /// The percentage of a window that a fail-low takes off its top.
    aspiration_fail_low_percent = 75 in 0..=90;
    /// Each fail-high at the root shortens the next try by a ply, up to this many.
    aspiration_depth_cut = 3 in 0..=6;
    /// The weight of a root move's earlier scores in the centre of its window, in percent.
    aspiration_memory = 50 in 0..=90;
    /// Half the width of the first aspiration window.
    aspiration_width = 15 in 9..=40;
    /// The most units that it loses, one for each window in a row that has held.
    aspiration_calm = 6 in 0..=8;
    /// The window widens by the score squared over this, since large scores swing more.
    aspiration_score_divisor = 24000 in 8000..=60000;
    /// How much a failed window grows, in percent.
    aspiration_growth = 56 in 20..=100;

    /// A move reduced by this much gets a ply back if it improved the mover's evaluation.
    hindsight_deepen_reduction = 2040 in 940..=5000;
    /// A move reduced by this much loses another ply if it worsened the evaluation.
    hindsight_shorten_reduction = 796 in 0..=3000;
    /// How much worse that evaluation must be.
    hindsight_shorten_margin = 62 in 0..=250;

    /// The proof-number search: the most that each side's attempt gets, in percent of alpha-beta's nodes.
    proof_percent = 150 in 0..=400;
    /// The same on a clock.
    proof_percent_on_clock = 2 in 0..=100;
    /// The resistance at which it gets half of that.
    proof_doubtful = 50 in 10..=300;
    /// The nodes that take as long as one of its steps.
    proof_nodes_per_step = 3 in 1..=8;
    /// The resistance in a king's move, where that of most moves is 1.
    proof_king_move_weight = 3 in 1..=8;
    /// And in another piece's capture.
    proof_capture_weight = 2 in 1..=8;

    /// Razoring: how far below alpha the evaluation must be.
    razor_base = 208 in 75..=600;
    /// Added for each squared ply.
    razor_per_square_depth = 222 in 100..=500;

    /// Reverse futility: the greatest depth.
    reverse_futility_depth = 14 in 5..=16;
    /// How far above beta the evaluation must be.
    reverse_futility_base = -1 in -50..=100;
    /// Added for each ply.
    reverse_futility_per_depth = 50 in 20..=150;
    /// Added for each squared ply.
    reverse_futility_per_square_depth = 4 in 0..=15;
    /// Taken off when the evaluation is improving.
    reverse_futility_improving = 53 in 0..=150;
    /// Taken off at a cut node.
    reverse_futility_cut_node = 30 in 0..=80;
    /// The percentage of the excess over beta that is taken off the score.
    reverse_futility_caution = 36 in 0..=100;
    /// The percentage of the evaluation's correction that is added, as a measure of doubt.
    reverse_futility_correction = 72 in 0..=150;

    /// Null move: how far above beta the evaluation must be.
    null_move_margin = 64 in 0..=400;
    /// Taken off for each ply.
    null_move_margin_per_depth = 19 in 0..=40;
    /// Added at a node that was once on a PV.
    null_move_margin_was_pv = 107 in 0..=300;
    /// The reduction of the search after a pass.
    null_move_reduction = 4841 in 3000..=7000;
    /// Added for each ply.
    null_move_reduction_per_depth = 497 in 150..=630;
    /// Added for each unit of evaluation above beta.
    null_move_reduction_per_unit = 6 in 0..=10;
    /// The most that the evaluation adds.
    null_move_reduction_eval_cap = 3072 in 1024..=5000;
    /// From this depth a cutoff is verified without passing.
    null_move_verify_depth = 15 in 8..=20;
    /// The percentage of the verifying search's depth in which there is no pass.
    null_move_verify_percent = 75 in 25..=100;

    /// ProbCut: the least depth.
    probcut_depth = 3 in 2..=7;
    /// How far above beta a capture must hold.
    probcut_margin = 199 in 100..=450;
    /// Taken off when the evaluation is improving.
    probcut_improving = 42 in 0..=150;
    /// Plies taken off the confirming search.
    probcut_reduction = 4 in 3..=6;
    /// Added, in 1/1024 ply, for each unit of evaluation above beta.
    probcut_reduction_per_unit = 4 in 0..=10;
    /// How far above beta a stored lower bound of that shallower depth must be, to stand in for the search.
    probcut_stored_margin = 269 in 65..=800;

    /// From this depth a PV node without a stored move loses a ply.
    unexplored_pv_depth = 6 in 2..=8;
    /// The same for a cut node.
    unexplored_cut_depth = 3 in 2..=10;

    /// Late move pruning: moves searched besides the depth squared, halved when not improving.
    late_move_base = 5 in 2..=8;
    /// Added for each 16,384 of a quiet move's history.
    late_move_history = 2 in 0..=12;
    /// History pruning: how bad a quiet move's history must be, for each ply.
    bad_history_per_depth = 6542 in 2000..=9100;
    /// The history that is worth a ply of depth when pruning.
    pruning_history_per_ply = 8158 in 3000..=16000;
    /// Futility: the greatest reduced depth.
    futility_depth = 13 in 4..=14;
    /// The most that a quiet move is expected to gain.
    futility_base = 114 in 0..=250;
    /// Added for each reduced ply.
    futility_per_depth = 82 in 50..=200;
    /// The history that adds one unit.
    futility_history_divisor = 89 in 15..=150;
    /// The percentage of the evaluation's correction that is added, as a measure of doubt.
    futility_correction = 72 in 0..=150;
    /// Futility of captures: the most that one is expected to gain beyond its victim, for each ply and one more.
    capture_futility_per_depth = 187 in 50..=400;
    /// Futility of losing captures: the greatest depth.
    bad_capture_futility_depth = 6 in 2..=10;
    /// The most that one is expected to gain, for each ply.
    bad_capture_futility_per_depth = 132 in 50..=250;
    /// The part of its victim that is added, as a divisor.
    bad_capture_victim_divisor = 4 in 1..=12;
    /// Exchange pruning: what a quiet move may lose, for each squared reduced ply.
    quiet_loss_per_square_depth = 35 in 8..=55;
    /// What a noisy move may lose, for each ply.
    noisy_loss_per_depth = 172 in 40..=240;
    /// The history that allows one more unit of loss.
    loss_history_divisor = 37 in 10..=120;

    /// Quiescence: the most that a level exchange is expected to gain.
    quiescence_futility = 64 in 0..=350;
    /// The most that any capture is expected to gain beyond its victim.
    quiescence_victim_futility = 223 in 70..=600;
    /// What a capture may lose.
    quiescence_loss = 84 in 0..=200;
    /// The history that lets a capture lose one more unit, there and in ProbCut.
    threshold_history_divisor = 49 in 14..=200;
    /// The history that a capture earns by a cutoff.
    quiescence_reward = 124 in 0..=400;
    /// The moves searched, other than checks and recaptures.
    quiescence_moves = 2 in 1..=5;
    /// The percentage of the excess over beta that is taken off the score.
    quiescence_caution = 38 in 0..=100;

    /// Nothing is extended beyond this many times the iteration's depth.
    extension_reach = 2 in 1..=4;
    /// Singular extension: the least depth.
    singular_depth = 5 in 4..=9;
    /// The stored result may be this much shallower than the node and still vouch for its move.
    singular_depth_slack = 4 in 1..=5;
    /// Below the least depth, a stored move that beat an evaluation this far below alpha counts as singular.
    untested_singular_margin = 42 in 0..=150;
    /// Plies taken off a stored move that is not singular, where a fail-high is expected.
    singular_reduction = 3 in 0..=4;
    /// How far the other moves must fall short, in sixteenths of a unit for each ply.
    singular_margin = 10 in 6..=48;
    /// Added at a node that has left the PV.
    singular_margin_was_pv = 18 in 0..=40;
    /// How much further for a second ply.
    double_extension_margin = 6 in 0..=60;
    /// How much further for a third.
    triple_extension_margin = 49 in 19..=200;
    /// Added to both at a PV node.
    extension_margin_pv = 268 in 100..=500;

    /// Late move reduction: the least depth.
    reduction_depth = 2 in 2..=4;
    /// The moves that are not reduced at the root.
    unreduced_root_moves = 2 in 1..=5;
    /// The constant term.
    reduction_base = 685 in -500..=1500;
    /// The factor of ln(depth) x ln(move number).
    reduction_slope = 420 in 300..=700;
    /// Taken off for a noisy move.
    reduction_noisy = 1190 in 0..=1900;
    /// Taken off for each 1,024 of a quiet move's history.
    reduction_quiet_history = 132 in 30..=220;
    /// The same for a noisy move.
    reduction_noisy_history = 117 in 20..=220;
    /// Taken off for each move already searched, which flattens the logarithm's tail.
    reduction_per_move = 33 in 0..=100;
    /// The most moves that count for that.
    reduction_moves_counted = 32 in 8..=64;
    /// Taken off for each unit of correction to the evaluation.
    reduction_correction = 5 in 0..=15;
    /// Taken off at a node that was once on a PV.
    reduction_was_pv = 590 in 0..=1500;
    /// And if its stored score beats alpha.
    reduction_was_pv_promising = 940 in 0..=1600;
    /// And if its stored depth suffices.
    reduction_was_pv_deep = 657 in 0..=1500;
    /// And if it is a cut node.
    reduction_was_pv_cut = 861 in 0..=1700;
    /// Taken off at a PV node.
    reduction_pv = 1140 in 0..=1800;
    /// And for a window as wide as the root's.
    reduction_wide_window = 500 in 0..=1500;
    /// Added at a cut node.
    reduction_cut_node = 1570 in 500..=2800;
    /// And if it has no stored move.
    reduction_cut_node_unexplored = 1500 in 0..=2400;
    /// Added when the evaluation is not improving.
    reduction_not_improving = 358 in 0..=1500;
    /// Added for a quiet move when the stored move is noisy.
    reduction_noisy_stored_move = 528 in 0..=1500;
    /// Added for a quiet move, for each unit that the evaluation is below alpha.
    reduction_deficit = 2 in 0..=10;
    /// The most units that count for that, either way.
    reduction_deficit_cap = 83 in 20..=200;
    /// Added once an earlier move has raised alpha.
    reduction_alpha_raised = 447 in 0..=1800;
    /// Added when the stored score does not beat alpha.
    reduction_stored_fail_low = 730 in 0..=1300;
    /// Taken off for a check.
    reduction_check = 954 in 0..=1800;
    /// Added when several replies have already refuted their moves.
    reduction_refuted_siblings = 1365 in 0..=2100;
    /// The refutations beyond which they count as several.
    few_refuted_siblings = 2 in 1..=5;
    /// Added for each unit by which the other moves fell short in the singular test.
    reduction_lead = 4 in 0..=30;
    /// The most units that count for that.
    reduction_lead_cap = 150 in 20..=400;
    /// Plies that a reduced move of a PV node gets back.
    pv_plies_back = 1 in 0..=2;
    /// A first move that is not the stored one loses a ply if it would be reduced by this much as a later one.
    first_move_reduction = 3292 in 1024..=6000;
    /// The most by which a helper thread strays from a reduction.
    helper_waver = 128 in 0..=512;
    /// How far a reduced move must beat the best score to be searched a ply deeper.
    deeper_margin = 29 in 0..=120;
    /// Added for each ply.
    deeper_margin_per_depth = 5 in 0..=10;

    /// History: the reward for a cutoff, for each ply.
    reward_per_depth = 185 in 60..=300;
    /// Taken off the reward.
    reward_offset = 82 in 0..=140;
    /// The greatest reward.
    reward_cap = 1854 in 700..=3000;
    /// Added for each move that failed before the best one.
    reward_per_failure = 44 in 0..=120;
    /// The penalty of a move tried before the cutoff, for each ply.
    penalty_per_depth = 230 in 60..=400;
    /// Taken off the penalty.
    penalty_offset = 55 in 0..=60;
    /// The greatest penalty.
    penalty_cap = 960 in 560..=3000;
    /// The percentage by which the penalty shrinks for each move that failed earlier.
    penalty_fade = 5 in 0..=15;
    /// The percentage of the penalty that a noisy move gets.
    noisy_penalty_percent = 134 in 40..=250;
    /// The percentage of the penalty for a parent's first move, once it is refuted.
    refuted_penalty = 38 in 0..=150;
    /// The percentage of a quiet move's bonus that counts however it is exposed.
    common_history_percent = 32 in 4..=100;
    /// The weight of the history after the opponent's last move, in 1/128.
    countermove_weight = 134 in 64..=224;
    /// And of that after the mover's own.
    follow_up_weight = 91 in 32..=192;
    /// The percentage of the reward for a move that no reply refutes.
    unrefuted_reward = 181 in 0..=290;
    /// The percentage of that for its squares.
    unrefuted_squares_percent = 55 in 10..=100;
    /// And for the moves that it follows.
    unrefuted_continuation_percent = 28 in 5..=100;
    /// Added if the replies fell well short of the mover's expectation.
    unrefuted_surprise_reward = 226 in 0..=430;
    /// How far short that is.
    unrefuted_surprise_margin = 113 in 30..=250;
    /// The percentage of the reward for a noisy move that no reply refutes.
    unrefuted_noisy_reward = 31 in 0..=150;
    /// The history that a quiet move earns for 16 units of evaluation.
    eval_gain_reward = 37 in 0..=80;
    /// The most that it can earn so.
    eval_gain_cap = 346 in 30..=900;
    /// The most that it can lose.
    eval_loss_cap = 306 in 30..=900;

    /// Move order: what a unit of the victim's value counts against history.
    order_victim = 16 in 4..=32;
    /// The order score that lets a good capture lose one more unit.
    order_good_capture_divisor = 48 in 15..=120;
    /// The weight of the moves four and six plies ago, in percent.
    order_distant_percent = 65 in 0..=110;
    /// For a quiet check that loses nothing.
    order_check = 7122 in 0..=20000;
    /// For each unit of a piece that flees a cheaper attacker, and against one that walks into it.
    order_threat = 15 in 0..=40;
    /// For a pawn or a knight that attacks a dearer piece, from a square that no pawn guards.
    order_attack = 7389 in 0..=16000;

    /// Correction history: the share of an error that is learnt, in 1/1024 for each ply.
    correction_rate = 899 in 300..=2500;
    /// The greatest single update.
    correction_cap = 2795 in 1000..=6000;
    /// The weights of the tables, in 1/65536: pawn structure.
    correction_pawn_weight = 519 in 160..=1600;
    /// Each side's other pieces.
    correction_piece_weight = 1009 in 200..=1600;
    /// The last two moves.
    correction_move_weight = 744 in 200..=1600;
    /// The last move, with the one three plies before it.
    correction_far_move_weight = 684 in 0..=1200;

    /// The factor on the network's output with no material on the board, in 1/32768. Each unit of material adds one.
    material_base = 33500 in 22000..=38000;
    /// The greatest leaning towards the side that the root favours, before it is weighted by the material.
    optimism = 32 in 0..=200;
    /// The root score that gives half of it.
    optimism_half_score = 150 in 50..=400;
    /// Its weight with no material on the board.
    optimism_material_base = 2000 in 0..=6000;
    /// The halfmove clock at which an evaluation would have faded to nothing.
    clock_fade = 240 in 120..=400;

    /// Time: the most moves for which the clock is shared out.
    time_horizon = 24 in 12..=40;
    /// Added to the moves to save for in the opening, in percent of the moves left in it.
    time_opening_thrift = 15 in 0..=100;
    /// The moves of that opening.
    time_opening_moves = 25 in 10..=40;
    /// The fewest, when the increment is most of the time that is left.
    time_short_horizon = 15 in 6..=30;
    /// The increments on the clock that add one move to that.
    time_increments_per_move = 7 in 2..=20;
    /// The hard limit as a percentage of the soft one.
    time_hard_percent = 800 in 200..=1500;
    /// The soft limit's percentage if the best move took no nodes.
    time_effort_base = 215 in 150..=300;
    /// Taken off if it took all of them.
    time_effort_slope = 165 in 80..=200;
    /// The percentage for a best move that never changes.
    time_stable_percent = 74 in 40..=100;
    /// Added just after it has changed, and divided by the iterations since.
    time_unstable_percent = 77 in 40..=200;
    /// The percentage that is added for each change of the best move inside an iteration.
    time_unrest_percent = 26 in 0..=100;
    /// Added for each ten units that the score has dropped.
    time_drop_step = 8 in 0..=20;
    /// And for each hundred that it is below the score of the last move.
    time_drop_since_last_move = 49 in 0..=100;
    /// The least percentage that a rising score leaves.
    time_least_trend = 75 in 60..=100;
    /// The most that a falling one gives.
    time_greatest_trend = 170 in 100..=250;
    /// The weight of the earlier iterations in the score from which a drop is measured, in percent.
    time_score_memory = 70 in 0..=90;
    /// The most moves of a time control to save for, as a percentage of the horizon.
    time_period_percent = 150 in 100..=250;
    /// No move may take more than this percentage of the clock.
    time_greatest_share = 75 in 30..=90;
    /// The end of the clock, in milliseconds, is kept for when a busy machine stalls the engine or its GUI.
    time_reserve = 120 in 0..=300;
    /// The percentage of the clock that may still be used once it is down to the reserve.
    time_share_in_reserve = 10 in 2..=30;
    /// The thousandths of the clock to think for, once the overhead of the coming moves has eaten it all.
    time_least_share = 4 in 1..=20;
    /// On a clock, a forced move is searched only this deep, for a score and a reply to ponder on.
    forced_move_depth = 6 in 1..=12;
    /// On a clock, a mate is played once the search is this much deeper than twice its length.
    mate_confirmation_depth = 8 in 0..=20;

    /// Keeps the vote of the thread with the lowest score from counting for nothing.
    base_vote = 10 in 1..=40;
}
