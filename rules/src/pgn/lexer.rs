//! The tokens of PGN.

use super::{Fault, MAX_TOKEN_BYTES, SUFFIXES, Tag, is_name_char};
use crate::notation::looks_like_move;

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    Tag(Tag),
    /// A move, or something that stands where one should.
    Word(String),
    NullMove,
    /// The number before a move.
    Number(u32),
    Nag(u8),
    Comment(String),
    /// A `{` that is not closed on its line, with the text after it.
    OpenComment(String),
    Open,
    Close,
    Result(&'static str),
    Fault(Fault),
}

/// Evaluation signs that ChessBase and others print for these glyphs.
const SIGNS: [(u8, &[&str]); 9] = [
    (7, &["□"]),
    (10, &["="]),
    (13, &["∞", "~"]),
    (14, &["+=", "+/=", "⩲"]),
    (15, &["=+", "=/+", "⩱"]),
    (16, &["+/-", "±"]),
    (17, &["-/+", "∓"]),
    (18, &["+-", "+−", "+–"]),
    (19, &["-+", "−+", "–+"]),
];

/// Takes the next token off the front of a line.
pub(super) fn next_token(line: &mut &str) -> Option<Token> {
    loop {
        let text =
            line.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '.' | '…' | ',' | '\u{1a}'));
        let mut chars = text.chars();
        let Some(first) = chars.next() else {
            *line = "";
            return None;
        };
        let (token, rest) = match (first, chars.as_str()) {
            ('(', rest) => (Some(Token::Open), rest),
            (')', rest) => (Some(Token::Close), rest),
            ('*', rest) => (Some(Token::Result("*")), rest),
            (';', rest) => (Some(Token::Comment(rest.trim().to_owned())), ""),
            ('{', rest) => match rest.split_once('}') {
                Some((comment, rest)) => (Some(Token::Comment(comment.trim().to_owned())), rest),
                None => (Some(Token::OpenComment(rest.to_owned())), ""),
            },
            ('[', rest) => match read_tag(rest) {
                Some((tag, rest)) => (Some(Token::Tag(tag)), rest),
                None => (Some(Token::Fault(Fault::Syntax("a tag must look like [Name \"value\"]"))), ""),
            },
            ('!' | '?', _) => read_suffix(text),
            _ => read_word(text, first),
        };
        *line = rest;
        if token.is_some() {
            return token;
        }
    }
}

/// The value ends at the first unescaped quote that a `]` follows, since programs forget to escape quotes.
fn read_tag(text: &str) -> Option<(Tag, &str)> {
    let text = text.trim_start();
    let (name, rest) = text.split_at(text.find(|c| !is_name_char(c)).filter(|&length| length > 0)?);
    let is_quote = |c| matches!(c, '"' | '“' | '”');
    let value = rest.trim_start().strip_prefix(is_quote)?;
    let mut is_escaped = false;
    for (index, c) in value.char_indices() {
        if is_quote(c)
            && let Some(after) = value[index + c.len_utf8()..].trim_start().strip_prefix(']')
            && (!is_escaped || after.trim().is_empty())
        {
            return Some((Tag { name: name.to_owned(), spelling: value[..index].to_owned() }, after));
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    None
}

fn read_suffix(text: &str) -> (Option<Token>, &str) {
    let rest = text.trim_start_matches(['!', '?']);
    let suffix = &text[..(text.len() - rest.len()).min(2)];
    (SUFFIXES.iter().zip(1..).find(|&(&known, _)| known == suffix).map(|(_, nag)| Token::Nag(nag)), rest)
}

fn read_word(text: &str, first: char) -> (Option<Token>, &str) {
    let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    if (1..=9).contains(&digits) && text[digits..].starts_with(['.', '…']) {
        return (text[..digits].parse().ok().map(Token::Number), &text[digits..]);
    }
    let ends_word = |c: char| c.is_whitespace() || "(){}[];$!?*,".contains(c);
    let tail = &text[first.len_utf8()..];
    let mut length = first.len_utf8() + tail.find(ends_word).unwrap_or(tail.len());
    // The old way to write a promotion: e8(Q).
    if matches!(text.as_bytes()[length..], [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) {
        length += 3;
    }
    let (word, rest) = text.split_at(length);
    (classify(word), rest)
}

fn classify(word: &str) -> Option<Token> {
    if word.len() > MAX_TOKEN_BYTES {
        return Some(Token::Fault(Fault::TokenLength));
    }
    if let Some(number) = word.strip_prefix('$') {
        return Some(
            number.parse().map_or(Token::Fault(Fault::Syntax("a glyph must be $0 to $255")), Token::Nag),
        );
    }
    if let Some(&(nag, _)) = SIGNS.iter().find(|(_, signs)| signs.contains(&word)) {
        return Some(Token::Nag(nag));
    }
    Some(match word.replace(['–', '−', '—', ':'], "-").as_str() {
        "1-0" => Token::Result("1-0"),
        "0-1" => Token::Result("0-1"),
        "1/2-1/2" | "1/2" | "½-½" => Token::Result("1/2-1/2"),
        "--" | "Z0" | "0000" | "@@@@" | "null" => Token::NullMove,
        "e.p." | "ep" | "+" | "#" => return None,
        other => other.parse().map_or_else(|_| Token::Word(word.to_owned()), Token::Number),
    })
}

/// Whether a line holds moves, and not prose that happens to begin with a number.
pub(super) fn starts_with_moves(mut line: &str) -> bool {
    let first = std::iter::from_fn(|| next_token(&mut line)).find(|token| !matches!(token, Token::Number(_)));
    match first {
        Some(Token::Word(word)) => looks_like_move(&word),
        Some(Token::Comment(_) | Token::OpenComment(_) | Token::NullMove) | None => true,
        _ => false,
    }
}

/// Whether a line has nothing of a game in it: it begins with a word that is no move, and numbers no move.
pub(super) fn is_prose(mut line: &str) -> bool {
    let tokens: Vec<_> = std::iter::from_fn(|| next_token(&mut line)).collect();
    let numbers_a_move =
        |pair: &[Token]| matches!(pair, [Token::Number(_), Token::Word(word)] if looks_like_move(word));
    matches!(tokens.first(), Some(Token::Word(word)) if !looks_like_move(word))
        && !tokens.windows(2).any(numbers_a_move)
        && !matches!(tokens.last(), Some(Token::Result(_)) if tokens.len() == 2)
}
