//! Which games or positions of the input a run takes.

use std::ops::RangeInclusive;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Part of the input")]
pub(crate) struct Selection {
    /// Only these games or positions, counted from 1 through all the files: 100-200, 100- or 7
    #[arg(long, visible_alias = "positions", value_name = "RANGE", value_parser = parse_range)]
    games: Option<RangeInclusive<usize>>,
    /// Only the Kth of N equal runs of them, such as 2/8
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
}

fn parse_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let number =
        |text: &str, open: usize| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let range =
        number(first, 1).zip(number(last, usize::MAX)).filter(|&(first, last)| 1 <= first && first <= last);
    range.map(|(first, last)| first..=last).ok_or("write a range like 100-200, counted from 1")
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(part, parts)| part.trim().parse().ok().zip(parts.trim().parse().ok()));
    numbers.filter(|&(part, parts)| 1 <= part && part <= parts).ok_or("write K/N, with K from 1 to N")
}

impl Selection {
    pub(crate) fn is_all(&self) -> bool {
        self.games.is_none() && self.shard.is_none()
    }

    pub(crate) fn is_shard(&self) -> bool {
        self.shard.is_some()
    }

    /// The numbers to take, of so many. Only a shard needs the total.
    pub(super) fn range(&self, total: Option<usize>) -> RangeInclusive<usize> {
        let games = self.games.clone().unwrap_or(1..=usize::MAX);
        let (Some((part, parts)), Some(total)) = (self.shard, total) else { return games };
        let before = games.start() - 1;
        let count = total.min(*games.end()).saturating_sub(before);
        let end_of = |part: usize| before + (count as u128 * part as u128 / parts as u128) as usize;
        // The last part also gets any text after the last game.
        end_of(part - 1).saturating_add(1)..=if part == parts { *games.end() } else { end_of(part) }
    }
}
