//! Working through the application's bodies on all cores, with results in a fixed order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use quadra_ir::{Body, ClassId, LinkError, LoadError, MethodId, Program};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{MethodPattern, NoMatch};

/// The application's methods, or those of them that some patterns name.
#[derive(Clone, Debug)]
pub struct Selection {
    classes: Vec<ClassId>,
    only: Option<FxHashSet<MethodId>>,
}

/// What became of the selected methods of one class.
#[derive(Debug)]
pub struct ClassResults<T> {
    /// The class. It is not in the program if it is damaged.
    pub class: ClassId,
    /// Each selected method that did not fail, in class-file order, with its result if it has a body.
    pub methods: Vec<(MethodId, Option<T>)>,
    /// Why the class, or some of its methods, failed.
    pub problems: Vec<LoadError>,
}

impl Selection {
    /// Selects the methods that match any of `patterns`, or all if there are none.
    pub fn new(program: &Program, patterns: &[MethodPattern]) -> Result<Self, NoMatch> {
        Self::by(program, patterns, |pattern| {
            pattern.find_in(program, &program.application_classes())
        })
    }

    /// [`Self::new`], where a pattern that matches nothing in the application is tried on its
    /// libraries.
    pub fn with_libraries(program: &Program, patterns: &[MethodPattern]) -> Result<Self, NoMatch> {
        Self::by(program, patterns, |pattern| pattern.find_on_class_path(program))
    }

    fn by(
        program: &Program,
        patterns: &[MethodPattern],
        find: impl Fn(&MethodPattern) -> Result<Vec<MethodId>, NoMatch>,
    ) -> Result<Self, NoMatch> {
        if patterns.is_empty() {
            return Ok(Self { classes: program.application_classes(), only: None });
        }
        let mut only = FxHashSet::default();
        for pattern in patterns {
            only.extend(find(pattern)?);
        }
        let mut classes =
            Vec::from_iter(only.iter().map(|&it| program.host(program.method_class(it))));
        classes.sort_unstable_by_key(|&it| (program.class_name(it), program.class_loader(it)));
        classes.dedup();
        Ok(Self { classes, only: Some(only) })
    }

    /// The classes that hold the methods, sorted by name. A companion's host stands for it.
    pub fn classes(&self) -> &[ClassId] {
        &self.classes
    }

    /// Whether a method of one of [`Self::classes`] is selected.
    pub fn contains(&self, method: MethodId) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&method))
    }

    /// Lifts each selected body and hands it to `work`, in parallel, keeping none. `deliver` gets
    /// each class's results in the order of [`Self::classes`], with its companions' right after it,
    /// and stops the work by failing.
    pub fn for_each_body<T: Send, E: Send>(
        &self,
        program: &Program,
        work: impl Fn(Body) -> Result<T, LoadError> + Sync,
        mut deliver: impl FnMut(ClassResults<T>) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let work_on_host = |&host: &ClassId| match program.try_class(host) {
            Err(error) => {
                let problems = vec![class_problem(program, host, &error)];
                vec![ClassResults { class: host, methods: Vec::new(), problems }]
            }
            Ok(_) => std::iter::once(&host)
                .chain(program.companions(host))
                .filter_map(|&class| self.work_on_class(program, class, &work))
                .collect(),
        };
        map_in_order(&self.classes, work_on_host, |results| {
            results.into_iter().try_for_each(&mut deliver)
        })
    }

    fn work_on_class<T>(
        &self,
        program: &Program,
        class: ClassId,
        work: &impl Fn(Body) -> Result<T, LoadError>,
    ) -> Option<ClassResults<T>> {
        let mut selected =
            program.methods(class).iter().filter(|&&it| self.contains(it)).peekable();
        if self.only.is_some() {
            selected.peek()?;
        }
        let mut results = ClassResults { class, methods: Vec::new(), problems: Vec::new() };
        if let Some(error @ (LinkError::Circular(_) | LinkError::Damaged(_))) =
            program.ancestry_error(class)
        {
            results.problems.push(class_problem(program, class, error));
        }
        for &method in selected {
            let has_body = program.method(method).has_body();
            match has_body.then(|| program.lift(method).and_then(work)).transpose() {
                Ok(result) => results.methods.push((method, result)),
                Err(error) => results.problems.push(error.in_method(program, method)),
            }
        }
        Some(results)
    }
}

fn class_problem(program: &Program, class: ClassId, error: &LinkError) -> LoadError {
    match error {
        LinkError::Damaged(error) => LoadError::clone(error),
        _ => LoadError::new(error.describe(program)).in_class(program, class),
    }
}

/// Threads take the items in order, so few results wait for an earlier one and memory stays flat.
///
/// They take a run of neighbours, which share most of their names and so find them in the core's
/// cache. The runs shorten toward the end, so that the threads finish together.
fn map_in_order<I: Sync, T: Send, E: Send>(
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    deliver: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    const LONGEST_RUN: usize = 16;
    let threads = rayon::current_num_threads().min(items.len());
    let taken = AtomicUsize::new(0);
    let queue = Mutex::new((0, BTreeMap::new(), deliver));
    (0..threads).into_par_iter().try_for_each(|_| {
        loop {
            let left = items.len().saturating_sub(taken.load(Ordering::Relaxed));
            let length = (left / threads / 64).clamp(1, LONGEST_RUN);
            let first = taken.fetch_add(length, Ordering::Relaxed);
            let Some(rest @ [_, ..]) = items.get(first..) else { return Ok(()) };
            let results: Vec<T> = rest.iter().take(length).map(&work).collect();
            let (due, waiting, deliver) = &mut *queue.lock().expect("another thread panicked");
            waiting.insert(first, results);
            while let Some(results) = waiting.remove(due) {
                let count = results.len();
                let delivered = results.into_iter().try_for_each(&mut *deliver);
                delivered.inspect_err(|_| taken.store(items.len(), Ordering::Relaxed))?;
                *due += count;
            }
        }
    })
}
