//! The report as one self-contained page, written a game at a time. The templates escape all that they are given.

use askama::Template;
use tabiya::show::{ProfileTable, json::replay::ReviewedGame};
use tabiya::{Color, Review};

#[derive(Template)]
#[template(path = "head.html")]
pub(super) struct Head;

impl Head {
    const STYLE: &str = include_str!("../../../../web/replay/replay.css");
}

#[derive(Template)]
#[template(path = "game.html")]
pub(super) struct Game {
    number: usize,
    players: [String; 2],
    details: String,
    replay: ReviewedGame,
}

impl Game {
    pub(super) fn new(number: usize, review: &Review, viewer: Option<Color>) -> Self {
        let record = &review.record;
        let tags = ["Event", "Site", "Date"].into_iter().filter_map(|name| record.tag(name));
        let tags =
            tags.chain(review.opening.map(|opening| opening.name.to_owned()).or(record.tag("Opening")));
        let details = [record.result.to_owned()]
            .into_iter()
            .chain(tags.filter(|value| value.contains(char::is_alphanumeric)));
        Self {
            number,
            players: Color::ALL.map(|color| review.player(color)),
            details: details.collect::<Vec<_>>().join(" · "),
            replay: ReviewedGame::new(review, viewer),
        }
    }
}

#[derive(Template)]
#[template(source = "<p class=\"game\">Not reviewed: {{ self.0 }}</p>\n", ext = "html")]
pub(super) struct FaultyGame(pub String);

#[derive(Template)]
#[template(path = "foot.html")]
pub(super) struct Foot {
    pub summary: Option<ProfileTable>,
}

impl Foot {
    const VERSION: &str = tabiya::VERSION;
}

/// The modules as one, which has no need of the imports between them.
pub(super) fn script() -> String {
    let modules = [
        include_str!("../../../../web/replay/dom.js"),
        include_str!("../../../../web/replay/tree.js"),
        include_str!("../../../../web/replay/board.js"),
        include_str!("../../../../web/replay/figures.js"),
        include_str!("../../../../web/replay/moves.js"),
        include_str!("../../../../web/replay/viewer.js"),
        include_str!("../../../../web/replay/report.js"),
    ];
    let lines: Vec<_> =
        modules.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import ")).collect();
    format!("<script type=\"module\" async>\n{}\n</script>\n", lines.join("\n"))
}
