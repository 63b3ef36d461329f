//! PC and SGS, which differ only in the sets that they try.

use super::problem::Problem;
use super::skeleton::{Collider, Pool, Skeleton, neighbours};
use crate::notice::NoticeCode;

pub async fn pc(problem: Problem, alpha: Option<f64>) {
    search(&problem, alpha, &neighbours).await;
}

pub async fn sgs(problem: Problem, alpha: Option<f64>) {
    search(&problem, alpha, &|graph, a, b| graph.nodes().without(a).without(b)).await;
}

async fn search(problem: &Problem, alpha: Option<f64>, pool: Pool<'_>) {
    let mut skeleton = Skeleton::new(problem, alpha);
    skeleton.thin(pool, &|_, _, _| true).await;

    let (mut graph, one_way) = skeleton.with_required();
    for (from, to) in one_way {
        if graph.can_direct(from, to) {
            graph.direct(from, to);
        } else {
            graph.cut(from, to);
        }
    }
    let mut conflicts = 0;
    for Collider { ends, middle } in skeleton.colliders() {
        if ends.iter().all(|&end| graph.can_direct(end, middle)) {
            graph.direct(ends[0], middle);
            graph.direct(ends[1], middle);
        } else {
            conflicts += 1;
        }
    }
    if conflicts > 0 {
        problem.board.notify(NoticeCode::Misfit.says(format!(
            "The tests disagree about directions: {conflicts} of the colliders that they found had to give way. \
             Hidden causes, nonlinear mechanisms or too few rows can do that."
        )));
    }
    problem.show(&graph, "Directing the colliders.".into());
    problem.pace.pause().await;

    graph.propagate(&|a, middle, c| skeleton.is_collider(a, middle, c) == Some(false));
    problem.show(&graph, "Directing the edges that follow.".into());
}
