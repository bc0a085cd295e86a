//! Positions given as Lichess links.

use percent_encoding::percent_decode_str;

#[derive(Debug, PartialEq)]
pub(super) struct Link {
    /// A FEN, or `startpos`.
    pub fen: String,
    pub moves: String,
    pub is_chess960: bool,
}

/// `None` if the text is no Lichess link at all.
pub(super) fn read_url(text: &str) -> Option<Result<Link, &'static str>> {
    let (_, address) = text.trim().trim_matches(['"', '\'', '<', '>']).split_once("lichess.org/")?;
    let address = address.split('#').next()?;
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let decode =
        |text: &str| percent_decode_str(&text.replace(['+', '_'], " ")).decode_utf8_lossy().into_owned();
    let Some(path) = path.strip_prefix("analysis").or(path.strip_prefix("editor")) else {
        return Some(Err(
            "only Lichess analysis and editor links hold a position; for a game, save its PGN and use review",
        ));
    };

    let path = path.trim_matches('/');
    let (kind, rest) = match path.split_once('/').unwrap_or((path, "")) {
        (kind @ ("standard" | "fromPosition" | "chess960" | "pgn"), rest) => (kind, rest),
        (
            "crazyhouse" | "antichess" | "atomic" | "horde" | "kingOfTheHill" | "racingKings" | "threeCheck",
            _,
        ) => {
            return Some(Err("this link is for a variant other than standard chess and Chess960"));
        }
        _ => ("standard", path),
    };
    let (fen, moves) = if kind == "pgn" { ("", rest) } else { (rest, "") };
    let fen = query.split('&').find_map(|pair| pair.strip_prefix("fen=")).unwrap_or(fen);
    let fen = decode(if fen.is_empty() { "startpos" } else { fen });
    Some(Ok(Link { fen, moves: decode(moves), is_chess960: kind == "chess960" }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_link_gives_its_position() {
        for link in [
            "https://lichess.org/analysis/8/8/8/8/8/8/8/K1k5_b_-_-_0_1",
            "lichess.org/analysis/standard/8/8/8/8/8/8/8/K1k5%20b%20-%20-%200%201?color=black#0",
            "https://lichess.org/editor?fen=8%2F8%2F8%2F8%2F8%2F8%2F8%2FK1k5+b+-+-+0+1",
        ] {
            assert_eq!(read_url(link).unwrap().unwrap().fen, "8/8/8/8/8/8/8/K1k5 b - - 0 1");
        }
        assert_eq!(read_url("https://lichess.org/analysis/pgn/e4_e5#2").unwrap().unwrap().moves, "e4 e5");
        assert!(read_url("https://lichess.org/q7ZvsdUF").unwrap().is_err());
    }
}
