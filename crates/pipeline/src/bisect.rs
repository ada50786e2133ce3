//! Finds the method and the pass behind a difference between an optimized run and a plain one.
//!
//! All the changes that passes make in the optimized run are put in one list, method after method.
//! A binary search then finds a change such that the program behaves with those before it, and not
//! with that one too. Each run has a program of its own, so methods go by name.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use quadra_ir::Program;
use quadra_ir::text::Printer;
use quadra_opt::Optimizer;

/// The change that makes the program misbehave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// The method that was changed.
    pub method: String,
    /// The pass that changed it.
    pub pass: &'static str,
    /// Its text before the pass.
    pub before: String,
    /// Its text after the pass.
    pub after: String,
}

/// The changes that one run of a [bisection](bisect) may make.
#[derive(Debug, Default)]
pub struct Trial {
    /// How many each method gets; `None` for all.
    limits: Option<BTreeMap<String, usize>>,
    /// For each method, the passes that changed it.
    changes: Mutex<BTreeMap<String, Vec<&'static str>>>,
    /// The method whose text is kept: as it was lifted, and after each change.
    watched: Option<String>,
    texts: Mutex<Vec<String>>,
}

impl Trial {
    /// Whether this is the first run, which has no change at all.
    pub fn is_plain(&self) -> bool {
        self.limits.as_ref().is_some_and(BTreeMap::is_empty)
    }

    /// Holds an optimizer of `program` to this trial.
    pub fn restrict<'p>(&'p self, program: &'p Program, optimizer: Optimizer<'p>) -> Optimizer<'p> {
        let limit = move |method| match &self.limits {
            Some(limits) => limits.get(&program.show_method(method)).copied().unwrap_or(0),
            None => usize::MAX,
        };
        optimizer.with_step_limit(limit).with_observer(move |pass, body| {
            let (name, text) = (program.show_method(body.method()), |it| Printer::new(program, it));
            if self.watched.as_ref() == Some(&name) {
                let mut texts = self.texts.lock();
                if texts.is_empty() {
                    texts.extend(program.body(body.method()).map(|it| text(it).body(false)));
                }
                texts.push(text(body).body(false));
            }
            self.changes.lock().entry(name).or_default().push(pass.name());
        })
    }

    fn allowing(changes: &[(&str, &'static str)]) -> Self {
        let mut limits = BTreeMap::new();
        changes.iter().for_each(|it| *limits.entry(it.0.to_owned()).or_default() += 1);
        Self { limits: Some(limits), ..Self::default() }
    }
}

/// Gives `None` if the optimized program behaves as the plain one does.
///
/// `run` must load the program anew, run it with a [restricted](Trial::restrict) optimizer, and give
/// its behaviour, which must be the same whenever the changes are.
pub fn bisect<Behaviour: PartialEq, E>(
    mut run: impl FnMut(&Trial) -> Result<Behaviour, E>,
) -> Result<Option<Culprit>, E> {
    let (expected, whole) = (run(&Trial::allowing(&[]))?, Trial::default());
    if run(&whole)? == expected {
        return Ok(None);
    }
    let by_method = whole.changes.into_inner();
    let changes =
        by_method.iter().flat_map(|(name, passes)| passes.iter().map(|&it| (&**name, it)));
    let changes: Vec<_> = changes.collect();
    let (mut good, mut bad) = (0, changes.len());
    while good + 1 < bad {
        let middle = good.midpoint(bad);
        match run(&Trial::allowing(&changes[..middle]))? == expected {
            true => good = middle,
            false => bad = middle,
        }
    }
    let Some(&(method, pass)) = changes.get(good) else { return Ok(None) };
    let last = Trial { watched: Some(method.to_owned()), ..Trial::allowing(&changes[..bad]) };
    run(&last)?;
    let mut texts = last.texts.into_inner();
    let [after, before] = [(); 2].map(|()| texts.pop().unwrap_or_default());
    Ok(Some(Culprit { method: method.to_owned(), pass, before, after }))
}
