//! Claims, offers and resignation.

use tabiya_rules::{Claim, Color, Ending, Game, GameError};

fn after(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    moves
        .split_whitespace()
        .for_each(|text| game.play_on(game.position().parse_move(text).unwrap()).unwrap());
    game
}

#[test]
fn a_draw_is_claimed_by_naming_only_a_move_that_brings_it_about() {
    let mut game = after("7k/8/6K1/8/8/8/1P6/R7 w - - 99 120", "");
    let named = |text| game.position().parse_move(text).ok();
    let (quiet, pawn, mate) = (named("Ra2"), named("b3"), named("Ra8"));
    for naming in [None, pawn, mate] {
        assert_eq!(game.claim_draw(naming), Err(GameError::NothingToClaim));
    }
    assert!(game.moves().is_empty());
    assert_eq!(game.claim_draw(quiet), Ok(Claim::FiftyMoves));
    assert_eq!(game.ending().map(Ending::result), Some("1/2-1/2"));
}

#[test]
fn an_offer_stands_until_the_opponent_answers_or_moves() {
    let mut game = Game::default();
    let play = |game: &mut Game, text| game.play(game.position().parse_move(text).unwrap());
    game.offer_draw(Color::White).unwrap();
    play(&mut game, "e4").unwrap();
    assert_eq!(
        (game.draw_offer(), game.accept_draw(Color::White)),
        (Some(Color::White), Err(GameError::NoOffer))
    );
    play(&mut game, "e5").unwrap();
    assert_eq!(game.accept_draw(Color::Black), Err(GameError::NoOffer));

    game.offer_draw(Color::Black).unwrap();
    game.decline_draw(Color::White).unwrap();
    assert_eq!(game.draw_offer(), None);
    game.offer_draw(Color::Black).unwrap();
    game.accept_draw(Color::White).unwrap();
    assert_eq!(play(&mut game, "Nf3"), Err(GameError::Over(Ending::Agreement)));

    game.undo().unwrap();
    game.resign(Color::Black).unwrap();
    assert_eq!((game.moves().len(), game.ending().and_then(Ending::winner)), (1, Some(Color::White)));
}

#[test]
fn the_clocks_survive_a_game_of_any_length() {
    let game = after("7k/8/8/8/8/8/8/R3K3 w - - 0 4294967000", &"Ra2 Kg8 Ra1 Kh8 ".repeat(17_000));
    assert_eq!((game.position().halfmove_clock(), game.position().fullmove_number()), (65_535, u32::MAX));
    assert_eq!((game.occurrences(), game.ending()), (17_001, Some(Ending::SeventyFiveMoves)));
}
