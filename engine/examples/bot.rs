//! A bot that plays both sides of a game on a clock, and then reviews it: `cargo run --release --example bot`.

use std::time::Duration;

use tabiya::{Clock, Color, Engine, Game, Limits, Stopwatch};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::new()?;
    let mut game = Game::default();
    let mut clocks = [Clock::new(Duration::from_secs(2), Duration::from_millis(20)); 2];

    while game.ending().is_none() && game.claim_draw(None).is_err() {
        let clock = &mut clocks[game.position().side_to_move()];
        let stopwatch = Stopwatch::start();
        let report = engine.search(&game, Limits::clock(*clock));
        clock.remaining = clock.remaining.saturating_sub(stopwatch.elapsed()) + clock.increment;

        let mv = report.best_move().ok_or("a game that goes on has a move")?;
        print!("{} ", game.position().to_san(mv).unwrap_or_default());
        game.play(mv)?;
    }
    println!("\nThe game is over: {}.", game.ending().ok_or("the loop ends with the game")?);

    let review = engine.review(&game, Limits::nodes(20_000)).ok_or("nobody stops the review")?;
    for color in Color::ALL {
        println!("{color} played with {:.1}% accuracy.", review.accuracy(color).unwrap_or(0.0));
    }
    Ok(())
}
