//! Files as people save them, and as a shell sends them about.

use std::fs;
use std::io::{Cursor, Write};

use crate::support::{Output, json, run};

const GAME: &str = "[White \"A\"]\n\n1. e4 e5 2. Nf3 *\n\n";
const POSITION: &str = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8;\n";

pub(super) struct Folder(pub tempfile::TempDir);

impl Folder {
    pub(super) fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.0.path().join(name), contents).unwrap();
        folder
    }

    /// Runs a line of shell, in which `review` is a quick review.
    pub(super) fn shell(&self, line: &str) -> Output {
        let script =
            format!("tabiya() {{ \"$0\" \"$@\"; }}; review() {{ tabiya review --depth 1 \"$@\"; }}; {line}");
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_tabiya")])
            .current_dir(self.0.path())
            .output()
            .unwrap()
            .into()
    }

    pub(super) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub(super) fn assert_refuses(&self, line: &str, cause: &str, kept: &str) {
        let (before, output) = (self.read(kept), self.shell(line));
        assert!(output.code == 2 && output.stderr.contains(cause), "{line}: {}", output.stderr);
        assert!(self.read(kept) == before, "{line}");
    }
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut gz = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gz.write_all(text.as_bytes()).unwrap();
    gz.finish().unwrap()
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `text` twice, in each format, as two members or frames.
fn packed_twice(text: &str) -> [(&'static str, Vec<u8>); 4] {
    let mut bz2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    bz2.write_all(text.as_bytes()).unwrap();
    let zip = zipped(&[
        ("a.pgn", text.as_bytes()),
        ("README", b"1. d4"),
        ("__MACOSX/._a.pgn", b"1. c4"),
        ("b/c.PGN", text.as_bytes()),
    ]);
    // Lichess's files have a frame to skip before each real one.
    let zst =
        [&b"\x50\x2a\x4d\x18\x04\0\0\0abcd"[..], &zstd::encode_all(text.as_bytes(), 1).unwrap()].concat();
    let (gz, bz2) = (gzipped(text).repeat(2), bz2.finish().unwrap().repeat(2));
    [("g.gz", gz), ("g.bz2", bz2), ("g.zst", zst.repeat(2)), ("g.zip", zip)]
}

#[test]
fn compressed_files_read_like_plain_ones_and_are_never_replaced() {
    let plain = run(&["review", "-", "--depth", "1"], GAME.repeat(2)).stdout;
    for (name, bytes) in packed_twice(GAME) {
        let folder = Folder::with(name, &bytes);
        assert_eq!(folder.shell(&format!("review {name}")).stdout, plain, "{name}");
        folder.assert_refuses(&format!("review {name} -o {name}"), "plain files", name);
        Folder::with("g.pgn", &bytes).assert_refuses("review g.pgn -o g.pgn", "compressed", "g.pgn");
        let cut = Folder::with(name, &bytes[..bytes.len() - 9]);
        cut.assert_refuses(&format!("review {name} -o out"), "cannot read", name);
        assert!(!cut.0.path().join("out").exists());
    }
    for (name, bytes) in packed_twice(POSITION) {
        let bytes = if name == "g.zip" {
            zipped(&[("a.epd", POSITION.as_bytes()), ("b.EPD", POSITION.as_bytes())])
        } else {
            bytes
        };
        let output = Folder::with(name, bytes).shell(&format!("tabiya analyse --depth 2 --file {name}"));
        assert!(output.stdout.ends_with("Solved 2 of 2.\n"), "{name}");
    }
}

#[test]
fn a_code_page_is_read_by_its_label() {
    let folder = Folder::with("g", b"[White \"\xd2\xe0\xeb\xfc\"]\n1. e4 *");
    assert_eq!(folder.shell("review g --json --encoding cp1251").records()[0]["tags"]["White"], "Таль");
    folder.assert_refuses("review g --encoding klingon", "label", "g");
    folder.assert_refuses("review g --encoding utf-8 -o g", "would be lost", "g");
}

#[test]
fn tables_are_read_with_any_delimiter_and_without_a_header() {
    let fen = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
    for text in [
        format!("\"Note\";\"fen\"\r\n\"two\r\nlines\";\"{fen}\"\r\n"),
        format!("FEN\tElo\n{fen}\t9"),
        format!("x1,{fen},a1a8"),
    ] {
        let output = run(&["analyse", "--file", "-", "--depth", "1", "--json"], &text);
        assert!(output.code == 0 && matches!(&output.records()[..], [row] if row["fen"] == fen), "{text}");
    }
}

#[test]
fn links_give_the_ply_and_the_variant_that_they_name() {
    let fen = |link: &str| {
        json(&["status", &format!("https://lichess.org/{link}")])["fen"].as_str().unwrap().to_owned()
    };
    assert_eq!(fen("analysis/pgn/1.e4_e5_2.Nf3#1"), fen("analysis/pgn/e4"));
    assert!(fen("analysis/chess960?position=0").starts_with("bbqnnrkr/"));
    assert!(fen("editor/rk5r/8/8/8/8/8/8/RK5R_w_KQ?variant=chess960").contains(" HA "));
    assert!(run(&["status", "lichess.org/editor?variant=atomic"], "").stderr.contains("variant"));
}

#[test]
fn files_are_written_although_stdout_fails() {
    let folder = Folder::with("g", GAME.repeat(300));
    folder.shell("review g --json -o out --html page | true");
    assert_eq!(String::from_utf8(folder.read("out")).unwrap().matches("[White").count(), 300);
    assert!(folder.read("page").ends_with(b"</html>\n"));
    if cfg!(target_os = "linux") {
        for line in ["tabiya perft 2", "review g", "review g --json -o out", "tabiya status"] {
            folder.assert_refuses(&format!("{line} > /dev/full"), "space", "g");
        }
    }
}

#[test]
fn no_command_overwrites_what_it_should_not() {
    let folder = Folder::with("g", GAME);
    folder.shell("mkdir d; ln -s new link; ln g twin; cp g locked; chmod 444 locked");
    folder.assert_refuses("review g -o locked", "write-protected", "locked");
    for line in [
        "review g -o new --html d/../new",
        "review g -o new --html link",
        "review g --html twin",
        "review - --html g < g",
    ] {
        folder.assert_refuses(line, "would overwrite", "g");
    }
    for line in ["review g >> g", "review - < g >> twin", "tabiya analyse --file g >> g"] {
        folder.assert_refuses(line, "also the input", "g");
    }
    folder.assert_refuses("echo no games | review - -o g", "no game", "g");
}

#[test]
fn a_file_that_grows_during_its_review_is_not_replaced() {
    let folder = Folder::with("g", GAME.repeat(200));
    // The review cannot finish before its output is read.
    let output =
        folder.shell("review g -o g --json | { read -r first; echo '% more' >> g; cat > /dev/null; }");
    assert!(
        output.stderr.contains("has changed it")
            && !String::from_utf8(folder.read("g")).unwrap().contains("eval")
    );
}

#[test]
fn play_adds_a_dated_game_to_a_file_in_any_code_page() {
    let folder = Folder::with("g", b"[White \"R\xe9ti\"]\n\n1. Nf3 *\n");
    folder.shell("echo save g | tabiya play");
    let saved = folder.read("g");
    assert!(saved.starts_with(b"[White \"R\xe9ti") && String::from_utf8_lossy(&saved).contains("[Date \"2"));
    assert!(Folder::with("g", b"\xff\xfe[\0").shell("echo save g | tabiya play").stdout.contains("UTF-16"));
}

#[test]
fn escape_codes_do_not_reach_messages() {
    for arguments in
        [&["review", "a\x1b]0;b\x07"][..], &["review", "a", "\x1b]0;b\x07"], &["status", "\u{9b}2J"]]
    {
        let output = crate::support::command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let message = Output::from(output).stderr;
        assert!(
            message.contains("error") && !message.replace('\n', "").contains(char::is_control),
            "{message:?}"
        );
    }
}

#[test]
fn endless_and_absurd_input_is_refused() {
    let folder = Folder::with("g", format!("1. e4 {}", format!("{}\n", "(".repeat(999)).repeat(5000)));
    folder.assert_refuses("review /dev/zero", "longer than 1 MB", "g");
    folder.assert_refuses("tabiya analyse --file /dev/zero", "no end", "g");
    folder.assert_refuses("review g", "longer than 4 MB", "g");
}

#[test]
fn each_member_of_an_archive_stands_alone_and_none_is_skipped_in_silence() {
    let zip = zipped(&[("a.txt", GAME.as_bytes()), ("b.pgn.gz", &gzipped(GAME)), ("c.cbh", b"?")]);
    let output = Folder::with("g.zip", zip).shell("review g.zip --json");
    let files: Vec<_> = output.records().iter().map(|game| game["file"].clone()).collect();
    assert!(
        files == ["g.zip/a.txt", "g.zip/b.pgn.gz"] && output.stderr.contains("c.cbh"),
        "{}",
        output.stderr
    );

    let fen = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
    let zip = zipped(&[
        ("a.csv", format!("id,FEN\nx,{fen}").as_bytes()),
        ("b.csv", format!("Stellung;id\n{fen};y").as_bytes()),
    ]);
    let output = Folder::with("p.zip", zip).shell("tabiya analyse --depth 1 --json --file p.zip");
    assert_eq!(output.records().iter().map(|row| row["id"].clone()).collect::<Vec<_>>(), ["x", "y"]);
}

#[test]
fn a_long_window_and_padding_are_read() {
    let mut zst = zstd::Encoder::new(Vec::new(), 1).unwrap();
    zst.window_log(28).and_then(|()| zst.write_all(GAME.as_bytes())).unwrap();
    for bytes in [zst.finish().unwrap(), [gzipped(GAME), vec![0; 10_000]].concat()] {
        let output = Folder::with("g", bytes).shell("review g --json");
        assert_eq!((output.code, output.records().len()), (0, 1), "{}", output.stderr);
    }
}

#[test]
fn a_code_page_is_guessed_and_survives_a_review_in_place() {
    let name = b"[White \"\xca\xe0\xf0\xef\xee\xe2\"]";
    let folder = Folder::with("g", [&name[..], b"\n1. Nf3 d5 2. c4 *"].concat());
    assert_eq!(folder.shell("review g -o g").code, 0);
    assert!(folder.read("g").starts_with(name));
    assert_eq!(folder.shell("review g --json").records()[0]["tags"]["White"], "Карпов");
}

#[test]
fn a_stray_quote_swallows_no_row() {
    let fen = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
    let text = format!("id,note,FEN\n1,\"Greek gift,{fen}\n2,\"two\nlines\",{fen}\n3,\"open,{fen}");
    let output = run(&["analyse", "--file", "-", "--depth", "1", "--csv"], text);
    let rows: Vec<_> =
        csv::Reader::from_reader(output.stdout.as_bytes()).records().map(Result::unwrap).collect();
    let notes: Vec<_> = rows.iter().map(|row| &row[row.len() - 2]).collect();
    assert_eq!((output.code, notes), (0, vec!["\"Greek gift", "two\nlines", "\"open"]));
}

#[test]
fn no_part_of_a_position_is_dropped_in_silence() {
    let fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";
    assert_eq!(
        json(&["status", fen, "--moves", "[Event \"x\"] 1. e4"])["fen"],
        "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"
    );
    assert!(
        run(&["status", fen, "--moves", "[FEN \"k7/8/8/8/8/8/8/KR6 w\"] 1. Rh1"], "")
            .stderr
            .contains("FEN tag")
    );

    let both = "rk5r/ppp2ppp/8/8/8/8/PPP2PPP/RK5R w KQkq - 0 20";
    assert!(json(&["status", both])["fen"].as_str().unwrap().contains(" HAha "));
    let one = "6k1/ppp2ppp/8/8/8/8/PPP2PPP/RK5R w KQ - 0 20";
    for output in [
        run(&["status", one], ""),
        run(&["analyse", "--depth", "1", "--file", "-"], one),
        run(&["review", "-", "--depth", "1"], format!("[FEN \"{one}\"] 20. a3")),
    ] {
        assert!(output.stderr.contains("Chess960"), "{}", output.stderr);
    }
}
