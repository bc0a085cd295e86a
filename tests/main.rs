//! End-to-end tests: the real binary, driven as a GUI or a shell drives it.

mod cases;
mod cli;
mod layers;
mod library;
mod suites;
mod support;
mod uci;
