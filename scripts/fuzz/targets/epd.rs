//! Each accepted line of an EPD file, in any encoding, reads back the same once written.
#![no_main]

use tabiya_rules::{Epd, text::Lines};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for line in Lines::of_file(file) {
        if let Ok(epd) = line.unwrap().text.parse::<Epd>() {
            assert_eq!(epd.to_string().parse(), Ok(epd));
        }
    }
});
