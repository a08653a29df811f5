//! The slow solver: docs/rules.md, word for word, on plain positions and hash maps.
//!
//! It shares the moves and the definition of a chase with the product, and nothing else: it has
//! no index, no symmetry and no un-moves, and it looks at every position in every iteration.

mod clock;
mod graph;
mod trap;

use std::sync::{LazyLock, Mutex, OnceLock};

use canju::{Color, Material, Metric, Outcome, Position};
use foldhash::HashMap;
use graph::Graph;

pub use clock::ClockOracle;

/// Which parts of the repetition rule to apply. Leaving some out makes wrong tables on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Endless play is always a draw.
    NoFouls,
    /// Perpetual check loses; chases are allowed.
    ChecksOnly,
    /// Perpetual check and chase lose, whatever the other side does meanwhile.
    IgnoreWinnersFouls,
    /// The whole of `axf-1`.
    Full,
}

/// A material and a metric, with the rule for that material and the rule for the smaller ones.
type Question = (Material, Metric, Rule, Rule);

/// The tables that any test of this program has asked for. Each is solved once, by the first to ask.
static SOLVED: LazyLock<Mutex<HashMap<Question, &OnceLock<Solution>>>> =
    LazyLock::new(Mutex::default);

/// Solves materials on demand.
pub struct Oracle {
    metric: Metric,
    rule: Rule,
    solved: HashMap<Material, &'static Solution>,
}

/// The values of some positions of one material.
pub struct Solution {
    graph: Graph,
    outcomes: Vec<Outcome>,
    trapped: Vec<Position>,
}

impl Solution {
    /// The value of one of the solved positions.
    pub fn outcome(&self, position: &Position) -> Outcome {
        self.outcomes[self.graph.number(position)]
    }

    /// Every solved position with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Position, Outcome)> + '_ {
        self.outcomes.iter().enumerate().map(|(node, &value)| (self.graph.position(node), value))
    }

    /// The positions that were lost by the closing of a trap.
    pub fn trapped(&self) -> &[Position] {
        &self.trapped
    }
}

impl Oracle {
    /// An oracle that has solved nothing yet.
    pub fn new(metric: Metric) -> Self {
        Self::under(metric, Rule::Full)
    }

    /// An oracle that solves every material by the same part of the rule.
    pub fn under(metric: Metric, rule: Rule) -> Self {
        Self { metric, rule, solved: HashMap::default() }
    }

    /// Solves every position of a material, with the colours as given.
    pub fn table(&mut self, material: Material) -> &'static Solution {
        if !self.solved.contains_key(&material) {
            let solution = self.table_by(material, self.rule);
            self.solved.insert(material, solution);
        }
        self.solved[&material]
    }

    /// Solves a material by part of the rule, and the smaller ones by the oracle's own.
    pub fn table_by(&mut self, material: Material, rule: Rule) -> &'static Solution {
        let question = (material, self.metric, rule, self.rule);
        let place =
            *SOLVED.lock().unwrap().entry(question).or_insert_with(|| Box::leak(Box::default()));
        place.get_or_init(|| {
            let mut positions = Vec::new();
            crate::plain::for_each_position(material, |p| positions.push(graph::pack(&p)));
            self.solve(material, positions, rule)
        })
    }

    /// Solves what one position can become without a capture. Pawns never go back, so that can
    /// be a small part of its table.
    pub fn reachable(&mut self, root: &Position) -> Solution {
        self.solve(root.material(), vec![graph::pack(root)], self.rule)
    }

    /// The value of a position, for which its whole material is solved.
    pub fn outcome(&mut self, position: &Position) -> Outcome {
        match position.material() {
            material if material.is_dead_draw() => Outcome::Draw,
            material => self.table(material).outcome(position),
        }
    }

    /// The value of the position after a capture. DTC stops counting there.
    fn after_capture(&mut self, position: &Position) -> Entered {
        match (self.outcome(position), self.metric) {
            (Outcome::Draw, _) => Entered::Never,
            (Outcome::Loss(_), Metric::Dtc) => Entered::Wins(1),
            (Outcome::Win(_), Metric::Dtc) => Entered::Loses(0),
            (Outcome::Loss(plies), Metric::Dtm) => Entered::Wins(plies + 1),
            (Outcome::Win(plies), Metric::Dtm) => Entered::Loses(plies + 1),
        }
    }

    fn solve(&mut self, material: Material, roots: Vec<u128>, rule: Rule) -> Solution {
        let both_attack = Color::ALL.iter().all(|&color| material.has_attacker(color));
        let rule = if both_attack { rule } else { Rule::NoFouls };
        let mut graph = Graph::explore(roots, |next| self.after_capture(next));
        let mut outcomes = vec![Outcome::Draw; graph.nodes.len()];
        let mut trapped = Vec::new();
        for winner in Color::ALL {
            solve_for(winner, &graph, rule, &mut outcomes, &mut trapped);
        }
        graph.nodes = Vec::new();
        Solution { graph, outcomes, trapped }
    }
}

/// What a capture does for the side that makes it, and in how many plies.
#[derive(Clone, Copy)]
enum Entered {
    Wins(u32),
    Loses(u32),
    Never,
}

/// Marks one colour's wins, and the other's losses, in order of distance.
fn solve_for(
    winner: Color,
    graph: &Graph,
    rule: Rule,
    outcomes: &mut [Outcome],
    trapped: &mut Vec<Position>,
) {
    let (mut winners, mut losers): (Vec<usize>, Vec<usize>) =
        (0..graph.nodes.len()).partition(|&node| graph.nodes[node].turn == winner);
    let mut decided = vec![false; graph.nodes.len()];
    for plies in (0..).step_by(2) {
        // The loser's positions from which no capture holds out for longer than `plies`.
        let cornered = losers.iter().copied().filter(|&node| {
            let loses = |capture: &Entered| matches!(*capture, Entered::Loses(n) if n <= plies);
            graph.nodes[node].captures.iter().all(loses)
        });
        let (mut lost, resisting): (Vec<usize>, Vec<usize>) =
            cornered.partition(|&node| graph.nodes[node].quiet.iter().all(|e| decided[e.to()]));
        if plies >= 2 && rule != Rule::NoFouls {
            let closed = trap::close(graph, &resisting, &decided, rule);
            trapped.extend(closed.iter().map(|&node| graph.position(node)));
            lost.extend(closed);
        }
        for &node in &lost {
            (decided[node], outcomes[node]) = (true, Outcome::Loss(plies));
        }
        let mut won = Vec::new();
        for &node in &winners {
            let wins = |capture: &Entered| matches!(*capture, Entered::Wins(n) if n == plies + 1);
            let moves = &graph.nodes[node];
            if moves.captures.iter().any(wins) || moves.quiet.iter().any(|e| decided[e.to()]) {
                won.push(node);
            }
        }
        for &node in &won {
            (decided[node], outcomes[node]) = (true, Outcome::Win(plies + 1));
        }
        if lost.is_empty() && won.is_empty() && plies >= graph.slowest_capture.max(2) {
            return;
        }
        winners.retain(|&node| !decided[node]);
        losers.retain(|&node| !decided[node]);
    }
}
