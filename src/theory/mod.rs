//! What a design makes identifiable, by the results of Liang et al. (2023), and what it does not.

mod spurious;
mod statement;

pub use spurious::{Loophole, Spurious, SpuriousFamily};
pub use statement::{Assumption, AssumptionStatus, Guarantee, Theory};
