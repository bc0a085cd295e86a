//! Positions given as Lichess links.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::Position;

/// People leave out what comes before it.
const HOST: &str = "lichess.org";
const VARIANTS: [&str; 10] = [
    "standard",
    "fromPosition",
    "chess960",
    "crazyhouse",
    "antichess",
    "atomic",
    "horde",
    "kingOfTheHill",
    "racingKings",
    "threeCheck",
];

#[derive(Debug, PartialEq)]
pub(super) struct Link {
    /// A FEN, or `startpos`.
    pub fen: String,
    pub moves: String,
    /// How many of the moves lead to the position that the link shows.
    pub ply: Option<usize>,
    pub is_chess960: bool,
}

/// `None` if the text is no Lichess link at all. A game's tags may hold one.
pub(super) fn read_url(text: &str) -> Option<Result<Link, &'static str>> {
    let (_, address) = text
        .trim()
        .trim_matches(['"', '\'', '<', '>'])
        .split_once(HOST)
        .filter(|(before, address)| !before.contains('[') && address.starts_with(['/', '?']))?;
    let url = Url::parse(&format!("https://{HOST}{address}")).ok()?;
    let spaced = |text: &str| text.replace(['+', '_'], " ");
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    let query: HashMap<_, _> = url.query_pairs().collect();
    let board = path.strip_prefix("/analysis").or(path.strip_prefix("/editor"));
    let Some(path) = board.or(query.contains_key("fen").then_some("")) else {
        return Some(Err(
            "only Lichess analysis and editor links hold a position; for a game, save its PGN and use review",
        ));
    };

    let path = path.trim_matches('/');
    let parameter = |name: &str| query.get(name).map(AsRef::as_ref);
    let (kind, rest) = match path.split_once('/').unwrap_or((path, "")) {
        (kind, rest) if kind == "pgn" || VARIANTS.contains(&kind) => (kind, rest),
        _ => ("standard", path),
    };
    let variant = parameter("variant").unwrap_or(kind);
    if !["standard", "fromPosition", "chess960", "pgn"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(variant))
    {
        return Some(Err("this link is for a variant other than standard chess and Chess960"));
    }
    let (fen, moves) = if kind == "pgn" { ("", rest) } else { (rest, "") };
    let (fen, is_chess960) = match (parameter("fen").unwrap_or(fen), parameter("position")) {
        ("", None) => ("startpos".to_owned(), false),
        ("", Some(number)) => match number.parse().ok().and_then(Position::chess960) {
            Some(start) => (start.to_string(), true),
            None => return Some(Err("the position in a Chess960 link must be a number from 0 to 959")),
        },
        (fen, _) => (spaced(fen), false),
    };
    Some(Ok(Link {
        fen,
        moves: spaced(moves),
        ply: url.fragment().and_then(|ply| ply.parse().ok()),
        is_chess960: is_chess960 || variant.eq_ignore_ascii_case("chess960"),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_link_gives_its_position() {
        for link in [
            "https://lichess.org/analysis/8/8/8/8/8/8/8/K1k5_b_-_-_0_1",
            "lichess.org/analysis/standard/8/8/8/8/8/8/8/K1k5%20b%20-%20-%200%201?color=black#0",
            "https://lichess.org/?fen=8/8/8/8/8/8/8/K1k5_b_-_-_0_1#ai",
            "https://lichess.org/editor?fen=8%2F8%2F8%2F8%2F8%2F8%2F8%2FK1k5+b+-+-+0+1",
        ] {
            assert_eq!(read_url(link).unwrap().unwrap().fen, "8/8/8/8/8/8/8/K1k5 b - - 0 1");
        }
        assert_eq!(read_url("https://lichess.org/analysis/pgn/e4_e5#2").unwrap().unwrap().moves, "e4 e5");
        assert!(read_url("https://lichess.org/q7ZvsdUF").unwrap().is_err());
    }
}
