//! Checks on the inner parts. The methods as a whole are tested through the public interface.

use pollster::block_on;

use super::linear::{self, SEARCHES};
use super::reduce::{Pilot, Reduced};
use crate::compute::Seat;
use crate::methods::routine::{Pace, Routine};
use crate::simulate::MultiNode;

/// Runs a check on a generator's reduced data.
pub fn with_reduced<F: Future<Output = ()>>(
    world: MultiNode,
    check: impl FnOnce(Reduced, Pace) -> F + 'static,
) {
    let mut routine = Routine::new(|pace| async move {
        let pilot = Pilot::new(&world.generate(1)?.0, None)?;
        check(Reduced::new(&pilot, &Seat::default(), &pace).await?, pace).await;
        Ok(())
    });
    while !routine.progress().is_done() {
        block_on(routine.step()).unwrap();
    }
}

#[test]
fn the_gradient_under_sensor_noise_matches_finite_differences() {
    let world = MultiNode { latents: 3, rows: 3000, sensor_noise: 0.1, ..MultiNode::default() };
    with_reduced(world, |reduced, pace| async move {
        let fitted = linear::search(&reduced, SEARCHES[0], &pace).await.unwrap();
        let count = fitted.slope(&reduced).unwrap().0.len();
        let model = fitted.moved(&reduced, &Vec::from_iter((0..count).map(|at| 0.05 * (at as f64).sin())));
        let (gradient, _) = model.slope(&reduced).unwrap();
        for at in 0..count {
            let deviance = |size: f64| {
                model
                    .moved(&reduced, &Vec::from_iter((0..count).map(|other| size * f64::from(other == at))))
                    .deviance
            };
            let measured = (deviance(-1e-5) - deviance(1e-5)) / 4e-5;
            assert!(
                (measured - gradient[at]).abs() < 1e-5 * gradient.amax(),
                "{measured} against {}",
                gradient[at]
            );
        }
    });
}
