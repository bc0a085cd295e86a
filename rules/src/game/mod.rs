//! A game: its moves, and how it stands.

mod ending;

pub use ending::{Claim, Ending, GameError};

use once_cell::sync::OnceCell;

use crate::dead::Liveness;
use crate::{Color, Move, Position, Rank, dead};

/// A game of any length, which knows every way in which it can end.
///
/// ```
/// use tabiya_rules::{Claim, Ending, Game};
///
/// let mut game = Game::default();
/// for text in "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1".split(' ') {
///     game.play(game.position().parse_move(text)?)?;
/// }
/// assert!(game.claims().is_empty());
/// game.claim_draw(Some(game.position().parse_move("Ng8")?))?;
/// assert_eq!(game.ending(), Some(Ending::Claimed(Claim::ThreefoldRepetition)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// The keys since the last capture or pawn move, ending with the current one.
    keys: Vec<u64>,
    /// An ending that the players brought about.
    declared: Option<Ending>,
    draw_offer: Option<Color>,
    is_dead: OnceCell<bool>,
    is_proved_alive: OnceCell<bool>,
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start())
    }
}

impl Game {
    /// A game that begins at `start`.
    pub fn new(start: Position) -> Self {
        let position = start.clone();
        let keys = vec![start.key()];
        Self {
            start,
            position,
            moves: Vec::new(),
            keys,
            declared: None,
            draw_offer: None,
            is_dead: OnceCell::new(),
            is_proved_alive: OnceCell::new(),
        }
    }

    /// The position at the beginning.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The keys of the positions since the last capture or pawn move, ending with the current one.
    pub fn reversible_keys(&self) -> &[u64] {
        &self.keys
    }

    /// Plays a move. This declines a draw that the opponent has offered.
    ///
    /// # Errors
    /// If the game is over or the move is illegal.
    pub fn play(&mut self, mv: Move) -> Result<(), GameError> {
        self.check_ongoing()?;
        self.play_on(mv)
    }

    /// Plays a move even if the game is over, as analysis and some game records do.
    ///
    /// # Errors
    /// If the move is illegal.
    pub fn play_on(&mut self, mv: Move) -> Result<(), GameError> {
        self.position = self.position.play(mv)?;
        if self.position.halfmove_clock() == 0 {
            self.keys.clear();
        }
        self.keys.push(self.position.key());
        self.moves.push(mv);
        self.declared = None;
        self.draw_offer.take_if(|offerer| *offerer == self.position.side_to_move());
        // What is dead stays dead.
        self.is_proved_alive.take();
        if self.is_dead.get() != Some(&true) {
            self.is_dead.take();
        }
        Ok(())
    }

    /// Takes back the last move, with any offer, claim or resignation. It replays the game to do so.
    pub fn undo(&mut self) -> Option<Move> {
        let (&last, earlier) = self.moves.split_last()?;
        let mut game = Self::new(self.start.clone());
        earlier.iter().try_for_each(|&mv| game.play_on(mv)).ok()?;
        *self = game;
        Some(last)
    }

    /// How often the current position has stood on the board, counting now.
    pub fn occurrences(&self) -> usize {
        self.keys.iter().filter(|&&key| key == self.position.key()).count()
    }

    /// How the game has ended, or `None` while it goes on.
    ///
    /// The first call for a position runs the [dead position prover](crate::dead) on its default budget.
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        self.declared.or_else(|| {
            if position.is_checkmate() {
                Some(Ending::Checkmate(!position.side_to_move()))
            } else if position.is_stalemate() {
                Some(Ending::Stalemate)
            } else if *self.is_dead.get_or_init(|| dead::is_dead(position, dead::DEFAULT_BUDGET)) {
                Some(Ending::DeadPosition)
            } else if position.halfmove_clock() >= 150 {
                Some(Ending::SeventyFiveMoves)
            } else {
                (self.occurrences() >= 5).then_some(Ending::FivefoldRepetition)
            }
        })
    }

    /// Whether [`Self::ending`] is known to be right: the game is over, or a way to mate has been found.
    pub fn is_proven(&self) -> bool {
        let is_alive = || dead::prove(&self.position, dead::DEFAULT_BUDGET) == Liveness::Alive;
        self.ending().is_some() || *self.is_proved_alive.get_or_init(is_alive)
    }

    /// Spends the prover's [thorough budget](dead::THOROUGH_BUDGET) on a game that is not [proven](Self::is_proven).
    pub fn examine(&mut self) {
        if !self.is_proven() {
            let verdict = dead::prove(&self.position, dead::THOROUGH_BUDGET);
            self.is_dead = OnceCell::from(verdict == Liveness::Dead);
            self.is_proved_alive = OnceCell::from(verdict == Liveness::Alive);
        }
    }

    /// The draws that the side to move may claim in the position as it stands. None once the game is over.
    pub fn claims(&self) -> Vec<Claim> {
        let grounds = Self::grounds(&self.position, self.occurrences());
        if grounds.is_empty() || self.ending().is_none() { grounds } else { Vec::new() }
    }

    /// The draws that the side to move may claim by naming `mv`, because it would bring them about.
    pub fn claims_with(&self, mv: Move) -> Vec<Claim> {
        let Some(next) = self.position.play(mv).ok().filter(|next| !next.is_checkmate()) else {
            return Vec::new();
        };
        let grounds = Self::grounds(&next, 1 + self.keys.iter().filter(|&&key| key == next.key()).count());
        if grounds.is_empty() || self.ending().is_none() { grounds } else { Vec::new() }
    }

    /// A move that the side to move may name to claim a draw, with the grounds.
    pub fn claim_by_naming(&self) -> Option<(Move, Claim)> {
        self.position.legal_moves().into_iter().find_map(|mv| Some((mv, *self.claims_with(mv).first()?)))
    }

    fn grounds(position: &Position, occurrences: usize) -> Vec<Claim> {
        let repetition = (occurrences >= 3).then_some(Claim::ThreefoldRepetition);
        repetition
            .into_iter()
            .chain((position.halfmove_clock() >= 100).then_some(Claim::FiftyMoves))
            .collect()
    }

    /// The side to move claims a draw: in the position as it stands, or by naming a move, which is played.
    ///
    /// # Errors
    /// If the game is over, the move is illegal, or there is nothing to claim. The game is then unchanged.
    pub fn claim_draw(&mut self, naming: Option<Move>) -> Result<Claim, GameError> {
        self.check_ongoing()?;
        naming.map(|mv| self.position.play(mv)).transpose()?;
        let claims = naming.map_or_else(|| self.claims(), |mv| self.claims_with(mv));
        let &claim = claims.first().ok_or(GameError::NothingToClaim)?;
        naming.map(|mv| self.play_on(mv)).transpose()?;
        self.declared = Some(Ending::Claimed(claim));
        Ok(claim)
    }

    /// The side whose offer of a draw stands.
    pub fn draw_offer(&self) -> Option<Color> {
        self.draw_offer.filter(|_| self.declared.is_none())
    }

    /// `color` offers a draw. The offer stands until the opponent accepts, declines or moves.
    ///
    /// # Errors
    /// If the game is over.
    pub fn offer_draw(&mut self, color: Color) -> Result<(), GameError> {
        self.check_ongoing()?;
        self.draw_offer = Some(color);
        Ok(())
    }

    /// `color` accepts the opponent's offer.
    ///
    /// # Errors
    /// If the game is over or there is no such offer.
    pub fn accept_draw(&mut self, color: Color) -> Result<(), GameError> {
        self.decline_draw(color)?;
        self.declared = Some(Ending::Agreement);
        Ok(())
    }

    /// `color` declines the opponent's offer.
    ///
    /// # Errors
    /// If the game is over or there is no such offer.
    pub fn decline_draw(&mut self, color: Color) -> Result<(), GameError> {
        self.check_ongoing()?;
        self.draw_offer.take_if(|offerer| *offerer != color).map(drop).ok_or(GameError::NoOffer)
    }

    /// Whether both sides have moved, as they must before a draw is agreed. [`Self::accept_draw`] leaves this to
    /// its caller.
    pub fn may_agree_draw(&self) -> bool {
        let at_home =
            self.position.by_color(Color::Black) & (Rank::Seventh.bitboard() | Rank::Eighth.bitboard());
        self.position.fullmove_number() > 1 || at_home.count() < 16
    }

    /// Whether it is proved that `color` can never give mate, on the [prover's](crate::dead) default budget.
    pub fn cannot_mate(&self, color: Color) -> bool {
        self.is_dead.get() == Some(&true) || dead::cannot_mate(&self.position, color, dead::DEFAULT_BUDGET)
    }

    /// `color` resigns, which is a draw if the [thorough prover](dead::THOROUGH_BUDGET) shows that the opponent cannot mate.
    ///
    /// # Errors
    /// If the game is over.
    pub fn resign(&mut self, color: Color) -> Result<(), GameError> {
        self.give_up(color, Ending::Resignation(!color), Ending::DrawnResignation(!color))
    }

    /// `color` runs out of time, which is a draw if the [thorough prover](dead::THOROUGH_BUDGET) shows that the opponent cannot mate.
    ///
    /// # Errors
    /// If the game is over.
    pub fn run_out_of_time(&mut self, color: Color) -> Result<(), GameError> {
        self.give_up(color, Ending::OutOfTime(!color), Ending::DrawnOutOfTime(!color))
    }

    fn give_up(&mut self, color: Color, loss: Ending, draw: Ending) -> Result<(), GameError> {
        self.check_ongoing()?;
        let is_draw = dead::prove_for(&self.position, &[!color], dead::THOROUGH_BUDGET) == Liveness::Dead;
        self.declared = Some(if is_draw { draw } else { loss });
        Ok(())
    }

    fn check_ongoing(&self) -> Result<(), GameError> {
        self.ending().map_or(Ok(()), |ending| Err(GameError::Over(ending)))
    }
}
