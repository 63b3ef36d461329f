//! Seeded randomness that gives the same numbers on every machine.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Exp1, StandardNormal};

pub type Stream = ChaCha8Rng;

/// Each purpose has its own stream, so that drawing more for one never shifts another.
/// Links depend on these numbers: add to them, and never change them.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Data = 0,
    Mechanism = 1,
    Subsample = 2,
    RowOrder = 3,
    Jitter = 4,
    Weights = 5,
    Batches = 6,
    Samples = 7,
    Rotations = 8,
    Interventions = 20,
    Mixing = 21,
    TypicalRows = 22,
    Aliases = 23,
    LatentGraph = 30,
    LatentTargets = 31,
    SensorNoise = 32,
    Scores = 33,
    Frequencies = 40,
    SourceStarts = 41,
    Jolts = 60,
    Structure = 50,
    Equations = 70,
    Resamples = 85,
    RefitSeeds = 86,
}

pub fn stream(seed: u32, purpose: Purpose) -> Stream {
    let mut stream = Stream::seed_from_u64(seed.into());
    stream.set_stream(purpose as u64);
    stream
}

/// A stream of its own for each of a fit's restarts or other tasks.
pub fn task_stream(seed: u32, purpose: Purpose, task: u32) -> Stream {
    let mut stream = stream(seed, purpose);
    stream.set_stream(purpose as u64 | (u64::from(task) + 1) << 32);
    stream
}

pub fn normal(random: &mut Stream) -> f64 {
    random.sample(StandardNormal)
}

/// A Laplace draw with scale 1, so with variance 2.
pub fn laplace(random: &mut Stream) -> f64 {
    let size: f64 = random.sample(Exp1);
    if random.random() { size } else { -size }
}

/// A seed from the operating system, short enough to type.
///
/// # Panics
///
/// If the system has no source of randomness.
pub fn fresh_seed() -> u32 {
    getrandom::u32().expect("the system has a source of randomness") % 1_000_000
}
