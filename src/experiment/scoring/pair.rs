//! Was the direction right?

use crate::experiment::{Outcome, Score};
use crate::methods::pair::Direction;
use crate::simulate::Truth;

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
