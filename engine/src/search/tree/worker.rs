//! What a thread keeps from one search to the next.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::correction::{MoveErrors, StructureErrors};
use super::stack::Variations;
use crate::eval::{Evaluator, network::Network};
use crate::platform::{cpu::Cpu, memory::LargeBox};
use crate::score::Score;
use crate::search::order::histories::Histories;

/// What the threads of a team learn together.
#[derive(Clone)]
pub(crate) struct Team(Arc<LargeBox<StructureErrors>>);

impl Team {
    /// Each write takes a cache line from all the others, so a team is kept small.
    pub(crate) const THREADS: usize = 8;

    /// `None` if there is no memory for it.
    pub(crate) fn new() -> Option<Self> {
        Some(Self(Arc::new(LargeBox::zeroed()?)))
    }
}

/// What a thread learns alone.
#[derive(Zeroable)]
pub(super) struct OwnTables {
    pub histories: Histories,
    pub move_errors: MoveErrors,
}

pub(crate) struct Worker {
    pub(super) thread: u32,
    pub(super) own: LargeBox<OwnTables>,
    pub(super) structure_errors: Arc<LargeBox<StructureErrors>>,
    pub evaluator: Evaluator,
    pub(super) variations: Variations,
    /// Of each side's last search.
    pub(super) last_scores: [Option<Score>; 2],
    pub(super) cpu: Cpu,
}

impl Worker {
    /// `None` if there is no memory for it.
    pub(crate) fn new(thread: usize, team: &Team, network: &Network) -> Option<Self> {
        let cpu = Cpu::best();
        Some(Self {
            thread: thread as u32,
            own: LargeBox::zeroed()?,
            structure_errors: team.0.clone(),
            evaluator: Evaluator::new(network, cpu),
            variations: Variations::new(),
            last_scores: [None; 2],
            cpu,
        })
    }

    pub(crate) fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.own);
        if (self.thread as usize).is_multiple_of(Team::THREADS) {
            self.structure_errors.clear();
        }
        self.last_scores = [None; 2];
    }

    pub(crate) fn set_network(&mut self, network: &Network) {
        self.evaluator = Evaluator::new(network, self.cpu);
    }
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Position;

    use super::super::correction::Corrections;
    use super::*;

    fn corrections(worker: &mut Worker) -> Corrections<'_> {
        Corrections { structures: &worker.structure_errors, moves: &mut worker.own.move_errors }
    }

    #[test]
    fn a_team_shares_its_corrections_until_its_first_thread_forgets() {
        let position = Position::start();
        let teams = [Team::new().unwrap(), Team::new().unwrap()];
        let [mut first, mut mate, mut stranger] = [0, 1, Team::THREADS]
            .map(|thread| Worker::new(thread, &teams[thread / Team::THREADS], &Network::embedded()).unwrap());
        corrections(&mut mate).learn(&position, [None; 2], 100, 10);
        assert!(corrections(&mut first).get(&position, [None; 2]) > 0);
        assert_eq!(corrections(&mut stranger).get(&position, [None; 2]), 0);
        first.forget();
        assert_eq!(corrections(&mut mate).get(&position, [None; 2]), 0);
    }
}
