//! Choosing which strings leave the heap.
//!
//! Passes go round the table, so the string that has lain longest is the one needed next: evicting
//! by age alone would miss every time. But a task also reads the blocks near its own. So the
//! strings used lately, the *window*, are spared, and of the others the *newest* leave. The rest
//! then stay from pass to pass.
//!
//! Time is counted in *rounds*. Each looks at the whole heap, and picks a sixteenth of it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use canju_core::xiangqi::work::Key;

use super::heap::Heap;
use super::index::{Having, Index};
use crate::xiangqi::work::lock;

const ROUNDS_PER_HEAP: u32 = 16;
const LEAST_WINDOW: u32 = 2;
/// A string that has not been used for as long as this many passes take is not going to be.
const STALE_PASSES: u32 = 16;

/// A string to evict, unless it has been used since.
#[derive(Clone, Copy)]
pub struct Victim {
    pub key: Key,
    pub used: u32,
}

/// What leaves first comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    ColdOrStale { used: u32 },
    Settled { age: u32 },
    InWindow { used: u32 },
}

struct State {
    /// This round's victims, the next one last.
    victims: Vec<Victim>,
    /// The heap's limit is raised up to this before any warm string leaves.
    ceiling: usize,
    /// In rounds.
    window: u32,
    longest_pass: u32,
    pass_began: u32,
    window_grew: bool,
}

pub struct Eviction {
    round: AtomicU32,
    /// The bytes that came back in the very pass in which they left, since the last round.
    regretted: AtomicUsize,
    state: Mutex<State>,
}

impl Eviction {
    pub fn new() -> Self {
        let state = State {
            victims: Vec::new(),
            ceiling: 0,
            window: 2 * LEAST_WINDOW,
            longest_pass: 1,
            pass_began: 0,
            window_grew: false,
        };
        Self { round: AtomicU32::new(0), regretted: AtomicUsize::new(0), state: Mutex::new(state) }
    }

    #[inline(always)]
    pub fn round(&self) -> u32 {
        self.round.load(Relaxed)
    }

    pub fn regret(&self, bytes: usize) {
        self.regretted.fetch_add(bytes, Relaxed);
    }

    pub fn begin_pass(&self, ceiling: usize) {
        let mut state = lock(&self.state);
        let rounds = self.round().wrapping_sub(state.pass_began);
        if rounds > state.window && !state.window_grew {
            state.window = LEAST_WINDOW.max(state.window - 1);
        }
        state.longest_pass = state.longest_pass.max(rounds);
        state.pass_began = self.round();
        state.window_grew = false;
        state.ceiling = ceiling;
    }

    /// The next string to leave so that the heap has `wanted` bytes in one piece.
    pub fn next(&self, index: &Index, heap: &Heap, wanted: usize) -> Next {
        let mut state = lock(&self.state);
        let mut has_grown = false;
        if state.victims.is_empty() {
            has_grown = self.pick(&mut state, index, heap, wanted);
        }
        match state.victims.pop() {
            Some(victim) => Next::Evict(victim),
            None if has_grown => Next::TryAgain,
            None => Next::AllIsOpen,
        }
    }

    /// Begins a round, and says whether it has raised the heap's limit.
    fn pick(&self, state: &mut State, index: &Index, heap: &Heap, wanted: usize) -> bool {
        let limit = heap.limit();
        let share = (limit / ROUNDS_PER_HEAP as usize).max(wanted);
        if self.regretted.swap(0, Relaxed) > share / 8 {
            state.window = (state.window + 1).min(2 * ROUNDS_PER_HEAP);
            state.window_grew = true;
        }
        let round = self.round.fetch_add(1, Relaxed);
        let may_grow = limit < state.ceiling;

        let mut candidates = Vec::new();
        for shelf in index.shelves().filter(|shelf| shelf.is_cold() || !may_grow) {
            for (block, mut strings) in index.walk(shelf, Having::Unpacked) {
                let evictable = strings.unpacked.iter().filter(|(_, it)| it.bytes.is_evictable());
                candidates.extend(evictable.map(|(part, string)| {
                    let victim = Victim { key: shelf.part(block, part), used: string.used };
                    (state.rank(victim, round), victim, string.bytes.get().len() as u32)
                }));
            }
        }
        candidates.sort_unstable_by_key(|&(rank, victim, _)| (rank, victim.key));
        let mut picked = 0;
        for (_, victim, length) in candidates {
            if picked >= share {
                break;
            }
            state.victims.push(victim);
            picked += length as usize;
        }
        state.victims.reverse();

        let has_grown = may_grow && picked < share;
        if has_grown {
            heap.set_limit(state.ceiling.min(limit + (share - picked)));
        }
        has_grown
    }
}

pub enum Next {
    Evict(Victim),
    TryAgain,
    AllIsOpen,
}

impl State {
    fn rank(&self, Victim { key, used }: Victim, round: u32) -> Rank {
        let age = round.saturating_sub(used);
        let is_stale = age / STALE_PASSES > self.longest_pass.max(self.window);
        if is_stale || key.shelf().is_cold() && age >= self.window.min(ROUNDS_PER_HEAP / 2) {
            Rank::ColdOrStale { used }
        } else if age >= self.window {
            Rank::Settled { age }
        } else {
            Rank::InWindow { used }
        }
    }
}
