//! Learns score differences from samples: a classifier's logits differ by log density ratios.

use nalgebra::DMatrix;
use ndarray::{Array2, s};

use super::scores::Differences;
use crate::compute::{Batch, Function, Objective, Parameters, Tracer, Trainer, Value};
use crate::methods::batches::Batches;
use crate::methods::umni::fit::Bench;
use crate::random::{Purpose, Stream, stream};

const ROWS: usize = 120_000;
const HIDDEN: usize = 48;
const BATCH_ROWS: usize = 256;
const ROUNDS: usize = 150;
const STEPS_PER_ROUND: usize = 40;
const LEARNING_RATE: f32 = 0.01;
const SCORED_POINTS: usize = 4000;
/// Half the width of the central differences, in standard deviations.
const STEP: f32 = 0.02;

/// A log density is a sum of squared noises, and each noise is a latent less a curve in the others.
/// So the logits are weighted sums of the squares of a straight part plus a small network.
fn logits<'t>(
    point: Value<'t>,
    classes: usize,
    parameters: &mut Parameters,
    random: &mut Stream,
) -> Value<'t> {
    let (size, noises) = (point.width(), 4 * point.width());
    let hidden = point.dense(parameters.dense(size, HIDDEN, random)).abs();
    let noise = point.dense(parameters.dense(size, noises, random))
        + hidden.dense(parameters.zero_dense(HIDDEN, noises));
    (noise * noise).dense(parameters.zero_dense(noises, classes))
}

/// The cross-entropy. A row holds the coordinates, and then a 1 in its environment's column.
fn objective(size: usize, classes: usize, seed: u32) -> (Objective, Function, Parameters) {
    let (tracer, mut parameters) = (Tracer::default(), Parameters::default());
    let values =
        logits(tracer.inputs(0..size), classes, &mut parameters, &mut stream(seed, Purpose::Weights));
    let own = (values * tracer.inputs(size..size + classes)).sum();
    let loss = (values - own.repeat(classes)).clamp(30.0).exp().sum().ln();

    let tracer = Tracer::default();
    let values = logits(
        tracer.inputs(0..size),
        classes,
        &mut Parameters::default(),
        &mut stream(seed, Purpose::Weights),
    );
    (Objective::minimising(loss, parameters.count()), Function::returning(&[values]), parameters)
}

pub async fn learn(bench: &Bench, seed: u32) -> Differences {
    let Bench { reduced, pace, seat, .. } = bench;
    let (size, classes) = (reduced.size(), reduced.environments.len());
    let samples = reduced.sample(ROWS / classes);
    let mut cells = Vec::new();
    for (class, sample) in samples.iter().enumerate() {
        for row in sample.row_iter() {
            cells.extend(
                row.iter()
                    .map(|&value| value as f32)
                    .chain((0..classes).map(|other| f32::from(other == class))),
            );
        }
    }
    let data = Array2::from_shape_vec((cells.len() / (size + classes), size + classes), cells)
        .expect("the rows are alike");
    let points = data.slice(s![..samples[0].nrows().min(SCORED_POINTS), ..size]).to_owned();

    let (objective, logits, parameters) = objective(size, classes, seed);
    let mut batches = Batches::new(data.nrows(), BATCH_ROWS, stream(seed, Purpose::Batches));
    let mut trainer = Trainer::new(objective, data.into_shared(), parameters, batches.size());
    for round in 0..ROUNDS {
        seat.review(&trainer, ((ROUNDS - round) * STEPS_PER_ROUND) as u32, 1).await;
        let rate = LEARNING_RATE * (1.0 - round as f32 / ROUNDS as f32);
        let losses =
            seat.run(&mut trainer, &[(); STEPS_PER_ROUND].map(|()| Batch::learn(batches.draw(), rate))).await;
        bench.show_score_loss(f64::from(losses.iter().sum::<f32>()) / STEPS_PER_ROUND as f64);
        pace.reached(0.1 + 0.7 * round as f64 / ROUNDS as f64);
        pace.pause().await;
    }

    let mut differences = DMatrix::zeros(points.nrows(), size * (classes - 1));
    for coordinate in 0..size {
        let [above, below] = [STEP, -STEP].map(|step| {
            let mut moved = points.clone();
            moved.column_mut(coordinate).mapv_inplace(|value| value + step);
            logits.evaluate(trainer.parameters(), moved.view())
        });
        let slopes = (above - below) / (2.0 * STEP);
        for ((point, class), slope) in slopes.indexed_iter().filter(|((_, class), _)| *class > 0) {
            differences[(point, (class - 1) * size + coordinate)] = f64::from(slope - slopes[[point, 0]]);
        }
    }
    Differences::at_points(&differences, size)
}
