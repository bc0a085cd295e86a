//! From one game's tokens to its tree of moves.

use super::lexer::{self, Token};
use super::numbering::Numbering;
use super::{Fault, MAX_NESTING, Node, Record, Variation, Warning};
use crate::notation::excerpt;
use crate::{Position, Variant};

/// Results of games that were not played out, where they stand last and are no legal move.
const FORFEITS: [&str; 4] = ["0-0", "-/-", "+:-", "-:+"];

/// A fault with its line.
type Parsed<T> = Result<T, (usize, Fault)>;

pub(super) fn parse(tokens: Vec<(usize, Token)>) -> Parsed<Record> {
    let mut record = Record {
        tags: Vec::new(),
        start: Position::start(),
        line: Variation::default(),
        result: "*",
        warnings: Vec::new(),
    };
    let mut tag_lines = Vec::new();
    let mut movetext = Vec::new();
    for (line, token) in tokens {
        match token {
            Token::Tag(tag) => {
                record.tags.push(tag);
                tag_lines.push(line);
            }
            token => movetext.push((line, token)),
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
    }
    let tagged_result = ["1-0", "0-1", "1/2-1/2"]
        .into_iter()
        .find(|&result| record.tag("Result").is_some_and(|tag| tag == result));
    record.result = match movetext.last() {
        Some(&(_, Token::Result(result))) => result,
        _ => tagged_result.unwrap_or("*"),
    };
    // A forfeit such as `0-0` or `+/-` looks like a move or a glyph, until the tag says otherwise.
    let forfeit =
        record.tag("Result").filter(|_| tagged_result.is_none()).and_then(|tag| lexer::tokens(&tag).next());
    let last = movetext.iter().rposition(|(_, token)| !matches!(token, Token::Comment(_)));
    if let Some(last) = last.filter(|&last| Some(&movetext[last].1) == forfeit.as_ref()) {
        movetext.remove(last);
    }

    let mut parser = Parser { tokens: movetext.into_iter(), side_lines: Vec::new() };
    let numbering;
    (record.line, numbering) = parser.read_variation(&record.start, 0, 0)?;
    let lead = if has_fen { numbering.lead() } else { 0 };
    let in_main_line = numbering.check(lead);
    let in_side_lines = parser.side_lines.iter().filter_map(|line| line.check(numbering.lead()));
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
    match name.to_lowercase().replace([' ', '-', '_'], "").as_str() {
        "" | "?" | "standard" | "chess" | "normal" | "classical" | "regular" | "orthodox"
        | "standardchess" | "fromposition" => Some(Variant::Standard),
        "chess960" | "960" | "frc" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
        | "freestyle" => Some(Variant::Chess960),
        _ => None,
    }
}

struct Parser {
    tokens: std::vec::IntoIter<(usize, Token)>,
    side_lines: Vec<Numbering>,
}

impl Parser {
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
        while let Some((line, token)) = self.tokens.next() {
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
