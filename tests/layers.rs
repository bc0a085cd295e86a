//! Imports point one way, as `docs/architecture.md` says. Every path that starts with `crate`, `super` or `self` counts
//! as one: in a `use` of any form, in an expression, or inside a macro.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The library, from the top down. A part may import only those after it.
const LAYERS: [&str; 20] = [
    "training",
    "uci",
    "show",
    "paste",
    "benchmark",
    "analysis",
    "engine",
    "search::threads",
    "search::root",
    "search::proof",
    "search::tree",
    "search::order",
    "search",
    "tablebase",
    "table",
    "draws",
    "eval",
    "score",
    "params",
    "platform",
];
/// These see only what any caller sees.
const ABOVE_THE_INTERFACE: [&str; 3] = ["uci", "show", "paste"];
const CRATES: [&str; 5] = ["src", "src/bin/tabiya", "web/wasm/src", "../rules/src", "../scripts/trainer/src"];

type Name = Vec<String>;

/// The modules of a crate, each with the whole paths that it names outside its tests.
#[derive(Default)]
struct Crate(BTreeMap<Name, Vec<Name>>);

impl Crate {
    fn read(folder: &str) -> Self {
        let mut found = Self::default();
        found.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[]);
        assert!(found.0.len() > 3, "{folder}");
        found
    }

    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let is_own = ["lib", "main", "mod"].contains(&stem.as_str());
            let module = [parent, &[stem][..usize::from(!is_own)]].concat();
            if path.is_dir() && !path.ends_with("bin") {
                self.add_folder(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.add(module, &std::fs::read_to_string(path).unwrap());
            }
        }
    }

    fn add(&mut self, module: Name, source: &str) {
        let mut paths = Vec::new();
        scan(source.parse().unwrap(), &module, &mut paths);
        self.0.insert(module, paths);
    }

    /// The innermost module that a path passes through.
    fn module_of<'a>(&self, path: &'a [String]) -> &'a [String] {
        (0..=path.len())
            .rev()
            .map(|end| &path[..end])
            .find(|&start| self.0.contains_key(start))
            .unwrap_or(&[])
    }

    /// The module that defines what a path names, through any `use` on the way.
    fn home_of(&self, path: &[String]) -> Name {
        let module = self.module_of(path);
        let passes_on =
            |used: &&Name| used.last() == path.get(module.len()) && self.module_of(used) != module;
        let source = self.0.get(module).and_then(|paths| paths.iter().find(passes_on));
        source.map_or(module.to_vec(), |source| self.home_of(source))
    }

    fn imports(&self) -> impl Iterator<Item = (&Name, &Name)> {
        self.0.iter().flat_map(|(module, paths)| paths.iter().map(move |path| (module, path)))
    }

    fn upward_imports(&self) -> Vec<String> {
        let layer = |module: &[String]| {
            LAYERS.iter().position(|layer| (module.join("::") + "::").starts_with(&format!("{layer}::")))
        };
        let is_wrong = |&(module, path): &(&Name, &Name)| {
            let Some(top) = module.first() else { return false };
            let own = layer(module).unwrap_or_else(|| panic!("{top} has no place among the layers"));
            let home = self.home_of(path);
            let is_private = self.module_of(path).first().is_some_and(|named| named != top);
            (layer(&home).is_some_and(|other| other < own) && !home.starts_with(module))
                || (is_private && ABOVE_THE_INTERFACE.contains(&top.as_str()))
        };
        self.imports().filter(is_wrong).map(|(module, path)| arrow(module, path)).collect()
    }

    /// The imports that lie on a circle among the modules of one folder, each taken with all that it contains.
    fn circular_imports(&self) -> BTreeSet<String> {
        let mut edges = BTreeSet::new();
        for (module, path) in self.imports() {
            let home = self.home_of(path);
            if let Some(fork) = module.iter().zip(&home).position(|(ours, theirs)| ours != theirs) {
                edges.insert((module[..=fork].to_vec(), home[..=fork].to_vec()));
            }
        }
        let leads_back = |(from, to): &&(Name, Name)| {
            let mut reached = vec![to];
            while let Some((_, next)) =
                edges.iter().find(|(a, b)| reached.contains(&a) && !reached.contains(&b))
            {
                reached.push(next);
            }
            reached.contains(&from)
        };
        edges.iter().filter(leads_back).map(|(from, to)| arrow(from, to)).collect()
    }
}

fn arrow(from: &[String], to: &[String]) -> String {
    format!("{} -> {}", from.join("::"), to.join("::"))
}

/// Collects the paths in the tokens of `module`. A `use` that starts with a plain name is taken to name a child.
fn scan(tokens: TokenStream, module: &[String], paths: &mut Vec<Name>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let word = |back: usize, index: usize| match index.checked_sub(back).map(|earlier| &tokens[earlier]) {
        Some(TokenTree::Group(_)) | None => String::new(),
        Some(token) => token.to_string(),
    };
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(_) if word(2, index) == "mod" && word(1, index) == "tests" => {}
            TokenTree::Group(_) if word(1, index) == "pub" => {}
            TokenTree::Group(group) if word(2, index) == "mod" => {
                scan(group.stream(), &[module, &[word(1, index)]].concat(), paths);
            }
            TokenTree::Group(group) => scan(group.stream(), module, paths),
            TokenTree::Ident(name) => {
                let follows_path = word(1, index) == ":" && word(2, index) == ":";
                let is_relative = ["crate", "super", "self"].iter().any(|start| name == start);
                if !follows_path && (is_relative || word(1, index) == "use") {
                    follow(&tokens[index..], module.to_vec(), paths);
                }
            }
            _ => {}
        }
    }
}

/// Follows a path from `start` to its end, or into each branch of its braces.
fn follow(tokens: &[TokenTree], mut start: Name, paths: &mut Vec<Name>) {
    match tokens {
        [TokenTree::Ident(name), rest @ ..] => {
            match name.to_string().as_str() {
                "crate" => start.clear(),
                "super" => drop(start.pop()),
                "self" => {}
                name => start.push(name.to_owned()),
            }
            match rest {
                [TokenTree::Punct(a), TokenTree::Punct(b), rest @ ..]
                    if [a, b].map(|p| p.as_char()) == [':'; 2] =>
                {
                    follow(rest, start, paths);
                }
                _ => paths.push(start),
            }
        }
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let inner: Vec<_> = group.stream().into_iter().collect();
            let branches =
                inner.split(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ','));
            branches
                .filter(|branch| !branch.is_empty())
                .for_each(|branch| follow(branch, start.clone(), paths));
        }
        _ => paths.push(start),
    }
}

#[test]
fn no_part_of_the_library_imports_one_above_it() {
    assert_eq!(Crate::read("src").upward_imports(), [""; 0]);
}

#[test]
fn no_modules_import_each_other() {
    let circles: Vec<_> =
        CRATES.into_iter().flat_map(|folder| Crate::read(folder).circular_imports()).collect();
    assert_eq!(circles, [""; 0]);
}

#[test]
fn an_import_that_points_up_is_seen_however_it_is_written() {
    let mut library = Crate::read("src");
    for (module, source) in [
        ("eval::head", "use crate::search::Limits;"),
        ("eval::head", "use crate::{score::Score, search::{self, Limits}};"),
        ("eval::head", "use super::super::engine::Engine;"),
        ("eval::head", "use crate::Engine;"),
        ("eval::head", "use crate::analysis::*;"),
        ("eval::head", "fn f() { assert!(crate::analysis::solver::MAX_MATE_MOVES > 0) }"),
        ("eval::head", "mod inner { use super::super::super::engine; }"),
        ("search::tree::node", "use super::super::root::Plan;"),
        ("show::text", "use crate::{Game, search::Limits};"),
    ] {
        let module: Name = module.split("::").map(str::to_owned).collect();
        let sound = library.0[&module].clone();
        library.add(module.clone(), source);
        assert!(!library.upward_imports().is_empty(), "{source}");
        library.0.insert(module, sound);
    }
}

#[test]
fn a_circle_within_one_layer_is_seen() {
    let mut library = Crate::read("src");
    library.add(vec!["eval".to_owned(), "shape".to_owned()], "use super::{head::product};");
    assert!(library.circular_imports().contains("eval::shape -> eval::head"));
}
