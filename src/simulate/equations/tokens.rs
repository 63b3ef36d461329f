//! Cuts the text into names, numbers and signs, each of which knows its place.

use super::LARGEST_VALUE;
use crate::error::{Error, Result};

/// How much of the line an error quotes on each side of the place, in characters.
const QUOTED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(f64),
    Sign(char),
    /// The end of an equation.
    End,
}

/// A position in the text.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    line: &'a str,
    number: usize,
    byte: usize,
}

impl Place<'_> {
    pub fn refuse(self, problem: impl Into<String>) -> Error {
        let (before, after) = self.line.split_at(self.byte);
        let passed = before.chars().count();
        let before = before.chars().skip(passed.saturating_sub(QUOTED));
        Error::InvalidEquation {
            line: self.number,
            column: passed + 1,
            excerpt: before.chain(['▸']).chain(after.chars().take(QUOTED)).collect(),
            problem: problem.into(),
        }
    }
}

/// The tokens of each line, followed by [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Place<'_>)>> {
    let mut tokens = Vec::new();
    for (line, number) in text.split('\n').zip(1..) {
        let line = line.split_once('#').map_or(line, |(code, _)| code).trim_end();
        let mut rest = line.trim_start();
        loop {
            let place = Place { line, number, byte: line.len() - rest.len() };
            let (token, length) = first(rest).map_err(|problem| place.refuse(problem))?;
            tokens.push((token, place));
            if length == 0 {
                break;
            }
            rest = rest[length..].trim_start();
        }
    }
    Ok(tokens)
}

/// The token that `text` starts with, and its length in bytes.
fn first(text: &str) -> std::result::Result<(Token<'_>, usize), String> {
    let Some(letter) = text.chars().next() else { return Ok((Token::End, 0)) };
    let token = match letter {
        '*' if text.starts_with("**") => return Ok((Token::Sign('^'), 2)),
        '+' | '-' | '*' | '/' | '^' | '(' | ')' | ',' | '=' => Token::Sign(letter),
        '−' => Token::Sign('-'),
        '×' | '·' => Token::Sign('*'),
        ';' => Token::End,
        '0'..='9' | '.' => {
            let digits = &text[..number_length(text)];
            let number = digits.parse().ok().filter(|number: &f64| *number <= LARGEST_VALUE);
            let number = number.ok_or_else(|| format!("{digits} is not a number of a usable size"))?;
            return Ok((Token::Number(number), digits.len()));
        }
        '²' | '³' => return Err("write a power with ^, as in x^2".into()),
        _ if letter.is_alphabetic() || letter == '_' => {
            let is_part = |next: char| next.is_alphabetic() || matches!(next, '_' | '0'..='9' | '₀'..='₉');
            let name = &text[..text.find(|next| !is_part(next)).unwrap_or(text.len())];
            return Ok((Token::Name(name), name.len()));
        }
        _ => return Err(format!("{letter:?} has no meaning here")),
    };
    Ok((token, letter.len_utf8()))
}

fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let mantissa = digits(text);
    let exponent = text[mantissa..].strip_prefix(['e', 'E']);
    match exponent.map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest)) {
        Some(power) if digits(power) > 0 => text.len() - power.len() + digits(power),
        _ => mantissa,
    }
}
