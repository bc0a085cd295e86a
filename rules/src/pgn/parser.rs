//! From one game's tokens to its tree of moves.

use super::lexer::{self, Token};
use super::numbering::Numbering;
use super::{Fault, MAX_NESTING, Node, Record, Variation, Warning};
use crate::notation::excerpt;
use crate::{MoveError, Position, Variant};

/// Results of games that were not played out, where they stand last and are no legal move.
const FORFEITS: [&str; 4] = ["0-0", "-/-", "+:-", "-:+"];

/// What servers call games with the ordinary rules, whatever their start or their speed, without the word "chess".
const STANDARD_NAMES: &str = "? standard normal classical regular orthodox fide fromposition setupposition custom thematic \
    odds handicap shuffle nocastle nocastling 324 armageddon bullet lightning blitz rapid untimed correspondence daily \
    wild/2 wild/3 wild/4 wild/5 wild/8 wild/8a";
const CHESS960_NAMES: &str =
    "960 9lx frc dfrc fischer fischerandom fischerrandom doublefischerrandom freestyle wild/fr";

/// A fault with its line.
type Parsed<T> = Result<T, (usize, Fault)>;

/// A token, with its line in the file and its offset in the game's text.
pub(super) struct Placed {
    pub line: usize,
    pub offset: usize,
    pub token: Token,
}

pub(super) fn parse(tokens: Vec<Placed>, text: &str) -> Parsed<Record> {
    let mut record = Record {
        tags: Vec::new(),
        start: Position::start(),
        line: Variation::default(),
        result: "*",
        warnings: Vec::new(),
    };
    let mut tag_lines = Vec::new();
    let mut movetext = Vec::new();
    for Placed { line, offset, token } in tokens {
        match token {
            Token::Tag(tag) => {
                record.tags.push(tag);
                tag_lines.push(line);
            }
            token => movetext.push(Placed { line, offset, token }),
        }
    }

    let tag =
        |name: &str| record.tags.iter().zip(&tag_lines).find(|(tag, _)| tag.name.eq_ignore_ascii_case(name));
    let variant = match tag("Variant") {
        Some((tag, &line)) => {
            read_variant(&tag.value()).ok_or_else(|| (line, Fault::Variant(excerpt(&tag.value()))))?
        }
        None => Variant::Standard,
    };
    let fen = tag("FEN").filter(|(tag, _)| !tag.spelling.trim().is_empty());
    let has_fen = fen.is_some();
    if let Some((tag, &line)) = fen {
        record.start =
            Position::from_fen(&tag.value(), variant).map_err(|error| (line, Fault::Fen(error)))?;
        if variant == Variant::Standard && Position::may_be_chess960(&tag.value()) {
            record.warnings.push(Warning { line, fault: Fault::Castling });
        }
    }
    let tagged_result = ["1-0", "0-1", "1/2-1/2"]
        .into_iter()
        .find(|&result| record.tag("Result").is_some_and(|tag| tag == result));
    record.result = match movetext.last() {
        Some(&Placed { token: Token::Result(result), .. }) => result,
        _ => tagged_result.unwrap_or("*"),
    };
    // A forfeit such as `0-0` or `+/-` looks like a move or a glyph, until the tag says otherwise.
    let forfeit =
        record.tag("Result").filter(|_| tagged_result.is_none()).and_then(|tag| lexer::tokens(&tag).next());
    let last = movetext.iter().rposition(|placed| !matches!(placed.token, Token::Comment(_)));
    if let Some(last) = last.filter(|&last| Some(&movetext[last].token) == forfeit.as_ref()) {
        movetext.remove(last);
    }

    let mut parser =
        Parser { tokens: movetext.into_iter(), text, side_lines: Vec::new(), warnings: Vec::new() };
    let numbering;
    (record.line, numbering) = parser.read_variation(&record.start, 0, 0)?;
    let lead = if has_fen { numbering.lead() } else { 0 };
    let in_main_line = numbering.check(lead);
    let in_side_lines = parser.side_lines.iter().filter_map(|line| line.check(numbering.lead()));
    record.warnings.extend(parser.warnings);
    match in_main_line {
        Some(disagreement) if disagreement.persists => return Err((disagreement.line, disagreement.fault)),
        other => record.warnings.extend(
            other
                .into_iter()
                .chain(in_side_lines)
                .map(|found| Warning { line: found.line, fault: found.fault }),
        ),
    }
    Ok(record)
}

fn read_variant(name: &str) -> Option<Variant> {
    let name = name.to_lowercase().replace([' ', '-', '_'], "");
    let name = name.strip_suffix("chess").or(name.strip_prefix("chess")).unwrap_or(&name);
    let standard = STANDARD_NAMES.split(' ').any(|known| known == name) || name.is_empty();
    let chess960 = CHESS960_NAMES.split(' ').any(|known| known == name);
    standard.then_some(Variant::Standard).or(chess960.then_some(Variant::Chess960))
}

struct Parser<'a> {
    tokens: std::vec::IntoIter<Placed>,
    text: &'a str,
    warnings: Vec<Warning>,
    side_lines: Vec<Numbering>,
}

impl Parser<'_> {
    /// Skips to the end of the current line of play, and returns the text from `offset` to there.
    fn take_rest(&mut self, offset: usize, nesting: usize) -> String {
        let mut depth = 0;
        let is_end = |placed: &Placed| {
            depth += i32::from(placed.token == Token::Open) - i32::from(placed.token == Token::Close);
            if nesting == 0 { depth == 0 && matches!(placed.token, Token::Result(_)) } else { depth < 0 }
        };
        let count = self.tokens.as_slice().iter().position(is_end).unwrap_or(self.tokens.len());
        self.tokens.by_ref().take(count).for_each(drop);
        let end = self.tokens.as_slice().first().map_or(self.text.len(), |placed| placed.offset);
        self.text[offset..end]
            .trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '.' | '…'))
            .trim_end()
            .to_owned()
    }

    fn read_variation(
        &mut self,
        start: &Position,
        nesting: usize,
        opened_on: usize,
    ) -> Parsed<(Variation, Numbering)> {
        let mut numbering = Numbering::default();
        let mut variation = Variation::default();
        let mut previous = start.clone();
        let mut position = start.clone();
        while let Some(Placed { line, offset, token }) = self.tokens.next() {
            let syntax = |problem| (line, Fault::Syntax(problem));
            let last = variation.nodes.last_mut();
            let mv = match token {
                Token::Word(word) => {
                    let side = position.side_to_move();
                    let number = position.fullmove_number();
                    match position.parse_move(&word) {
                        Ok(mv) => Some(mv),
                        Err(_)
                            if nesting == 0
                                && self.tokens.len() == 0
                                && FORFEITS.contains(&word.as_str()) =>
                        {
                            continue;
                        }
                        // Electronic boards end games so. If the very first move fails, the start is likely wrong.
                        Err(error @ (MoveError::Illegal { .. } | MoveError::Ambiguous { .. }))
                            if nesting > 0 || last.is_some() =>
                        {
                            numbering.play(&position, line);
                            self.warnings
                                .push(Warning { line, fault: Fault::Unread { side, number, error } });
                            variation.unread = self.take_rest(offset, nesting);
                            continue;
                        }
                        Err(error) => return Err((line, Fault::Move { side, number, error })),
                    }
                }
                Token::NullMove => None,
                Token::Comment(text) => {
                    match last {
                        Some(node) => node.comments.push(text),
                        None => variation.comments.push(text),
                    }
                    continue;
                }
                Token::Nag(nag) => {
                    match last {
                        Some(node) => node.nags.push(nag),
                        None => variation.comments.push(format!("${nag}")),
                    }
                    continue;
                }
                Token::Open if nesting == MAX_NESTING => return Err((line, Fault::Nesting)),
                Token::Open => {
                    let node =
                        last.ok_or(syntax("a variation opens before any move that it could replace"))?;
                    let (side_line, numbers) = self.read_variation(&previous, nesting + 1, line)?;
                    node.variations.push(side_line);
                    self.side_lines.push(numbers);
                    continue;
                }
                Token::Close if nesting == 0 => return Err(syntax("a ')' closes no variation")),
                Token::Close => return Ok((variation, numbering)),
                Token::Fault(fault) => return Err((line, *fault)),
                Token::Number(number, is_black) => {
                    numbering.number(number, is_black);
                    continue;
                }
                Token::Result(_) | Token::Tag(_) | Token::OpenComment(_) => continue,
            };
            numbering.play(&position, line);
            let node = Node::new(mv);
            let next =
                node.play(&position).ok_or(syntax("a side that is in check cannot make a null move"))?;
            previous = std::mem::replace(&mut position, next);
            variation.nodes.push(node);
        }
        if nesting == 0 {
            Ok((variation, numbering))
        } else {
            Err((opened_on, Fault::Syntax("the variation that opens here is never closed")))
        }
    }
}
