//! Fits one variable's mechanism to given parents, and weighs the evidence for it.

use super::basis::Form;
use super::hints::Leftover;
use super::ridge::Ridge;
use super::shape;
use super::sheet::Sheet;
use super::spread::Spread;
use super::term::Term;
use crate::stats::lanes::{Column, times};
use crate::stats::order;

/// In nats per row: how far one form may trail the other, and still be refined.
const CLOSE: f64 = 0.03;
/// Among more parents than this, interactions are sought only if some parent's effect is curved.
const FEW_PARENTS: usize = 2;
/// These bound the features that are products, since the cost of a fit grows with the cube of their number.
const MOST_PRODUCTS: usize = 160;
const ROWS_PER_PRODUCT: usize = 6;

/// A variable with its parents, in the rows of one regime.
#[derive(Clone, Copy)]
pub struct Family<'s> {
    pub sheet: &'s Sheet,
    pub regime: usize,
    pub child: usize,
    /// In ascending order.
    pub parents: &'s [usize],
}

/// `form(child) = Σ terms + exp(Σ spread's terms) · noise`
pub struct Fitted {
    pub form: Form,
    pub terms: Vec<Term>,
    pub weights: Vec<f64>,
    pub spread: Option<Spread>,
    /// What the terms leave unexplained.
    errors: Column,
    /// The log marginal likelihood, without the charge for each edge.
    pub evidence: f64,
    /// The part of it that comes from the noise not being Gaussian.
    pub shape_gain: f64,
}

impl Fitted {
    pub fn noise(&self) -> &Column {
        self.spread.as_ref().map_or(&self.errors, |spread| &spread.noise)
    }
}

impl<'s> Family<'s> {
    /// The best mechanism, on the variables as they are or on their warps.
    pub fn fit(self) -> Fitted {
        let mut best = self.fit_additive(Form::Plain);
        if self.parents.iter().chain([&self.child]).any(|&variable| self.sheet.bases[variable].warp.is_some())
        {
            let mut other = self.fit_additive(Form::Warped);
            if other.1.evidence > best.1.evidence {
                (best, other) = (other, best);
            }
            if best.1.evidence - other.1.evidence < CLOSE * self.sheet.regimes[self.regime].rows {
                let [best, other] = [best, other].map(|(ridge, fitted)| self.refine(ridge, fitted));
                return if other.evidence > best.evidence { other } else { best };
            }
        }
        self.refine(best.0, best.1)
    }

    /// Guesses at the evidence that each variable would add as one more parent.
    pub fn hints(self, fitted: &Fitted, candidates: &[usize]) -> Vec<f64> {
        let regime = &self.sheet.regimes[self.regime];
        let errors = Leftover::new(self.sheet, regime, fitted.errors.clone());
        let sizes = Leftover::of_sizes(self.sheet, regime, fitted.noise());
        let partners = if self.may_interact(&fitted.terms, 1) { self.parents } else { &[] };
        let mut joint = vec![0.0; self.sheet.bases.len()];
        for (at, &first) in partners.iter().enumerate() {
            for (hint, term) in errors.joint_hints(first, &partners[at + 1..], candidates) {
                joint[term.block()[2]] += hint;
            }
        }
        let mut lines = self.lines(fitted.form);
        let hint = |&candidate: &usize| {
            let line = Term::Line(candidate, fitted.form);
            let product = errors.products(line)[0];
            let straight = 0.5 * product * product / (lines.novelty(line) * errors.variance);
            let curved = errors.hint(Term::Curve(candidate));
            straight + curved + sizes.hint(Term::Spread(candidate)) + joint[candidate]
        };
        candidates.iter().map(hint).collect()
    }

    fn lines(self, form: Form) -> Ridge<'s> {
        let mut ridge = Ridge::new(self.sheet, self.regime, Term::Line(self.child, form));
        ridge.push(Term::One(self.child));
        self.parents.iter().for_each(|&parent| ridge.push(Term::Line(parent, form)));
        ridge
    }

    fn fit_additive(self, form: Form) -> (Ridge<'s>, Fitted) {
        let mut ridge = self.lines(form);
        loop {
            let before = ridge.variance();
            // The more parents share the variance, the less is expected of each.
            ridge.penalty = 2.0 * before * (self.parents.len() as f64).sqrt();
            (1 + self.parents.len()..ridge.terms.len()).for_each(|_| ridge.pop());
            self.parents.iter().for_each(|&parent| ridge.offer(&[Term::Bend(parent), Term::Curve(parent)]));
            // Where the curves explain nearly everything, the first prior was far too tight.
            if 4.0 * ridge.variance() > before {
                let fitted = self.conclude(&ridge, form);
                return (ridge, fitted);
            }
        }
    }

    /// Adds the interactions and the scale head, where they pay.
    fn refine(self, mut ridge: Ridge, mut fitted: Fitted) -> Fitted {
        let regime = &self.sheet.regimes[self.regime];
        if self.parents.len() > 1 && self.may_interact(&fitted.terms, 0) {
            self.promising_interactions(&fitted).into_iter().for_each(|term| ridge.offer(&[term]));
            if ridge.terms.len() > fitted.terms.len() {
                fitted = self.conclude(&ridge, fitted.form);
            }
        }
        let Some(spread) = Spread::fit(self.sheet, self.regime, &fitted.errors, self.parents) else {
            return fitted;
        };
        let shape_gain = shape::gain(&spread.noise, regime);
        let evidence = fitted.evidence - fitted.shape_gain + spread.gain + shape_gain;
        if evidence > fitted.evidence {
            Fitted { spread: Some(spread), evidence, shape_gain, ..fitted }
        } else {
            fitted
        }
    }

    /// The best ones for which there is room.
    fn promising_interactions(self, fitted: &Fitted) -> Vec<Term> {
        let regime = &self.sheet.regimes[self.regime];
        let (errors, mut hints) = (Leftover::new(self.sheet, regime, fitted.errors.clone()), Vec::new());
        for at in 1..self.parents.len() {
            let later = &self.parents[at..];
            hints.extend(errors.joint_hints(self.parents[at - 1], &later[..later.len() - 1], later));
        }
        let mut room = (regime.rows as usize / ROWS_PER_PRODUCT).clamp(16, MOST_PRODUCTS);
        let fits = |term: &Term| room.checked_sub(term.features().len()).map(|left| room = left).is_some();
        let ranks = order(&hints.iter().map(|(hint, _)| -hint).collect::<Vec<_>>());
        ranks.into_iter().map(|at| hints[at].1).filter(fits).collect()
    }

    fn may_interact(self, terms: &[Term], more_parents: usize) -> bool {
        self.parents.len() + more_parents <= FEW_PARENTS || terms.len() > 1 + self.parents.len()
    }

    fn conclude(self, ridge: &Ridge, form: Form) -> Fitted {
        let (regime, weights) = (&self.sheet.regimes[self.regime], ridge.weights());
        let mut errors = self.sheet.features(self.child)[form as usize].clone();
        self.sheet.add_mix(
            &mut errors,
            &ridge.terms,
            &weights.iter().map(|weight| -weight).collect::<Vec<_>>(),
        );
        let errors = times(&errors, &regime.mask);
        self.sheet.count(60);
        let shape_gain = shape::gain(&errors, regime);
        let evidence = ridge.evidence() + self.sheet.log_jacobian(self.child, form, self.regime) + shape_gain;
        Fitted { form, terms: ridge.terms.clone(), weights, spread: None, errors, evidence, shape_gain }
    }
}
