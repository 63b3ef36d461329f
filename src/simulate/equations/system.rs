//! Equations that fit together: one for each variable, with no cycle.

use super::LARGEST_VALUE;
use super::parse::{Equation, Step, parse};
use crate::error::{Error, Result, check_range};
use crate::graph::{Dag, Edge};
use crate::random::{Purpose, task_stream};

const MAX_VARIABLES: u32 = 50;

pub struct System<'a> {
    /// Sorted by name, so that the order of the lines reaches neither the columns nor the noise.
    pub equations: Vec<Equation<'a>>,
    pub graph: Dag,
}

impl<'a> System<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let equations = parse(text)?;
        let observed = equations.iter().filter(|equation| !equation.is_hidden).count();
        let mut sorted: Vec<Equation> = Vec::new();
        for equation in equations {
            match sorted.binary_search_by_key(&equation.name, |other| other.name) {
                Ok(_) => {
                    return Err(equation.place.refuse(format!("{} already has an equation", equation.name)));
                }
                Err(position) => sorted.insert(position, equation),
            }
        }
        check_range("the number of equations", sorted.len() as u32, 1..=MAX_VARIABLES)?;
        let names: Vec<String> = sorted.iter().map(|equation| equation.name.into()).collect();
        let mut edges = Vec::new();
        for equation in &sorted {
            for &(step, place) in &equation.steps {
                let Step::Variable(name) = step else { continue };
                if !names.iter().any(|other| other == name) {
                    return Err(place
                        .refuse(format!("{name} has no equation. Add one, such as {name} = normal(0, 1)")));
                }
                edges.push(Edge { from: name.into(), to: equation.name.into() });
            }
        }
        let graph = Dag::new(&names, &edges)?;
        if observed < 2 {
            return Err(Error::InvalidGraph(
                "it needs equations for at least two variables that are not hidden".into(),
            ));
        }
        Ok(Self { equations: sorted, graph })
    }

    /// How many steps one row takes.
    pub fn length(&self) -> usize {
        self.equations.iter().map(|equation| equation.steps.len()).sum()
    }

    /// A column for each equation. Each has its own noise, so editing one redraws no other.
    pub fn sample(&self, rows: usize, seed: u32) -> Result<Vec<Vec<f64>>> {
        let mut columns = vec![Vec::new(); self.equations.len()];
        for &node in self.graph.order() {
            columns[node] = self.column(node, &columns, rows, seed)?;
        }
        Ok(columns)
    }

    fn column(&self, node: usize, columns: &[Vec<f64>], rows: usize, seed: u32) -> Result<Vec<f64>> {
        let steps = &self.equations[node].steps;
        let input = |(step, _): &(Step, _)| match step {
            Step::Variable(name) => Ok(columns[self.graph.position(name)?].as_slice()),
            _ => Ok(&[][..]),
        };
        let inputs: Vec<&[f64]> = steps.iter().map(input).collect::<Result<_>>()?;
        let mut random = task_stream(seed, Purpose::Equations, node as u32);
        let mut stack = Vec::new();
        for row in 0..rows {
            // Each row leaves its value behind, so the stack ends up as the column.
            for (&(step, place), input) in steps.iter().zip(&inputs) {
                let value = match step {
                    Step::Number(number) => number,
                    Step::Variable(_) => input[row],
                    Step::Apply(function) => {
                        let first = stack.len() - function.arguments.len();
                        let [x, y] = [stack[first], stack[stack.len() - 1]];
                        stack.truncate(first);
                        let value = (function.apply)(x, y, &mut random);
                        if value.is_nan() || value.abs() > LARGEST_VALUE {
                            return Err(place.refuse(format!(
                                "in row {}, {}",
                                row + 1,
                                function.failure([x, y], value)
                            )));
                        }
                        value
                    }
                };
                stack.push(value);
            }
        }
        Ok(stack)
    }
}
