//! Reads equations by recursive descent, into steps for a stack of numbers.
//!
//! ```text
//! equation = ["hidden"] name "=" sum
//! sum      = product {("+" | "-") product}
//! product  = factor {("*" | "/") factor}
//! factor   = ("+" | "-") factor | atom ["^" factor]
//! atom     = number | name | name "(" sum {"," sum} ")" | "(" sum ")"
//! ```

use super::functions::{FUNCTIONS, Function, NEGATION, OPERATORS};
use super::tokens::{Place, Token, tokens};
use crate::error::Result;

/// All recursion passes through `factor`, so this bounds the call stack.
const MAX_DEPTH: usize = 40;

pub struct Equation<'a> {
    pub name: &'a str,
    pub place: Place<'a>,
    pub is_hidden: bool,
    /// The right-hand side, with each function after its arguments.
    pub steps: Vec<(Step<'a>, Place<'a>)>,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Number(f64),
    Variable(&'a str),
    Apply(&'static Function),
}

pub fn parse(text: &str) -> Result<Vec<Equation<'_>>> {
    let mut equations = Vec::new();
    for tokens in tokens(text)?.split_inclusive(|(token, _)| *token == Token::End) {
        if tokens.len() > 1 {
            equations.push(Parser { tokens, steps: Vec::new(), depth: 0 }.equation()?);
        }
    }
    Ok(equations)
}

struct Parser<'a, 't> {
    /// Those still to read. The last is [`Token::End`], which is never taken.
    tokens: &'t [(Token<'a>, Place<'a>)],
    steps: Vec<(Step<'a>, Place<'a>)>,
    depth: usize,
}

impl<'a> Parser<'a, '_> {
    fn equation(mut self) -> Result<Equation<'a>> {
        let is_hidden = matches!(self.tokens, [(Token::Name("hidden"), _), (Token::Name(_), _), ..]);
        if is_hidden {
            self.next();
        }
        let (token, place) = self.next();
        let Token::Name(name) = token else {
            return Err(place.refuse("an equation starts with its variable, as in y = 2*x"));
        };
        self.expect(Token::Sign('='), "expected = after the variable's name")?;
        self.sum()?;
        self.close(Token::End, "expected an operator or the end of the line")?;
        Ok(Equation { name, place, is_hidden, steps: self.steps })
    }

    fn sum(&mut self) -> Result<()> {
        self.product()?;
        while let Some(operator) = self.operator("+-") {
            self.product()?;
            self.steps.push(operator);
        }
        Ok(())
    }

    fn product(&mut self) -> Result<()> {
        self.factor()?;
        while let Some(operator) = self.operator("*/") {
            self.factor()?;
            self.steps.push(operator);
        }
        Ok(())
    }

    fn factor(&mut self) -> Result<()> {
        let place = self.tokens[0].1;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(place.refuse(format!("this is nested more than {MAX_DEPTH} deep")));
        }
        if self.take('-') {
            self.factor()?;
            self.steps.push((Step::Apply(&NEGATION), place));
        } else if self.take('+') {
            self.factor()?;
        } else {
            self.atom()?;
            if let Some(power) = self.operator("^") {
                self.factor()?;
                self.steps.push(power);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Result<()> {
        let (token, place) = self.next();
        let step = match token {
            Token::Number(number) => Step::Number(number),
            Token::Name(name) if self.take('(') => Step::Apply(self.call(name, place)?),
            Token::Name(name) => Step::Variable(name),
            Token::Sign('(') => {
                self.sum()?;
                return self.close(Token::Sign(')'), "expected a closing bracket");
            }
            _ => return Err(place.refuse("expected a number, a name or an opening bracket")),
        };
        self.steps.push((step, place));
        Ok(())
    }

    fn call(&mut self, name: &str, place: Place) -> Result<&'static Function> {
        let function = FUNCTIONS.iter().find(|function| function.name == name).ok_or_else(|| {
            let known = FUNCTIONS.each_ref().map(|function| function.name).join(", ");
            place.refuse(format!("there is no function \"{name}\". The functions are {known}"))
        })?;
        let mut given = 0;
        while if given == 0 { self.tokens[0].0 != Token::Sign(')') } else { self.take(',') } {
            self.sum()?;
            given += 1;
        }
        self.close(Token::Sign(')'), "expected a comma or a closing bracket")?;
        if given != function.arguments.len() {
            return Err(place.refuse(format!("write this as {}", function.signature())));
        }
        Ok(function)
    }

    fn next(&mut self) -> (Token<'a>, Place<'a>) {
        let first = self.tokens[0];
        self.tokens = &self.tokens[usize::from(first.0 != Token::End)..];
        first
    }

    fn take(&mut self, sign: char) -> bool {
        (self.tokens[0].0 == Token::Sign(sign)).then(|| self.next()).is_some()
    }

    fn operator(&mut self, signs: &str) -> Option<(Step<'a>, Place<'a>)> {
        let place = self.tokens[0].1;
        let sign = signs.chars().find(|&sign| self.take(sign))?;
        Some((Step::Apply(OPERATORS.iter().find(|operator| operator.name.starts_with(sign))?), place))
    }

    fn expect(&mut self, wanted: Token, problem: &str) -> Result<()> {
        let (token, place) = self.next();
        if token == wanted { Ok(()) } else { Err(place.refuse(problem)) }
    }

    /// Expects what ends a sum.
    fn close(&mut self, wanted: Token, problem: &str) -> Result<()> {
        let lacks_operator = matches!(self.tokens[0].0, Token::Name(_) | Token::Number(_) | Token::Sign('('));
        self.expect(
            wanted,
            if lacks_operator { "an operator is missing; write 2*x, not 2x" } else { problem },
        )
    }
}
