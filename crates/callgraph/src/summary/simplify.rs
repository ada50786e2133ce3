//! Drops the locals that nothing reads, and merges those that only pass their types on.
//!
//! The application's own methods are left as they are: there an edit of one quad is to change one
//! step, and not also the steps that feed it.

use super::{Source, Step, Summary, Value};
use crate::ty::Filter;

/// Steps mostly follow the ones that they read, so a pass from the end finds nearly all.
const PASSES: usize = 2;

pub(super) fn simplify(summary: &mut Summary) {
    let Summary { values, steps, site_calls, .. } = summary;
    let is_local = |value: Value| matches!(values[value.index()], Source::Local { .. });
    let mut reads = vec![0u32; values.len()];
    steps.iter().for_each(|step| for_each_read(step, |it| reads[it.index()] += 1));

    let mut is_kept = vec![true; steps.len()];
    for at in std::iter::repeat_n((0..steps.len()).rev(), PASSES).flatten() {
        let is_unread = |it: Value| is_local(it) && reads[it.index()] == 0;
        match steps[at] {
            Step::Flow { to, .. } | Step::Load { to, .. } if is_kept[at] && is_unread(to) => {
                is_kept[at] = false;
                for_each_read(&steps[at], |it| reads[it.index()] -= 1);
            }
            Step::Call(ref mut call) => _ = call.result.take_if(|it| is_unread(*it)),
            _ => {}
        }
    }

    let mut merged: Vec<_> = (0..values.len() as u32).map(Value).collect();
    for (step, is_kept) in steps.iter().zip(&mut is_kept).rev().filter(|it| *it.1) {
        if let Step::Flow { from, to, filter: Filter::Any } = *step
            && is_local(from)
            && reads[from.index()] == 1
        {
            (merged[from.index()], *is_kept) = (find(&mut merged, to), false);
        }
    }

    let mut next = 0;
    let number = |&is_kept: &bool| {
        next += u32::from(is_kept);
        next - u32::from(is_kept)
    };
    let numbers: Vec<_> = is_kept.iter().map(number).collect();
    site_calls.iter_mut().for_each(|it| *it = numbers[*it as usize]);
    let mut is_kept = is_kept.into_iter();
    steps.retain_mut(|step| {
        step.for_each_value(|it| *it = find(&mut merged, *it));
        is_kept.next() == Some(true)
    });
}

fn find(merged: &mut [Value], mut value: Value) -> Value {
    while merged[value.index()] != value {
        merged[value.index()] = merged[merged[value.index()].index()];
        value = merged[value.index()];
    }
    value
}

fn for_each_read(step: &Step, mut visit: impl FnMut(Value)) {
    match *step {
        Step::Flow { from: value, .. } | Step::Load { base: value, .. } => visit(value),
        Step::Store { base, from, .. } => [base, from].into_iter().for_each(visit),
        Step::Call(ref call) => call.args.iter().copied().for_each(visit),
    }
}
