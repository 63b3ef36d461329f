//! All that an equation can compute. Each gives NaN for arguments outside its range.

use std::f64::consts::TAU;

use rand::RngExt;
use rand_distr::{Exp1, Open01};

use crate::random::{Stream, laplace, normal};

pub struct Function {
    pub name: &'static str,
    /// One or two.
    pub arguments: &'static [&'static str],
    /// A function of one argument ignores the second.
    pub apply: fn(f64, f64, &mut Stream) -> f64,
}

const fn function(
    name: &'static str,
    arguments: &'static [&'static str],
    apply: fn(f64, f64, &mut Stream) -> f64,
) -> Function {
    Function { name, arguments, apply }
}

pub static NEGATION: Function = function("-", &["x"], |x, _, _| -x);

pub static OPERATORS: [Function; 5] = [
    function("+", &["x", "y"], |x, y, _| x + y),
    function("-", &["x", "y"], |x, y, _| x - y),
    function("*", &["x", "y"], |x, y, _| x * y),
    function("/", &["x", "y"], |x, y, _| x / y),
    function("^", &["x", "y"], |x, y, _| libm::pow(x, y)),
];

pub static FUNCTIONS: [Function; 18] = [
    function("normal", &["mean", "sd ≥ 0"], |mean, sd, random| only(sd >= 0.0, mean + sd * normal(random))),
    function("laplace", &["mean", "scale ≥ 0"], |mean, scale, random| {
        only(scale >= 0.0, mean + scale * laplace(random))
    }),
    function("uniform", &["low", "high ≥ low"], |low, high, random| {
        only(high >= low, low + (high - low) * unit(random))
    }),
    function("exponential", &["rate > 0"], |rate, _, random| {
        only(rate > 0.0, random.sample::<f64, _>(Exp1) / rate)
    }),
    function("gumbel", &["mode", "scale ≥ 0"], |mode, scale, random| {
        only(scale >= 0.0, mode - scale * libm::log(-libm::log(unit(random))))
    }),
    function("student", &["degrees > 0"], |degrees, _, random| only(degrees > 0.0, student(degrees, random))),
    function("bernoulli", &["0 ≤ p ≤ 1"], |p, _, random| {
        only((0.0..=1.0).contains(&p), f64::from(unit(random) < p))
    }),
    function("abs", &["x"], |x, _, _| x.abs()),
    function("sqrt", &["x ≥ 0"], |x, _, _| x.sqrt()),
    function("exp", &["x"], |x, _, _| libm::exp(x)),
    function("log", &["x > 0"], |x, _, _| libm::log(x)),
    function("sin", &["x"], |x, _, _| libm::sin(x)),
    function("cos", &["x"], |x, _, _| libm::cos(x)),
    function("tanh", &["x"], |x, _, _| libm::tanh(x)),
    function("sigmoid", &["x"], |x, _, _| 1.0 / (1.0 + libm::exp(-x))),
    function("round", &["x"], |x, _, _| x.round()),
    function("min", &["x", "y"], |x, y, _| x.min(y)),
    function("max", &["x", "y"], |x, y, _| x.max(y)),
];

impl Function {
    /// Such as `normal(mean, sd ≥ 0)`.
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.arguments.join(", "))
    }

    /// Why these arguments gave no usable number.
    pub fn failure(&self, [x, y]: [f64; 2], result: f64) -> String {
        let [x, y] = [x, y].map(|value| format!("{value:.2e}").parse().unwrap_or(value));
        let is_operator = self.name.len() == 1;
        let call = match self.arguments.len() {
            1 => format!("{}({x:?})", self.name),
            _ if is_operator => format!("({x:?}) {} ({y:?})", self.name),
            _ => format!("{}({x:?}, {y:?})", self.name),
        };
        match (result.is_nan(), is_operator) {
            (true, true) => format!("{call} is not defined"),
            (true, false) => format!("{call} is not defined, since it must be {}", self.signature()),
            (false, _) => format!("{call} is infinite or too large"),
        }
    }
}

fn only(is_defined: bool, value: f64) -> f64 {
    if is_defined { value } else { f64::NAN }
}

fn unit(random: &mut Stream) -> f64 {
    random.sample(Open01)
}

/// Bailey's polar method.
fn student(degrees: f64, random: &mut Stream) -> f64 {
    let radius = (degrees * libm::expm1(-2.0 * libm::log(unit(random)) / degrees)).sqrt();
    radius * libm::cos(TAU * unit(random))
}
