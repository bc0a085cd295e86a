//! A run over many games or positions: which of them, on how many cores, and going on after a stop.

pub(crate) mod csv;
mod journal;
mod pipeline;
mod selection;

use std::fmt::Debug;
use std::io;
use std::path::Path;

use indicatif::ProgressBar;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tabiya::Engine;

use crate::arguments::EngineArguments;
use crate::failure::{Failure, Finish};
use crate::files::input::Input;
use crate::{interrupt::INTERRUPT, terminal};
pub(crate) use journal::Journal;
use journal::Replay;
pub(crate) use pipeline::MAX_JOBS;
pub(crate) use selection::Selection;

/// Inputs up to this size are counted first, if a progress bar will be seen.
const MOST_BYTES_COUNTED: u64 = 2 << 20;

/// A game or a position, or text between them.
pub(crate) trait Content: Debug + Send + Sized + 'static {
    type Reader: Iterator<Item = io::Result<Self>> + Send;
    /// What reading it depends on.
    type Context: Clone + Send + 'static;

    fn read(input: &Input, context: &Self::Context) -> Result<Self::Reader, Failure>;

    /// Whether it has a number of its own. Else it goes with the next that has.
    fn is_counted(&self) -> bool;
    /// Its share of the progress bar.
    fn steps(&self) -> u64;
}

#[derive(Debug)]
pub(crate) struct Item<T> {
    /// From 1, through all the inputs.
    pub number: usize,
    /// The input's name, if there are several.
    pub file: Option<String>,
    pub content: T,
}

pub(crate) struct Batch<'a> {
    pub inputs: &'a [Input],
    pub selection: &'a Selection,
    pub jobs: usize,
    pub engine: &'a EngineArguments,
    pub journal: Option<Journal>,
    pub bar: ProgressBar,
}

enum Job<T, R> {
    Open(T, u32),
    /// From the journal, with its bytes there and its share of the progress bar.
    Done(R, usize, u64),
}

enum Outcome<R> {
    New(R, u32),
    Replayed(R, usize),
    Stopped,
}

fn items<T: Content>(
    inputs: &[Input],
    context: T::Context,
) -> impl Iterator<Item = Result<Item<T>, Failure>> + Send + use<T> {
    let has_several = inputs.len() > 1;
    let mut counted = 0;
    let contents = Vec::from(inputs).into_iter().flat_map(move |input| {
        let file = has_several.then(|| input.name().display().to_string());
        let (reader, failure) = T::read(&input, &context)
            .map_or_else(|failure| (None, Some(failure)), |reader| (Some(reader), None));
        let contents = reader
            .into_iter()
            .flatten()
            .map(move |content| Ok((file.clone(), content.map_err(input.cannot_read())?)));
        failure.into_iter().map(Err).chain(contents)
    });
    contents.map(move |content| {
        let (file, content) = content?;
        let number = counted + 1;
        counted += usize::from(content.is_counted());
        Ok(Item { number, file, content })
    })
}

impl Batch<'_> {
    /// The journal for a run whose first file is `output`, unless that is a device or a pipe.
    pub(crate) fn journal(
        output: Option<&Path>,
        engine: &EngineArguments,
        settings: impl Debug,
    ) -> Result<Option<Journal>, Failure> {
        let Some(output) = output.filter(|path| path.is_file() || !path.exists()) else { return Ok(None) };
        Journal::beside(output, &format!("{settings:?} {engine:?} {:?}", engine.conditions()?)).map(Some)
    }

    /// Gives each result to `take`, in the order of the input. `work` returns none if it was stopped.
    pub(crate) fn run<T: Content, R: Serialize + DeserializeOwned + Send + 'static>(
        &mut self,
        context: T::Context,
        work: impl Fn(&mut Engine, Item<T>, &ProgressBar) -> Option<R> + Send + Sync + 'static,
        mut take: impl FnMut(R) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let jobs = self.jobs_of::<T, R>(context)?;
        let bar = self.bar.clone();
        let carry_out = move |engine: &mut Engine, job: Result<Job<Item<T>, R>, Failure>| {
            Ok::<_, Failure>(match job? {
                Job::Open(item, fingerprint) => work(engine, item, &bar)
                    .map_or(Outcome::Stopped, |result| Outcome::New(result, fingerprint)),
                Job::Done(result, bytes, steps) => {
                    bar.inc(steps);
                    bar.reset_eta();
                    Outcome::Replayed(result, bytes)
                }
            })
        };
        for outcome in pipeline::run(jobs, self.jobs, self.engine, carry_out)? {
            match outcome? {
                Outcome::New(result, fingerprint) => {
                    self.journal.iter_mut().try_for_each(|journal| journal.add(fingerprint, &result))?;
                    take(result)?;
                }
                Outcome::Replayed(result, bytes) => {
                    self.journal.iter_mut().for_each(|journal| journal.confirm(bytes));
                    take(result)?;
                }
                Outcome::Stopped => break,
            }
        }
        self.bar.finish_and_clear();
        Ok(())
    }

    fn jobs_of<T: Content, R: DeserializeOwned>(
        &self,
        context: T::Context,
    ) -> Result<impl Iterator<Item = Result<Job<Item<T>, R>, Failure>> + Send + use<T, R>, Failure> {
        let range = self.selection.range(self.total::<T>(&context)?);
        let selected = |context| {
            let (first, last) = (*range.start(), *range.end());
            let items = items::<T>(self.inputs, context)
                .take_while(move |item| item.as_ref().map_or(true, |item| item.number <= last));
            items.filter(move |item| item.as_ref().map_or(true, |item| item.number >= first) && first <= last)
        };
        if self.is_worth_counting() {
            terminal::set_length(
                &self.bar,
                selected(context.clone()).map_while(Result::ok).map(|item| item.content.steps()).sum(),
            );
        }
        let has_journal = self.journal.is_some();
        let mut replay = self.journal.as_ref().map_or(Ok(Replay::none()), Journal::replay)?;
        Ok(selected(context).take_while(|_| !INTERRUPT.is_stopped()).map(move |item| {
            let item = item?;
            let fingerprint = if has_journal { crc32fast::hash(format!("{item:?}").as_bytes()) } else { 0 };
            Ok(match replay.next(fingerprint, || format!("number {}", item.number)) {
                Some((result, bytes)) => Job::Done(result, bytes, item.content.steps()),
                None => Job::Open(item, fingerprint),
            })
        }))
    }

    /// How many items there are, if a shard needs to know.
    fn total<T: Content>(&self, context: &T::Context) -> Result<Option<usize>, Failure> {
        if !self.selection.is_shard() {
            return Ok(None);
        }
        if let Some(input) = self.inputs.iter().find(|input| !input.is_file()) {
            return Err(Failure::new(format_args!(
                "--shard counts the input first, so {} must be a file",
                input.path.display()
            )));
        }
        let mut all = items::<T>(self.inputs, context.clone()).take_while(|_| !INTERRUPT.is_stopped());
        all.try_fold(0, |count, item| Ok(count + usize::from(item?.content.is_counted()))).map(Some)
    }

    fn is_worth_counting(&self) -> bool {
        let bytes =
            |input: &Input| input.path.metadata().ok().filter(|_| input.is_file()).map(|file| file.len());
        !self.bar.is_hidden()
            && self
                .inputs
                .iter()
                .map(bytes)
                .sum::<Option<u64>>()
                .is_some_and(|bytes| bytes < MOST_BYTES_COUNTED)
    }

    /// After Ctrl-C, which leaves every output as it was.
    pub(crate) fn suspend(self) -> Finish {
        if let Some(journal) = self.journal.filter(Journal::has_work) {
            terminal::tell(format_args!(
                "note: the work so far waits in {}; the same command goes on from there",
                journal.path().display()
            ));
        }
        Finish::Interrupted
    }

    /// Once the outputs are complete, or there is nothing to put in them.
    pub(crate) fn conclude(self) {
        self.journal.into_iter().for_each(Journal::remove);
    }
}
