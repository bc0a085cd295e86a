//! The UCI options: each is declared once, with its limits and its effect.

use std::{path::Path, time::Duration};

use super::{command::parse_number, hash_file::HashFile, node_clock::NodeClock, output::Output};
use crate::rules::Variant;
use crate::{Engine, Request, Strength};

const DEFAULT_OVERHEAD_MS: i64 = 10;
const DEFAULT_ELO: i64 = 1500;
/// Stockfish's scale of skill. Its lowest level is its lowest `UCI_Elo`, and the highest is full strength.
const FULL_SKILL: u32 = 20;
const LEAST_SKILL_ELO: u32 = 1320;

/// The options that the engine itself does not hold.
pub(super) struct Settings {
    pub lines: usize,
    pub overhead: Duration,
    pub variant: Variant,
    pub shows_wdl: bool,
    limits_strength: bool,
    elo: u32,
    skill: u32,
    pub node_clock: NodeClock,
    pub hash_file: HashFile,
    syzygy_path: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lines: 1,
            overhead: Duration::from_millis(DEFAULT_OVERHEAD_MS as u64),
            variant: Variant::Standard,
            shows_wdl: false,
            limits_strength: false,
            elo: DEFAULT_ELO as u32,
            skill: FULL_SKILL,
            node_clock: NodeClock::new(0),
            hash_file: HashFile::default(),
            syzygy_path: String::new(),
        }
    }
}

impl Settings {
    /// The level to play at, unless it is full strength. `UCI_Elo` goes before `Skill Level`.
    pub(super) fn level(&self) -> Option<u32> {
        let by_skill =
            LEAST_SKILL_ELO + self.skill * (Strength::MAX_ELO - LEAST_SKILL_ELO) / (FULL_SKILL - 1);
        self.limits_strength.then_some(self.elo).or((self.skill < FULL_SKILL).then_some(by_skill))
    }
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

enum Kind {
    /// The default, the least and the greatest value, for a number that always takes effect.
    Spin([i64; 3], fn(&mut Settings, &mut Engine, i64)),
    /// The default and the greatest value, for something that the machine may refuse.
    Resource([usize; 2], fn(&mut Engine, usize) -> Outcome),
    Check(bool, fn(&mut Settings, &mut Engine, bool)),
    Text(fn(&mut Settings, &mut Engine, &Output, Option<&str>) -> Outcome),
    Button(fn(&mut Settings, &mut Engine, &Output) -> Outcome),
}

const OPTIONS: &[(&str, Kind)] = &[
    ("Threads", Kind::Resource([1, Engine::MAX_THREADS], set_threads)),
    ("Hash", Kind::Resource([Engine::DEFAULT_HASH_MEGABYTES, Engine::MAX_HASH_MEGABYTES], set_hash)),
    ("Clear Hash", Kind::Button(clear_hash)),
    // Declaring it is what lets a GUI send `go ponder`.
    ("Ponder", Kind::Check(false, |_, _, _| {})),
    (
        "MultiPV",
        Kind::Spin([1, 1, Request::MAX_LINES as i64], |settings, _, lines| settings.lines = lines as usize),
    ),
    (
        "Move Overhead",
        Kind::Spin([DEFAULT_OVERHEAD_MS, 0, 10_000], |settings, _, ms| {
            settings.overhead = Duration::from_millis(ms as u64)
        }),
    ),
    (
        "UCI_Chess960",
        Kind::Check(false, |settings, _, on| {
            settings.variant = if on { Variant::Chess960 } else { Variant::Standard }
        }),
    ),
    ("UCI_ShowWDL", Kind::Check(false, |settings, _, on| settings.shows_wdl = on)),
    (
        "UCI_LimitStrength",
        Kind::Check(false, |settings, engine, on| change_strength(engine, &mut settings.limits_strength, on)),
    ),
    (
        "UCI_Elo",
        Kind::Spin(
            [DEFAULT_ELO, Strength::MIN_ELO as i64, Strength::MAX_ELO as i64],
            |settings, engine, elo| change_strength(engine, &mut settings.elo, elo as u32),
        ),
    ),
    (
        "Skill Level",
        Kind::Spin([FULL_SKILL as i64, 0, FULL_SKILL as i64], |settings, engine, skill| {
            change_strength(engine, &mut settings.skill, skill as u32)
        }),
    ),
    (
        "nodestime",
        Kind::Spin([0, 0, 10_000], |settings, _, nodes| settings.node_clock = NodeClock::new(nodes as u64)),
    ),
    ("NumaPolicy", Kind::Text(set_numa_policy)),
    ("SyzygyPath", Kind::Text(set_syzygy_path)),
    (
        "SyzygyProbeDepth",
        Kind::Spin([1, 1, 100], |_, engine, depth| engine.tablebases().probe_depth = depth as i32),
    ),
    (
        "SyzygyProbeLimit",
        Kind::Spin([7, 0, 7], |_, engine, pieces| engine.tablebases().piece_limit = pieces as u32),
    ),
    ("Syzygy50MoveRule", Kind::Check(true, |_, engine, on| engine.tablebases().obeys_fifty_move_rule = on)),
    ("EvalFile", Kind::Text(set_network)),
    ("Hash File", Kind::Text(set_hash_file)),
    ("Save Hash to File", Kind::Button(|settings, engine, out| Ok(settings.hash_file.save(engine, out)?))),
    ("Load Hash from File", Kind::Button(|settings, engine, out| Ok(settings.hash_file.load(engine, out)?))),
    ("Debug Log File", Kind::Text(set_debug_log)),
];

fn set_threads(engine: &mut Engine, threads: usize) -> Outcome {
    engine.set_threads(threads).map_err(|error| format!("{error}; Threads stays {}", engine.threads()).into())
}

fn set_hash(engine: &mut Engine, megabytes: usize) -> Outcome {
    engine
        .set_hash(megabytes)
        .map_err(|error| format!("{error}; Hash stays {}", engine.hash_megabytes()).into())
}

fn clear_hash(_: &mut Settings, engine: &mut Engine, _: &Output) -> Outcome {
    engine.clear();
    Ok(())
}

fn set_hash_file(settings: &mut Settings, _: &mut Engine, out: &Output, file: Option<&str>) -> Outcome {
    settings.hash_file.set_path(file.map(Into::into), out);
    Ok(())
}

/// What was learnt at one strength must not carry over to another.
fn change_strength<T: PartialEq + Copy>(engine: &mut Engine, setting: &mut T, value: T) {
    if std::mem::replace(setting, value) != value {
        engine.clear();
    }
}

fn set_syzygy_path(
    settings: &mut Settings,
    engine: &mut Engine,
    out: &Output,
    folders: Option<&str>,
) -> Outcome {
    let folders = folders.unwrap_or_default();
    if folders == settings.syzygy_path && (folders.is_empty() || engine.tablebases().is_open()) {
        return Ok(());
    }
    let (count, problems) = engine.tablebases().open(folders);
    problems.into_iter().for_each(|problem| out.error(problem));
    out.note(format!("found {count} tablebase files"));
    folders.clone_into(&mut settings.syzygy_path);
    Ok(())
}

/// Tabiya leaves its threads to the system, so it takes only the policies that allow that.
fn set_numa_policy(_: &mut Settings, _: &mut Engine, _: &Output, policy: Option<&str>) -> Outcome {
    match policy.unwrap_or("auto") {
        "auto" | "none" => Ok(()),
        other => Err(format!(
            "Tabiya binds no thread to a NUMA node, so NumaPolicy takes auto or none, not '{other}'"
        )
        .into()),
    }
}

fn set_network(_: &mut Settings, engine: &mut Engine, _: &Output, file: Option<&str>) -> Outcome {
    engine
        .set_network(file.map(Path::new))
        .map_err(|error| format!("{error}; the network stays as it was").into())
}

fn set_debug_log(_: &mut Settings, _: &mut Engine, out: &Output, file: Option<&str>) -> Outcome {
    out.set_debug_log(file)
        .map_err(|error| format!("cannot write the log {}: {error}", file.unwrap_or_default()).into())
}

fn spin([default, min, max]: [i64; 3]) -> String {
    format!("spin default {default} min {min} max {max}")
}

pub(super) fn declare(out: &Output) {
    for (name, kind) in OPTIONS {
        let declaration = match *kind {
            Kind::Spin(numbers, _) => spin(numbers),
            Kind::Resource([default, max], _) => spin([default as i64, 1, max as i64]),
            Kind::Check(default, _) => format!("check default {default}"),
            Kind::Text(_) => "string default <empty>".to_owned(),
            Kind::Button(_) => "button".to_owned(),
        };
        out.send(format_args!("option name {name} type {declaration}"));
    }
    #[cfg(feature = "tune")]
    for tunable in crate::TUNABLES {
        let numbers = [tunable.default, tunable.min, tunable.max].map(i64::from);
        out.send(format_args!("option name {} type {}", tunable.name, spin(numbers)));
    }
}

/// One row of OpenBench's SPSA input for each parameter.
#[cfg_attr(not(feature = "tune"), allow(unused_variables))]
pub(super) fn print_spsa_rows(out: &Output) {
    #[cfg(feature = "tune")]
    for crate::Tunable { name, default, min, max, .. } in crate::TUNABLES {
        let final_step = (f64::from(max - min) / 20.0).max(0.5);
        out.send(format_args!("{name}, int, {default}, {min}, {max}, {final_step}, 0.002"));
    }
}

pub(super) fn set(
    settings: &mut Settings,
    engine: &mut Engine,
    out: &Output,
    name: &str,
    value: &str,
) -> Outcome {
    let number = |min: i64, max: i64| {
        let in_range = parse_number(value).filter(|number| (min..=max).contains(number));
        in_range.ok_or_else(|| format!("{name} takes a number from {min} to {max}, not '{value}'"))
    };
    #[cfg(feature = "tune")]
    if let Some(tunable) = crate::TUNABLES.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name)) {
        tunable.value.store(
            number(tunable.min.into(), tunable.max.into())? as i32,
            std::sync::atomic::Ordering::Relaxed,
        );
        return Ok(());
    }
    // Engines differ in the spaces of the same option's name.
    let option =
        OPTIONS.iter().find(|(known, _)| known.replace(' ', "").eq_ignore_ascii_case(&name.replace(' ', "")));
    match option.ok_or_else(|| format!("there is no option '{name}'"))?.1 {
        Kind::Spin([_, min, max], apply) => apply(settings, engine, number(min, max)?),
        Kind::Resource([_, max], apply) => apply(engine, number(1, max as i64)? as usize)?,
        Kind::Check(_, apply) => {
            let on = value
                .to_ascii_lowercase()
                .parse()
                .map_err(|_| format!("{name} takes true or false, not '{value}'"))?;
            apply(settings, engine, on);
        }
        Kind::Text(apply) => {
            apply(settings, engine, out, Some(value).filter(|&text| !matches!(text, "" | "<empty>")))?
        }
        Kind::Button(apply) => apply(settings, engine, out)?,
    }
    Ok(())
}
