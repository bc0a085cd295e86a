//! The option `nodestime`: a clock that runs on nodes, so that a game goes alike on any machine.

use crate::Limits;

/// Without a time control, the nodes are spread as if so many moves were left.
const MOVES_AHEAD: u32 = 25;

pub(super) struct NodeClock {
    /// 0 leaves the real clock in charge.
    nodes_per_millisecond: u64,
    /// Set by the first move of a game or of a time control. The GUI's clock means nothing after that.
    nodes_left: Option<u64>,
}

impl NodeClock {
    pub(super) fn new(nodes_per_millisecond: u64) -> Self {
        Self { nodes_per_millisecond, nodes_left: None }
    }

    pub(super) fn begin_game(&mut self) {
        self.nodes_left = None;
    }

    fn nodes_in(&self, time: std::time::Duration) -> u64 {
        u64::try_from(time.as_millis()).unwrap_or(u64::MAX).saturating_mul(self.nodes_per_millisecond)
    }

    /// The limits with a move's share of the nodes. The real clock stays among them, so that no game is lost on time.
    pub(super) fn limit(&mut self, mut limits: Limits) -> Limits {
        if let Some(clock) = limits.clock.filter(|_| self.nodes_per_millisecond > 0) {
            let left = *self.nodes_left.get_or_insert(self.nodes_in(clock.remaining));
            let moves = clock.moves_to_go.unwrap_or(MOVES_AHEAD).clamp(1, MOVES_AHEAD);
            let share =
                (left / u64::from(moves)).saturating_add(self.nodes_in(clock.increment)).min(left).max(1);
            limits.nodes = Some(share.min(limits.nodes.unwrap_or(u64::MAX)));
        }
        limits
    }

    pub(super) fn charge(&mut self, limits: Limits, nodes: u64) {
        let Some((clock, left)) = limits.clock.zip(self.nodes_left) else { return };
        let left = left.saturating_sub(nodes).saturating_add(self.nodes_in(clock.increment));
        self.nodes_left = Some(left).filter(|_| clock.moves_to_go != Some(1));
    }
}
