//! One shape for all sources. Sources of one kind pin their shape down together, which cuts the error
//! of their directions by a fifth or more, and leaves far fewer false minima.

use super::engine::{Model, Shape};
use super::search::{Effort, Fitted, Search};

/// The cost that sharing may add, for each shape that it saves. A right model adds about half of it.
const ALLOWANCE: f64 = 6.0;

pub fn allowance(model: &Model) -> f64 {
    ALLOWANCE * (model.sources() - 1) as f64
}

/// The free mixture with this shape for all. Each source keeps its spread and the side that it leans to.
pub fn shared(apart: &Model, common: &Shape) -> Model {
    let (mut model, size) = (apart.clone(), apart.values.len() / apart.sources());
    for (source, column) in model.values.chunks_mut(size).enumerate() {
        let shape = apart.shape(source);
        let sign = if shape.leans_left() == common.leans_left() { 1.0 } else { -1.0 };
        let factor = sign * shape.spread() / common.spread();
        column.iter_mut().for_each(|entry| *entry *= factor);
    }
    (model.shapes, model.shift) = (vec![common.clone()], vec![0.0; size]);
    model
}

/// The free mixture with a shape for each source.
pub fn separated(model: &Model) -> Model {
    Model {
        shapes: (0..model.sources()).map(|source| model.shape(source).clone()).collect(),
        ..model.clone()
    }
}

/// The fit with one shape for all, if it costs less than `bar`.
pub async fn share(search: &Search, apart: &Model, effort: Effort, bar: f64) -> Option<Fitted> {
    let mut common = Shape::default();
    if apart.shapes.iter().any(Shape::is_rich) {
        common.enrich();
    }
    Some(search.fit_below(shared(apart, &common), effort, bar).await).filter(|fit| fit.cost < bar)
}
