//! Tests of the public interface.

mod dead;
mod differential;
mod game;
mod notation;
mod pgn;
