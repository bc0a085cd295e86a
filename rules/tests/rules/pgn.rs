//! PGN in its many spellings.

use tabiya_rules::pgn::{Entry, Fault, MAX_NESTING, Reader, Record, Tag};

fn read(bytes: impl AsRef<[u8]>) -> Vec<Entry> {
    Reader::new(bytes.as_ref()).map(Result::unwrap).collect()
}

fn games(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    let game = |entry| match entry {
        Entry::Game(game) => Some(game),
        Entry::Faulty(game) => panic!("{game}"),
        _ => None,
    };
    read(bytes).into_iter().filter_map(game).collect()
}

const CLEAN: &str = "[Event \"Réti\"]\n[Result \"1-0\"]\n\n{ before } 1. e4! e5 $14 { two words } ( 1... c5 ( 1... -- ) ) 2. Nf3 1-0\n\n";

#[test]
fn clean_pgn_is_written_back_unchanged() {
    assert_eq!(games(CLEAN)[0].to_string(), CLEAN);
}

#[test]
fn other_ways_to_save_a_game_read_the_same() {
    let twice = CLEAN.repeat(2);
    let utf_16 = format!("\u{feff}{twice}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 11] = [
        format!("\u{feff}{CLEAN}\u{feff}{CLEAN}").replace('\n', "\r\n").into(),
        twice.replace('\n', "\r").into(),
        twice.replace('\n', "\n\n").into(),
        twice.replace('\n', " ").into(),
        twice.chars().map(|c| c as u8).collect(),
        utf_16,
        format!("1. My best games (2024)\n\n{CLEAN}Next: {{round}} 2\n---\n% escaped\n{CLEAN}The end").into(),
        twice.replace(" 1-0\n\n", "\n\nSome words.\n\n").into(),
        twice
            .replace("1. e4! e5 $14", "1.e2e4 $1 1…e7-e5 +=")
            .replace("2. Nf3", "2 ♘f3")
            .replace("--", "Z0")
            .into(),
        twice.replace("{ two words }", "; two words\n").into(),
        twice.replace("[Event ", "[ Event\t").into(),
    ];
    for variant in variants {
        assert_eq!(games(&variant), games(&twice), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn games_need_neither_tags_nor_results() {
    let lengths: Vec<_> =
        games("1. e4 e5 2. Nf3\n\n1. d4 *\ne4 c5").iter().map(|game| game.line.nodes.len()).collect();
    assert_eq!(lengths, [3, 1, 2]);
}

#[test]
fn a_faulty_game_is_named_and_kept_and_the_next_is_read() {
    let deep = format!("1. e4 {}", "(1. d4 ".repeat(MAX_NESTING + 1));
    let long = format!("1. e4 {}", "x".repeat(256));
    for (movetext, line, words) in [
        ("1. e4 e5\n2. Ke3 *", 4, "White's move 2: 'Ke3' is illegal: the king on e1 cannot reach e3"),
        ("1. e4 { open\ne5", 3, "never closed"),
        ("1. e4 (1. d4", 3, "never closed"),
        ("1. e4 ) *", 3, "closes no variation"),
        ("[Variant \"Atomic\"]\n1. e4 *", 3, "'Atomic'"),
        ("[FEN \"8/8 w\"]\n*", 3, "bad FEN tag"),
        ("[White \"unfinished\n[Black \"b\"]\n1. e4 *", 3, "a tag must"),
        (&deep, 3, &Fault::Nesting.to_string()),
        (&long, 3, &Fault::TokenLength.to_string()),
    ] {
        let text = format!("[Event \"bad\"]\n\n{movetext}").trim_end().to_owned();
        let entries = read(format!("{text}\n\n{CLEAN}"));
        let [Entry::Faulty(faulty), Entry::Game(_)] = &entries[..] else { panic!("{entries:?}") };
        assert_eq!((faulty.number, faulty.line, &faulty.text), (1, line, &text));
        assert!(faulty.to_string().contains(words), "{faulty}");
    }
}

#[test]
fn text_cannot_break_out_of_a_tag_or_a_comment() {
    let (name, comment) = ("a\"] [b \\", "} 1-0 { <script>");
    let mut game = games("1. e4 e5 *").remove(0);
    game.tags.push(Tag::new("White", name));
    game.line.nodes[0].comments.push(comment.to_owned());
    assert_eq!(games(game.to_string()), [game.clone()]);
    assert_eq!(game.tag("white").unwrap(), name);
}
