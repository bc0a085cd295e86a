//! From a file's bytes to UTF-8. The encoding is settled once, and no byte is ever dropped or replaced.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

/// A code page is told from so many bytes after the first that is not ASCII.
const SAMPLE_BYTES: u64 = 1 << 20;
/// With fewer such bytes, Latin-1 is favoured.
const LEAST_EVIDENCE: usize = 8;

/// The encoding that these bytes most likely have.
pub(super) fn guess(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    // A name or two are little to go on. The detector takes its favourite as a country's domain.
    let is_scant = bytes.iter().filter(|byte| !byte.is_ascii()).count() < LEAST_EVIDENCE;
    detector.guess(is_scant.then_some(b"fr"), Utf8Detection::Allow)
}

/// Reads UTF-8 from a file that has a byte order mark, or is in UTF-8 or in a code page.
pub struct Decoder<R> {
    input: BufReader<R>,
    /// `None` while all has been ASCII, which every encoding without a mark shares.
    decoder: Option<encoding_rs::Decoder>,
    text: String,
    taken: usize,
    has_ended: bool,
}

impl<R: Read> Decoder<R> {
    /// A byte order mark overrules `encoding`. With neither, the encoding is guessed.
    pub fn new(input: R, encoding: Option<&'static Encoding>) -> Self {
        let decoder = encoding.map(Encoding::new_decoder);
        Self { input: BufReader::new(input), decoder, text: String::new(), taken: 0, has_ended: false }
    }

    /// The encoding of what has been read so far.
    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.as_ref().map_or(UTF_8, encoding_rs::Decoder::encoding)
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let mut bytes = self.input.fill_buf()?.to_vec();
        self.input.consume(bytes.len());
        self.has_ended = bytes.is_empty();
        if self.decoder.is_none() && !bytes.is_ascii() {
            self.decoder = Some(self.settle(&mut bytes)?.new_decoder());
        }
        let Some(decoder) = &mut self.decoder else {
            self.text.extend(bytes.into_iter().map(char::from));
            return Ok(());
        };
        self.text.reserve(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
        match decoder.decode_to_string_without_replacement(&bytes, &mut self.text, self.has_ended).0 {
            DecoderResult::InputEmpty => Ok(()),
            _ => Err(self.refusal()),
        }
    }

    /// Reads on until the encoding is clear. A stream of UTF-8 is not kept waiting for more than its line.
    fn settle(&mut self, bytes: &mut Vec<u8>) -> io::Result<&'static Encoding> {
        let mut sample = self.input.by_ref().take(SAMPLE_BYTES);
        if !bytes.ends_with(b"\n") {
            sample.read_until(b'\n', bytes)?;
        }
        if let Some((encoding, _)) = Encoding::for_bom(bytes) {
            return Ok(encoding);
        }
        if guess(bytes, false) == UTF_8 {
            return Ok(UTF_8);
        }
        sample.read_to_end(bytes)?;
        let encoding = guess(bytes, sample.limit() > 0);
        let is_utf_8 = |line: &[u8]| !line.is_ascii() && str::from_utf8(line).is_ok();
        if encoding.is_single_byte() && bytes.split(|&byte| byte == b'\n').any(is_utf_8) {
            return Err(io::Error::other(
                "some of its lines are in UTF-8 and others in a code page; save it in one encoding",
            ));
        }
        Ok(encoding)
    }

    fn refusal(&self) -> io::Error {
        let start = self.text.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let context: String = self.text[start..].chars().take(40).collect();
        let name = self.encoding().name();
        io::Error::other(format!(
            "the bytes after {context:?} are not {name}, and would be lost; save the file in one encoding, or name it"
        ))
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: Read> BufRead for Decoder<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.taken == self.text.len() && !self.has_ended {
            self.text.clear();
            self.taken = 0;
            self.decode_more()?;
        }
        Ok(&self.text.as_bytes()[self.taken..])
    }

    fn consume(&mut self, count: usize) {
        self.taken += count;
    }
}
