//! Writes a module and its JavaScript bindings into a folder: `tabiya-bindgen MODULE FOLDER`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [module, folder] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        bail!("give a module and a folder");
    };
    Bindgen::new().input_path(module).no_modules(true)?.typescript(false).generate(folder)
}
