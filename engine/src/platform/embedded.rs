//! The network file that comes with the program.

use std::borrow::Cow;

#[cfg(not(target_family = "wasm"))]
pub(crate) fn network_file() -> Cow<'static, [u8]> {
    Cow::Borrowed(include_bytes!(env!("TABIYA_NETWORK")))
}

/// WebAssembly's is attached after compiling, so that one compilation serves for a small build and a full one.
#[cfg(target_family = "wasm")]
pub(crate) fn network_file() -> Cow<'static, [u8]> {
    #[wasm_bindgen::prelude::wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = host, js_name = networkFile)]
        fn attached_network() -> Vec<u8>;
    }
    Cow::Owned(attached_network())
}
