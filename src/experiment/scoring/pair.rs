//! Was the direction right?

use crate::experiment::{Outcome, Score};
use crate::graph::Claim;
use crate::methods::pair::Direction;
use crate::simulate::{GraphKey, Truth};

/// For a graph with two observed nodes. A path through hidden ones makes a cause too.
pub fn truth_of(key: &GraphKey) -> Truth {
    Truth { cause: key.best_answer(Claim::Dag, &[]).pop().map(|edge| edge.from) }
}

pub fn score(truth: &Truth, direction: &Direction) -> Score {
    let claimed = direction.decided.then_some(&direction.cause);
    let (outcome, summary) = match (&truth.cause, claimed) {
        (None, None) => (Outcome::Right, "Right: in truth neither variable causes the other.".into()),
        (None, Some(_)) => (Outcome::Wrong, "Wrong: in truth neither variable causes the other.".into()),
        (Some(cause), None) => (Outcome::Undecided, format!("In truth the cause is {cause}.")),
        (Some(cause), Some(claimed)) if cause == claimed => {
            (Outcome::Right, format!("Right: in truth the cause is {cause}."))
        }
        (Some(cause), Some(_)) => (Outcome::Wrong, format!("Wrong: in truth the cause is {cause}.")),
    };
    Score { truth: Some(truth.clone()), ..Score::new(outcome, summary) }
}
