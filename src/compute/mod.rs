//! The compute core: write a model once, and train it on SIMD or on the GPU.
//!
//! A model is traced into a static program over one row of data. The trace is differentiated in
//! reverse mode and lowered to a list of instructions, which both back ends interpret over tiles
//! of rows.
//!
//! ```
//! use unmix::compute::{Batch, Objective, Parameters, Tracer, Trainer};
//!
//! // Fit y = slope · x by least squares.
//! let mut parameters = Parameters::default();
//! let slope = parameters.scalar(0.0);
//! let tracer = Tracer::default();
//! let error = tracer.input(1) - tracer.parameter(slope) * tracer.input(0);
//! let objective = Objective::minimising(error * error, parameters.count());
//!
//! let data = ndarray::arr2(&[[1.0, 3.0], [2.0, 6.0]]);
//! let mut trainer = Trainer::new(objective, data.into_shared(), parameters, 2);
//! pollster::block_on(trainer.run(&vec![Batch::learn(vec![0, 1], 0.1); 300]));
//! assert!((trainer.parameters()[0] - 3.0).abs() < 1e-3);
//! ```

mod adam;
mod cpu;
mod gpu;
mod gradient;
mod moments;
mod natural;
mod parameters;
mod placement;
mod program;
mod seat;
mod soundness;
mod sparse;
mod state;
mod trace;
mod trainer;
mod trial;

pub(crate) use cpu::kernels::sum;
pub use moments::Moments;
pub use parameters::{Dense, Parameters, Vector};
pub use placement::{Backend, BackendChoice, Placement};
pub use program::{Function, Objective};
pub use seat::Seat;
pub use trace::{Tracer, Value};
pub use trainer::{Batch, Probe, Trainer};
