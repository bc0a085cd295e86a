//! Writes its input as a custom section, which may be appended to any module: `attach NAME`.

use std::io::{Read, Write, stdin, stdout};

use anyhow::{Context, Result};
use wasm_encoder::{CustomSection, Section};

fn main() -> Result<()> {
    let name = std::env::args().nth(1).context("give the section's name")?;
    let mut data = Vec::new();
    stdin().read_to_end(&mut data)?;
    let mut section = Vec::new();
    CustomSection { name: name.into(), data: data.into() }.append_to(&mut section);
    Ok(stdout().write_all(&section)?)
}
