//! Files of positions, one result each.

use std::io::{self, Write};
use std::path::Path;

use super::Options;
use super::answer::{self, Answer, COLUMNS, Format, Task};
use super::positions::Row;
use crate::batch::{Batch, Content, csv};
use crate::failure::{Failure, Finish};
use crate::files::input::{self, Input};
use crate::files::output::{OutputFile, check_distinct};
use crate::{interrupt::INTERRUPT, terminal};

struct Sheet {
    file: Option<OutputFile>,
    format: Format,
    /// The columns of the inputs, which are settled by the time of the first row.
    carried: Vec<String>,
    rows: u64,
    solved: u64,
    tests: u64,
    finish: Finish,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let inputs = Input::all_of(&options.file, options.encoding, input::POSITIONS)?;
    let output = options.output.as_deref().filter(|&path| path != Path::new("-"));
    inputs.iter().try_for_each(|input| check_distinct(&[("--output", output)], input.identity()))?;
    let format = [(options.json, Format::Json), (options.csv, Format::Csv)]
        .into_iter()
        .find(|choice| choice.0)
        .map_or(Format::Text, |choice| choice.1);
    let task = Task {
        limits: options.limits(),
        lines: options.lines.unwrap_or(1),
        variant: options.position.variant(),
        format,
    };
    let mut sheet = Sheet {
        file: output.map(OutputFile::create).transpose()?,
        format,
        carried: columns_of(&inputs, task)?,
        rows: 0,
        solved: 0,
        tests: 0,
        finish: Finish::Complete,
    };

    let bar = terminal::progress(None);
    let journal = Batch::journal(output, &options.engine, (task, &options.selection))?;
    let mut batch = Batch {
        inputs: &inputs,
        selection: &options.selection,
        jobs: options.jobs,
        engine: &options.engine,
        journal,
        bar: bar.clone(),
    };
    let work = move |engine: &mut _, item, bar: &indicatif::ProgressBar| {
        answer::find(engine, item, task).inspect(|_| bar.inc(1))
    };
    batch.run::<Row, _>(task.variant, work, |answer| bar.suspend(|| sheet.add(answer)))?;
    if INTERRUPT.is_stopped() {
        sheet.sum_up()?;
        return Ok(batch.suspend());
    }
    if sheet.rows == 0 && !options.selection.is_shard() {
        let place = if options.selection.is_all() { "" } else { "that range of " };
        return Err(Failure::new(format_args!(
            "there is no position in {place}{}",
            input::names(&options.file)
        )));
    }
    if sheet.rows == 0 {
        sheet.write_header()?;
    }
    sheet.file.take().map(OutputFile::commit).transpose()?;
    batch.conclude();
    sheet.sum_up()?;
    Ok(sheet.finish)
}

/// The columns of all the tables that can be looked at beforehand, so that every part of a run has the same.
fn columns_of(inputs: &[Input], task: Task) -> Result<Vec<String>, Failure> {
    let mut columns = Vec::new();
    for input in inputs.iter().filter(|input| task.format == Format::Csv && input.is_file()) {
        let first = Row::read(input, &task.variant)?
            .map_while(Result::ok)
            .take(100)
            .find(|row| !row.cells.is_empty());
        add_columns(&mut columns, &first.map(|row| row.cells).unwrap_or_default());
    }
    Ok(columns)
}

fn add_columns(columns: &mut Vec<String>, cells: &[(String, String)]) {
    let new: Vec<_> =
        cells.iter().map(|(name, _)| name.clone()).filter(|name| !columns.contains(name)).collect();
    columns.extend(new);
}

impl Sheet {
    fn add(&mut self, answer: Answer) -> Result<(), Failure> {
        if self.rows == 0 {
            if self.carried.is_empty() {
                add_columns(&mut self.carried, &answer.carried);
            }
            self.write_header()?;
        }
        self.rows += 1;
        self.tests += u64::from(answer.is_solved.is_some());
        self.solved += u64::from(answer.is_solved == Some(true));
        self.finish = if answer.is_bad { Finish::Partial } else { self.finish };
        answer.warning.iter().for_each(terminal::tell);
        let line =
            if self.format == Format::Csv { self.csv_row(answer) } else { answer.output.concat() + "\n" };
        self.write(&line)
    }

    /// Cells that have no column, as in a row that is too long, stay together in the last.
    fn csv_row(&self, Answer { output, mut carried, .. }: Answer) -> String {
        let take = |name: &String| {
            carried.extract_if(.., |(own, _)| own == name).next().map(|(_, cell)| cell).unwrap_or_default()
        };
        let mut cells: Vec<_> = self.carried.iter().map(take).collect();
        if let Some(last) = cells.last_mut() {
            carried
                .iter()
                .filter(|(_, cell)| !cell.is_empty())
                .for_each(|(_, cell)| last.extend([",", cell]));
        }
        csv::row(output.iter().chain(&cells))
    }

    fn write_header(&mut self) -> Result<(), Failure> {
        let distinct = |name: &String| {
            if COLUMNS.contains(&name.as_str()) { format!("input_{name}") } else { name.clone() }
        };
        let header =
            csv::row(COLUMNS.map(str::to_owned).into_iter().chain(self.carried.iter().map(distinct)));
        if self.format == Format::Csv { self.write(&header) } else { Ok(()) }
    }

    fn write(&mut self, text: &str) -> Result<(), Failure> {
        self.file.as_mut().map_or_else(|| Ok(terminal::print(text)?), |file| file.write(text))
    }

    fn sum_up(&self) -> io::Result<()> {
        let summary = format!("Solved {} of {}.", self.solved, self.tests);
        match self.format {
            _ if self.tests == 0 => Ok(()),
            Format::Text => writeln!(io::stdout(), "{summary}"),
            _ => {
                terminal::tell(summary);
                Ok(())
            }
        }
    }
}
