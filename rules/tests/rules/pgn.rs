//! PGN in its many spellings.

use tabiya_rules::Position;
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

const CLEAN: &str = "[Event \"Réti\"]\n[Result \"1-0\"]\n\n{ before } 1. e4 $1 e5 $14 { two words } ( 1... c5 ( 1... -- ) ) 2. Nf3 1-0\n\n";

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
            .replace("1. e4 $1 e5 $14", "1.e2e4! 1…e7-e5 +=")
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
        ("\n1. Ke3 e5 *", 4, "White's move 1: 'Ke3' is illegal: the king on e1 cannot reach e3"),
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

fn moves(record: &Record) -> Vec<Option<tabiya_rules::Move>> {
    record.line.nodes.iter().map(|node| node.mv).collect()
}

#[test]
fn harmless_ways_to_number_and_mark_moves_draw_no_warning() {
    let black_first = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 7\"]\n";
    for (text, plies) in [
        ("1. e4 1. e5 2. Nf3 2. Nc6".to_owned(), 4),
        ("1. e4 {a} 1. ... e5 2 Nf3 2 ... Nc6 3.".to_owned(), 4),
        ("1. e4 e5\n1. Nf3 Nc6\n3. Bb5".to_owned(), 5),
        ("7. e4 e5 2. Nf3± Nc6N 3. Bb5+- (3. Bc4 Bc5 4. c3) a6=".to_owned(), 6),
        ("1. e4 e5 0-0".to_owned(), 2),
        (format!("{black_first}1... Kd7 2. Kd2 (2. e4) Kd6 3. Kd3"), 4),
        (format!("{black_first}1. Kd7 2. Kd2 Kd6 3. Kd3"), 4),
        (format!("{black_first}1. Kd7 Kd2 2. Kd6 Kd3 3. Kd5"), 5),
        ("FEN: 4k3/P7/8/8/8/8/8/4K3 w - - 0 1 1. a8N Kd7".to_owned(), 2),
    ] {
        let [game] = &games(&text)[..] else { panic!("{text}") };
        assert_eq!((game.line.nodes.len(), &game.warnings[..]), (plies, &[][..]), "{text}");
    }
}

#[test]
fn a_capital_file_is_a_pawn_only_where_it_cannot_be_a_foreign_piece() {
    let position: Position = "4k3/8/8/8/3p4/2P2N2/8/4K3 w".parse().unwrap();
    assert!(position.parse_move("Cxd4").unwrap_err().to_string().contains("letter, C"));
    assert_eq!(position.parse_move("CXD4"), position.parse_move("cxd4"));
    assert_eq!(position.parse_move("F3d4"), position.parse_move("Nxd4"));
    assert!("4k3/8/8/8/3p4/2P5/8/4K3 w".parse::<Position>().unwrap().parse_move("Cxd4").is_ok());
    for text in ["Sf3", "Cf3", "Dh5", "Кf3", "e8=D"] {
        assert!(Position::start().parse_move(text).unwrap_err().to_string().contains("letter"), "{text}");
    }
}

#[test]
fn comments_are_wrapped_without_losing_a_word_or_splitting_a_command() {
    let mut game = games("1. e4 e5 *").remove(0);
    let comment = "some 100 % words [%clk 0:05:00] ".repeat(30);
    game.line.nodes[0].comments.extend([comment.trim().to_owned(), format!("{comment}}}")]);
    let written = game.to_string();
    assert!(written.lines().all(|line| line.chars().count() < 80 && !line.starts_with('%')), "{written}");
    let again = games(&written).remove(0);
    assert_eq!(again.line.nodes[0].comments[0].replace('\n', " "), comment.trim());
    assert_eq!(again.line.nodes[0].comments[0].matches("[%clk 0:05:00]").count(), 30);
    assert_eq!(again.line.nodes[0].comments.concat().matches("words").count(), 60);
}

#[test]
fn a_long_comment_with_a_closing_brace_keeps_its_commands_and_its_form() {
    for padding in 0..30 {
        let words = format!("{} {}", "x".repeat(padding), "a few words [%clk 0:05:00] ".repeat(8));
        let written = games(format!("1. e4 ; {words} :-}} {words}\ne5 *"))[0].to_string();
        assert!(written.lines().all(|line| line.chars().count() < 80), "{written}");
        assert_eq!(written.matches("[%clk 0:05:00]").count(), 16, "{written}");
        assert_eq!(written.matches(';').count(), 1, "{written}");
        assert_eq!(games(&written)[0].to_string(), written);
    }
}

/// Kasparov - Topalov, Wijk aan Zee 1999, and Morphy's game at the opera, Paris 1858.
const REAL_GAMES: [&str; 2] = [
    "e4 d6 d4 Nf6 Nc3 g6 Be3 Bg7 Qd2 c6 f3 b5 Nge2 Nbd7 Bh6 Bxh6 Qxh6 Bb7 a3 e5 O-O-O Qe7 Kb1 a6 Nc1 O-O-O Nb3 exd4 \
     Rxd4 c5 Rd1 Nb6 g3 Kb8 Na5 Ba8 Bh3 d5 Qf4+ Ka7 Rhe1 d4 Nd5 Nbxd5 exd5 Qd6 Rxd4 cxd4 Re7+ Kb6 Qxd4+ Kxa5",
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 \
     Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#",
];

/// Each move with its number. Random games have many more moves that stay legal out of turn.
fn numbered_words(rng: &mut fastrand::Rng) -> Vec<String> {
    let step = |position: &mut Position, _| {
        let mv = rng.clone().choice(position.legal_moves())?;
        rng.u8(..);
        std::mem::replace(position, position.play_unchecked(mv)).to_san(mv)
    };
    let mut sans: Vec<String> = (0..30).scan(Position::start(), step).collect();
    if rng.bool() {
        sans = REAL_GAMES[rng.usize(..2)].split(' ').take(rng.usize(6..60)).map(str::to_owned).collect();
    }
    let number =
        |(ply, san): (usize, String)| if ply % 2 == 0 { format!("{}. {san}", ply / 2 + 1) } else { san };
    sans.into_iter().enumerate().map(number).collect()
}

#[test]
fn a_damaged_game_is_never_silently_another() {
    let (mut rng, mut caught_by_numbers) = (fastrand::Rng::with_seed(12), 0);
    for round in 0..4000 {
        let (mut words, other) = (numbered_words(&mut rng), numbered_words(&mut rng));
        let mut originals = vec![moves(&games(words.join(" "))[0])];
        // Only a later number can show that a move is missing.
        let at = rng.usize(..words.len() - 4);
        match round % 5 {
            0 => words[at] = words[at].split_once(' ').map_or("", |(number, _)| number).to_owned(),
            1 => drop(words.drain(at..at + 2)),
            2 => words.insert(at + 1, words[at].rsplit(' ').next().unwrap().to_owned()),
            3 => {
                originals.push(moves(&games(other.join(" "))[0]));
                words.extend(other);
            }
            _ => words.insert(
                at,
                ["\n\nA long think.\n\n", "Then came", "\nWhat now?\n", "\n\nTwo\nlines\n"][rng.usize(..4)]
                    .to_owned(),
            ),
        }
        let body: String = words.iter().flat_map(|word| [word, [" ", " ", "\n"][rng.usize(..3)]]).collect();
        let text = format!("{}{body}", ["", "[Event \"?\"]\n\n"][rng.usize(..2)]).replace("\n\n\n", "\n\n");
        let (mut read_back, mut faults) = (Vec::new(), Vec::new());
        for entry in read(&text) {
            match entry {
                Entry::Game(game) => {
                    read_back.push(moves(&game));
                    faults.extend(game.warnings.into_iter().map(|warning| warning.fault));
                }
                Entry::Faulty(game) => faults.push(game.fault),
                _ => {}
            }
        }
        assert!(!faults.is_empty() || read_back == originals, "{text}");
        assert!(round % 5 != 3 || faults.is_empty(), "{text}");
        caught_by_numbers += usize::from(matches!(faults[..], [Fault::Numbering { .. }]));
    }
    assert!(caught_by_numbers > 100, "{caught_by_numbers}");
}
