//! From one game's tokens to its tree of moves.

use super::lexer::Token;
use super::{Fault, MAX_NESTING, Node, Record, Variation};
use crate::notation::excerpt;
use crate::{Position, Variant};

/// A fault with its line.
type Parsed<T> = Result<T, (usize, Fault)>;

pub(super) fn parse(tokens: Vec<(usize, Token)>) -> Parsed<Record> {
    let mut record =
        Record { tags: Vec::new(), start: Position::start(), line: Variation::default(), result: "*" };
    let (mut tag_lines, mut movetext) = (Vec::new(), Vec::new());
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
    if let Some((tag, &line)) = tag("FEN").filter(|(tag, _)| !tag.spelling.trim().is_empty()) {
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
    record.line = read_variation(&mut movetext.into_iter(), &record.start, 0, 0)?;
    Ok(record)
}

fn read_variant(name: &str) -> Option<Variant> {
    match name.to_lowercase().replace([' ', '-', '_'], "").as_str() {
        "" | "?" | "standard" | "chess" | "normal" | "classical" | "fromposition" => Some(Variant::Standard),
        "chess960" | "960" | "frc" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
        | "freestyle" => Some(Variant::Chess960),
        _ => None,
    }
}

fn read_variation(
    tokens: &mut impl Iterator<Item = (usize, Token)>,
    start: &Position,
    nesting: usize,
    opened_on: usize,
) -> Parsed<Variation> {
    let mut variation = Variation::default();
    let (mut previous, mut position) = (start.clone(), start.clone());
    while let Some((line, token)) = tokens.next() {
        let syntax = |problem| (line, Fault::Syntax(problem));
        let last = variation.nodes.last_mut();
        let mv = match token {
            Token::Word(word) => {
                let (side, number) = (position.side_to_move(), position.fullmove_number());
                Some(
                    position
                        .parse_move(&word)
                        .map_err(|error| (line, Fault::Move { side, number, error }))?,
                )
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
                let node = last.ok_or(syntax("a variation opens before any move that it could replace"))?;
                node.variations.push(read_variation(tokens, &previous, nesting + 1, line)?);
                continue;
            }
            Token::Close if nesting == 0 => return Err(syntax("a ')' closes no variation")),
            Token::Close => return Ok(variation),
            Token::Fault(fault) => return Err((line, fault)),
            Token::Number(_) | Token::Result(_) | Token::Tag(_) | Token::OpenComment(_) => continue,
        };
        let node = Node::new(mv);
        let next = node.play(&position).ok_or(syntax("a side that is in check cannot make a null move"))?;
        previous = std::mem::replace(&mut position, next);
        variation.nodes.push(node);
    }
    if nesting == 0 {
        Ok(variation)
    } else {
        Err((opened_on, Fault::Syntax("the variation that opens here is never closed")))
    }
}
