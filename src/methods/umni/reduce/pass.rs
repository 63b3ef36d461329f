//! One pass over all the rows, a block at a time.

use nalgebra::{DMatrix, DVector};

use super::Pilot;
use crate::compute::{Moments, Seat};
use crate::error::{Error, Result};
use crate::methods::routine::Pace;

/// Gives each environment's moments about the pilot's centre for it.
pub async fn read(
    pilot: &Pilot,
    projection: &DMatrix<f64>,
    mut points: Option<&mut Vec<f32>>,
    seat: &Seat,
    pace: &Pace,
) -> Result<Vec<Moments>> {
    let (rows, size, origin) = (&pilot.rows, projection.nrows(), &pilot.centres[0]);
    let shifts: Vec<DVector<f64>> =
        pilot.centres.iter().map(|centre| projection * (centre - origin)).collect();
    let mut moments: Vec<Moments> = shifts.iter().map(|_| Moments::new(size)).collect();
    let weights = projection.transpose();
    for at in 0..rows.blocks() {
        let of_row = &pilot.environments().of_row[rows.range(at)];
        let projected = project(rows.block(at), origin.as_slice(), &weights, &shifts, of_row);
        for (point, &environment) in projected.chunks_exact(size).zip(of_row) {
            moments[environment as usize].push(point);
        }
        if let Some(points) = &mut points {
            points.extend_from_slice(&projected);
        }
        for moments in moments.iter_mut().filter(|moments| moments.is_full() || at + 1 == rows.blocks()) {
            moments.add_up(seat).await;
        }
        pace.reached(0.6 * at as f64 / rows.blocks() as f64);
        pace.spend(of_row.len() * origin.len() * (size + 4)).await;
    }
    let is_finite = |moments: &Moments| moments.covariance().iter().all(|entry| entry.is_finite());
    let overflow = || Error::InvalidTable("some values lie too far from the others to be squared".into());
    moments.iter().all(is_finite).then_some(moments).ok_or_else(overflow)
}

/// Each row of a block, less the origin, times the weights, less its environment's shift: one row after another.
fn project(
    mut block: DMatrix<f64>,
    origin: &[f64],
    weights: &DMatrix<f64>,
    shifts: &[DVector<f64>],
    of_row: &[u32],
) -> Vec<f32> {
    let (rows, size) = (of_row.len(), weights.ncols());
    for (column, centre) in block.as_mut_slice().chunks_exact_mut(rows).zip(origin) {
        column.iter_mut().for_each(|value| *value -= centre);
    }
    let (projected, mut points) = (&block * weights, vec![0.0; rows * size]);
    for row in 0..rows {
        let (shift, point) = (shifts[of_row[row] as usize].as_slice(), &mut points[row * size..][..size]);
        (0..size).for_each(|at| point[at] = (projected.as_slice()[at * rows + row] - shift[at]) as f32);
    }
    points
}
