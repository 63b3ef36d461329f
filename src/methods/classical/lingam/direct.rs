//! DirectLiNGAM (Shimizu et al., 2011), with the likelihood ratios of Hyvärinen and Smith (2013).

use ndarray::Array2;

use super::edges::Model;
use super::{Problem, cheapest, eligible};
use crate::graph::Nodes;
use crate::methods::ica::Packed;
use crate::stats::lanes::column;

/// The most rows × columns³ that the search for the order may take.
const MAX_WORK: f64 = 3e9;
const MAX_ROWS: f64 = 200_000.0;

pub async fn direct(problem: Problem, seed: u32) {
    let size = problem.data.size();
    let (values, notice) = problem.data.at_most((MAX_WORK / size.pow(3) as f64).min(MAX_ROWS) as usize, seed);
    notice.into_iter().for_each(|notice| problem.board.notify(notice));
    let mut residuals = Residuals {
        covariance: values.dot(&values.t()) / values.ncols() as f64,
        values: values.into_owned(),
    };

    let (mut model, mut left) = (Model::new(&problem), Nodes::below(size));
    while !left.is_empty() {
        let first = most_exogenous(&problem, &residuals, left).await;
        left = left.without(first);
        residuals.regress_out(first, left);
        model.append(first).await;
    }
    model.conclude(None).await;
}

/// What the variables that are already in the order leave unexplained.
struct Residuals {
    values: Array2<f64>,
    covariance: Array2<f64>,
}

impl Residuals {
    fn spread(&self, node: usize) -> f64 {
        self.covariance[[node, node]].sqrt()
    }

    fn regress_out(&mut self, cause: usize, left: Nodes) {
        let (values, covariances) =
            (self.values.row(cause).to_owned(), self.covariance.row(cause).to_owned());
        for node in left.iter() {
            let slope = covariances[node] / covariances[cause];
            self.values.row_mut(node).scaled_add(-slope, &values);
            self.covariance.row_mut(node).scaled_add(-slope, &covariances);
        }
    }
}

/// The node with the least sum of squared evidence that another one causes it. Such a sum only grows,
/// so it is enough to go on comparing whichever node is ahead.
async fn most_exogenous(problem: &Problem, residuals: &Residuals, left: Nodes) -> usize {
    let (size, rows) = residuals.values.dim();
    let pack = |node: usize| {
        let values = residuals.values.row(node).to_slice().expect("a variable's values are contiguous");
        let packed = Packed::new(column(values), rows);
        (packed.negentropy(), packed)
    };
    let packed: Vec<_> = (0..size).map(|node| left.has(node).then(|| pack(node))).collect();
    let rivals = |node: usize| {
        left.without(node).iter().filter(|&other| !problem.constraints.precedes(node, other)).collect()
    };
    let mut rivals: Vec<Nodes> = (0..size).map(rivals).collect();
    let correlation = |a, b| residuals.covariance[[a, b]] / (residuals.spread(a) * residuals.spread(b));
    let (candidates, mut doubts) = (eligible(problem, left), vec![0.0; size]);
    loop {
        let a = cheapest(candidates, |node| doubts[node]);
        if rivals[a].is_empty() {
            return a;
        }
        // The closest relative tells most.
        let b = cheapest(rivals[a], |node| -f64::abs(correlation(a, node)));
        (rivals[a], rivals[b]) = (rivals[a].without(b), rivals[b].without(a));
        let support = |cause: usize, effect: usize| match (&packed[cause], &packed[effect]) {
            (Some((own, cause)), Some((_, effect))) => {
                own + effect.residual_negentropy(cause, correlation(a, b))
            }
            _ => unreachable!("rivals are among the nodes that are left"),
        };
        let lead = support(a, b) - support(b, a);
        doubts[if lead < 0.0 { a } else { b }] += lead * lead;
        problem.pace.spend(16 * rows).await;
    }
}
