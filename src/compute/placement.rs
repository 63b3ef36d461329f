//! Which back end runs a fit, and the rule by which `auto` chooses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// How much longer than the better back end `auto` may take.
const ALLOWANCE: f64 = 0.2;
/// Milliseconds to open a device and compile for it, at best and at worst. Both are assumed.
const START_UP: [f64; 2] = [100.0, 500.0];
/// Milliseconds for timing the CPU and uploading to the GPU.
const TRIAL: f64 = 20.0;
/// The part of the allowance that is set aside for the GPU's trial steps.
const TRIAL_SHARE: f64 = 0.05;

/// Where the user wants a fit to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum BackendChoice {
    /// The faster back end for the job, and never a software adapter.
    #[default]
    Auto,
    Cpu,
    /// Any adapter, even a software one.
    Gpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Cpu,
    Gpu,
}

/// Where a fit runs.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Placement {
    pub kind: Backend,
    /// Why, as a sentence.
    pub reason: String,
}

impl Placement {
    pub fn cpu(reason: impl Into<String>) -> Self {
        Self { kind: Backend::Cpu, reason: reason.into() }
    }

    pub(super) fn gpu(reason: impl Into<String>) -> Self {
        Self { kind: Backend::Gpu, reason: reason.into() }
    }
}

/// The steps that a fit has left, and the milliseconds that one takes on each back end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    pub steps: f64,
    pub cpu: f64,
    /// Until a trial, the least that any GPU would take.
    pub gpu: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Course {
    Stay(&'static str),
    /// Go on, on the CPU, while a GPU is opened.
    Overlap,
    /// Wait for a GPU, which costs no more than the allowance even if it proves slower.
    Wait,
}

pub(super) const TOO_SHORT: &str = "This fit is too short to wait for a GPU.";

impl Forecast {
    /// What to do before any GPU has been looked for.
    pub fn course(self, can_overlap: bool) -> Course {
        let ([on_cpu, on_gpu], [soonest, latest]) =
            ([self.steps * self.cpu, self.steps * self.gpu], START_UP);
        if on_cpu <= (1.0 + ALLOWANCE) * on_gpu {
            Course::Stay("These steps are too small to gain from a GPU.")
        } else if affords(latest + TRIAL, on_cpu) {
            Course::Wait
        } else if can_overlap && on_cpu > (1.0 + ALLOWANCE) * (soonest + on_gpu) {
            Course::Overlap
        } else {
            Course::Stay(TOO_SHORT)
        }
    }

    /// Whether enough of the fit is left to try a GPU that is ready.
    pub fn affords_trial(self) -> bool {
        affords(TRIAL, START_UP[0] + self.steps * self.cpu)
    }

    /// A GPU that lost over `tried` steps may have lost by the read-back, which in training `round`
    /// steps share. This gives the steps for another try, if one is worth its time.
    pub fn retrial(self, tried: u32, round: u32) -> Option<u32> {
        let next = round.min(4 * tried);
        let is_cheap = f64::from(next + tried) * self.gpu <= TRIAL_SHARE * self.steps * self.cpu;
        (self.gpu >= self.cpu && next > tried && is_cheap).then_some(next)
    }

    /// The verdict, once both times are measured.
    pub fn placement(self) -> Placement {
        let Self { cpu, gpu, .. } = self;
        let reason = format!("A trial step took {cpu:.2} ms on the CPU and {gpu:.2} ms on the GPU.");
        Placement { kind: if gpu < cpu { Backend::Gpu } else { Backend::Cpu }, reason }
    }
}

/// Whether a fit of this length can lose so many milliseconds.
fn affords(loss: f64, length: f64) -> bool {
    loss <= (ALLOWANCE - TRIAL_SHARE) * length
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEAST_GPU_STEP: f64 = 0.15;

    /// The milliseconds that `auto` takes on a machine with these true times.
    fn simulate(truth: Forecast, start_up: f64, can_overlap: bool) -> f64 {
        let steps = match (Forecast { gpu: LEAST_GPU_STEP, ..truth }).course(can_overlap) {
            Course::Overlap if start_up < truth.steps * truth.cpu => truth.steps - start_up / truth.cpu,
            Course::Wait => truth.steps,
            _ => return truth.steps * truth.cpu,
        };
        let left = Forecast { steps, ..truth };
        if !left.affords_trial() {
            return start_up + steps * truth.cpu;
        }
        let tried: u32 = std::iter::successors(Some(1), |&tried| left.retrial(tried, 50)).sum();
        let step = if left.placement().kind == Backend::Gpu { truth.gpu } else { truth.cpu };
        start_up + TRIAL + f64::from(tried) * truth.gpu + steps * step
    }

    #[test]
    fn auto_stays_within_its_allowance_of_the_better_back_end() {
        for steps in [100.0, 300.0, 1e3, 3e3, 1e4, 1e5] {
            for cpu in (0..24).map(|power| 0.02 * 1.6_f64.powi(power)) {
                for speed_up in [0.2, 0.9, 1.1, 3.0, 20.0, 100.0] {
                    for start_up in [100.0, 200.0, 500.0] {
                        let truth = Forecast { steps, cpu, gpu: LEAST_GPU_STEP.max(cpu / speed_up) };
                        let better = (steps * cpu).min(start_up + steps * truth.gpu);
                        let ratio = simulate(truth, start_up, true) / better;
                        assert!(ratio <= 1.0 + ALLOWANCE, "{ratio} for {truth:?} after {start_up} ms");
                        let against_cpu = simulate(truth, start_up, false) / (steps * cpu);
                        assert!(against_cpu <= 1.0 + ALLOWANCE, "{against_cpu} for {truth:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn only_a_narrow_loss_earns_a_longer_trial() {
        let retrial = |gpu, tried| Forecast { steps: 2000.0, cpu: 1.0, gpu }.retrial(tried, 10);
        assert_eq!([retrial(3.0, 1), retrial(1.5, 4), retrial(1.1, 10)], [Some(4), Some(10), None]);
        assert_eq!([retrial(0.5, 1), retrial(40.0, 1)], [None, None]);
    }

    #[test]
    fn only_a_long_fit_waits() {
        let course = |steps, can_overlap| Forecast { steps, cpu: 10.0, gpu: 0.2 }.course(can_overlap);
        assert_eq!(course(10.0, true), Course::Stay(TOO_SHORT));
        assert_eq!(course(200.0, true), Course::Overlap);
        assert_eq!(course(200.0, false), Course::Stay(TOO_SHORT));
        assert_eq!(course(1000.0, false), Course::Wait);
    }
}
