//! What a design makes identifiable, by the results of Liang et al. (2023), and what it does not.

mod analysis;
mod conditions;
mod construction;
mod proof;
mod spurious;
mod statement;
mod wording;

pub use analysis::Analysis;
pub use spurious::{Loophole, Spurious, SpuriousFamily};
pub use statement::{Assumption, AssumptionStatus, Guarantee, Theory};
