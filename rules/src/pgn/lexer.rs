//! The tokens of PGN.

use super::{Fault, MAX_TOKEN_BYTES, SUFFIXES, Tag, is_name_char};
use crate::notation::looks_like_move;

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    Tag(Tag),
    /// A move, or something that stands where one should.
    Word(String),
    NullMove,
    /// The number before a move, and whether an ellipsis says that the move is Black's.
    Number(u32, bool),
    Nag(u8),
    Comment(String),
    /// A `{` that is not closed on its line, with the text after it.
    OpenComment(String),
    Open,
    Close,
    Result(&'static str),
    Fault(Box<Fault>),
}

impl Token {
    pub(super) fn syntax(problem: &'static str) -> Self {
        Self::Fault(Box::new(Fault::Syntax(problem)))
    }
}

/// Evaluation signs that ChessBase and others print for these glyphs.
const SIGNS: [(u8, &[&str]); 20] = [
    (7, &["□"]),
    (10, &["="]),
    (13, &["∞", "~", "inf"]),
    (14, &["+=", "+/=", "⩲"]),
    (15, &["=+", "=/+", "⩱"]),
    (16, &["+/-", "±"]),
    (17, &["-/+", "∓"]),
    (18, &["+-", "+−", "+–"]),
    (19, &["-+", "−+", "–+"]),
    (22, &["⨀"]),
    (32, &["⟳"]),
    (36, &["↑"]),
    (40, &["→"]),
    (44, &["=/∞", "=∞", "©"]),
    (132, &["⇆", "⇄"]),
    (138, &["⊕", "⨁"]),
    (140, &["∆", "Δ"]),
    (142, &["⌓"]),
    (145, &["RR"]),
    (146, &["N", "TN"]),
];

/// Takes the next token off the front of a line.
pub(super) fn next_token(line: &mut &str) -> Option<Token> {
    loop {
        let text = line
            .trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '.' | '…' | ',' | '}' | '\u{1a}'));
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
                None => (Some(Token::syntax("a tag must look like [Name \"value\"]")), ""),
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
    let after = text[digits..].trim_start();
    if (1..=9).contains(&digits) && (text[digits..].starts_with(['.', '…']) || after.starts_with("..")) {
        let dots = &after[..after.find(|c| !matches!(c, '.' | '…' | ' ')).unwrap_or(after.len())];
        let is_black = dots.contains('…') || dots.matches('.').count() > 1;
        return (text[..digits].parse().ok().map(|number| Token::Number(number, is_black)), after);
    }
    let ends_word = |c: char| c.is_whitespace() || "(){}[];$!?*,".contains(c);
    let tail = &text[first.len_utf8()..];
    let mut length = first.len_utf8() + tail.find(ends_word).unwrap_or(tail.len());
    // The old way to write a promotion: e8(Q).
    if matches!(text.as_bytes()[length..], [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) {
        length += 3;
    }
    let (word, rest) = text.split_at(without_sign(text[..length].trim_end_matches('.')).len());
    (classify(word), rest)
}

/// The move in a word like `Nf3±`, or else the whole word.
fn without_sign(word: &str) -> &str {
    // After the last rank, `N` is a promotion.
    let is_move =
        |rest: &&str| looks_like_move(rest) && !(word.ends_with('N') && rest.ends_with(['1', '8', '=', '/']));
    let signs = SIGNS
        .iter()
        .flat_map(|(_, signs)| signs.iter())
        .filter(|_| !word.ends_with(|c: char| c.is_ascii_digit()));
    signs
        .filter_map(|sign| word.strip_suffix(sign))
        .filter(is_move)
        .min_by_key(|rest| rest.len())
        .unwrap_or(word)
}

fn classify(word: &str) -> Option<Token> {
    if word.len() > MAX_TOKEN_BYTES {
        return Some(Token::Fault(Box::new(Fault::TokenLength)));
    }
    if let Some(number) = word.strip_prefix('$') {
        return Some(number.parse().map_or_else(|_| Token::syntax("a glyph must be $0 to $255"), Token::Nag));
    }
    if let Some(&(nag, _)) = SIGNS.iter().find(|(_, signs)| signs.contains(&word)) {
        return Some(Token::Nag(nag));
    }
    Some(match word.replace(['–', '−', '—', ':'], "-").as_str() {
        "1-0" => Token::Result("1-0"),
        "0-1" => Token::Result("0-1"),
        "1/2-1/2" | "1/2" | "½-½" => Token::Result("1/2-1/2"),
        "--" | "Z0" | "0000" | "@@@@" | "null" => Token::NullMove,
        "e.p" | "ep" | "+" | "#" => return None,
        other => {
            other.parse().map_or_else(|_| Token::Word(word.to_owned()), |number| Token::Number(number, false))
        }
    })
}

pub(super) fn tokens(mut line: &str) -> impl Iterator<Item = Token> {
    std::iter::from_fn(move || next_token(&mut line))
}

/// Whether a line holds moves, and not prose that happens to begin with a number.
pub(super) fn starts_with_moves(line: &str) -> bool {
    match tokens(line).find(|token| !matches!(token, Token::Number(..))) {
        Some(Token::Word(word)) => looks_like_move(&word),
        Some(Token::Comment(_) | Token::OpenComment(_) | Token::NullMove) | None => true,
        _ => false,
    }
}

/// Whether a line has nothing of a game in it: it begins with a word that is no move, and numbers no move.
pub(super) fn is_prose(line: &str) -> bool {
    let numbers_a_move =
        |pair| matches!(pair, (Token::Number(..), Token::Word(word)) if looks_like_move(&word));
    matches!(tokens(line).next(), Some(Token::Word(word)) if !looks_like_move(&word))
        && !tokens(line).zip(tokens(line).skip(1)).any(numbers_a_move)
        && !(matches!(tokens(line).nth(1), Some(Token::Result(_))) && tokens(line).nth(2).is_none())
}

/// Splits a line that begins with a board into its FEN and any moves after that.
pub(super) fn split_fen(line: &str) -> Option<(&str, &str)> {
    let is_board = |word: &str| {
        let board = word.trim_matches(['"', '\'']).split('_').next().unwrap_or(word);
        board.matches('/').count() >= 7 && board.chars().all(|c| c.is_ascii_alphanumeric() || c == '/')
    };
    let mut words =
        line.split_whitespace().skip_while(|word| word.trim_end_matches(':').eq_ignore_ascii_case("fen"));
    words.next().filter(|word| is_board(word))?;
    let moves = line.find(['.', '…']).and_then(|dot| line[..dot].rfind(' ')).unwrap_or(line.len());
    Some(line.split_at(moves))
}
