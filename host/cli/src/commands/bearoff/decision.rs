//! What is known of the cube in one position.

use canju_tables::bearoff::{Accuracy, CubeAdvice, Equities, Setup};

#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub(super) setup: Setup,
    /// By every rule of the game.
    pub(super) advice: Option<CubeAdvice>,
    /// That of the advice, and of what the plays are worth.
    pub(super) accuracy: Accuracy,
    /// The equities for money without gammons, from a table or from the solver.
    pub(super) money: Option<Equities>,
}

impl Decision {
    pub(super) fn new(
        setup: Setup,
        advice: Option<CubeAdvice>,
        accuracy: Accuracy,
        money: Option<Equities>,
    ) -> Self {
        // Once the dice are rolled it is too late to double.
        let may_turn = setup.roll.is_none();
        Self {
            setup,
            advice: advice.filter(|_| may_turn),
            accuracy,
            money: money.filter(|_| may_turn),
        }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.advice.is_some() && self.accuracy == Accuracy::Exact
    }
}

pub(super) fn usual_error(accuracy: Accuracy) -> Option<f64> {
    if let Accuracy::Usually(error) = accuracy { Some(error) } else { None }
}
