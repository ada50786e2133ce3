//! The virtual calls that provably run one method, whatever classes arrive.

use quadra_alias::{Aliasing, is_own};
use quadra_ir::{Body, CallKind, ClassId, Linked, MethodId, Op, QuadId};

use super::Verdict;
use super::dispatch::permitted_subtypes;
use super::sets::{Member, SetId, Sets, is_concrete};
use super::within::{Declared, Propagation};

/// A receiver with more classes than this is not worth loading them for.
const MOST_RECEIVERS: usize = 64;

/// Each virtual or interface call of `body`, in either form, that runs one known method for every
/// receiver but null, and can raise no error of its own.
///
/// Types are propagated within the body, with the merged table if `aliasing` has one. The hierarchy
/// counts only where no class can be added to it: below a final or sealed class, or outside the JDK
/// in a program that [defines no classes](Aliasing::defines_no_classes).
pub fn direct_calls(aliasing: &Aliasing<'_>, body: &Body) -> Vec<(QuadId, MethodId)> {
    let sets = Sets::new(aliasing.program());
    let receivers = Propagation::receivers(&sets, aliasing.table(), &Declared, body).into_iter();
    receivers
        .filter_map(|(quad, held)| Some((quad, target(aliasing, &sets, body, quad, held)?)))
        .collect()
}

fn target(
    aliasing: &Aliasing<'_>,
    sets: &Sets<'_>,
    body: &Body,
    quad: QuadId,
    held: SetId,
) -> Option<MethodId> {
    let program = aliasing.program();
    let Op::Call { kind, method, .. } = body[quad].op else { return None };
    let Linked::Method(resolved) = program.linked(body, quad)? else { return None };
    let named = program.resolve_class(program.method_ref_name(method).class).ok()?;
    let members = match kind {
        _ if program.is_signature_polymorphic(resolved) => return None,
        CallKind::Virtual if program.is_final_method(resolved) => return Some(resolved),
        CallKind::Virtual => sets.members(sets.narrow(held, named))?,
        // The call tests for the interface, which the verifier has not.
        _ => sets
            .members(held)
            .filter(|all| all.iter().all(|it| program.is_subtype(it.class, named)))?,
    };
    let mut pending = members.to_vec();
    let mut targets = Vec::new();
    for _ in 0..MOST_RECEIVERS {
        let Some(Member { class, has_subtypes }) = pending.pop() else {
            let Verdict::Only(target) = Verdict::of(targets) else { return None };
            let flags = program.method(target).flags;
            return (kind == CallKind::Virtual || flags.is_public() || flags.is_private())
                .then_some(target);
        };
        if program.ancestry_error(class).is_some() {
            return None;
        }
        let selected = program.select_method(class, resolved).ok();
        let is_settled =
            program.is_array(class) || selected.is_some_and(|it| program.is_final_method(it));
        if is_settled || is_concrete(program, class) {
            targets.push(selected.filter(|it| targets.first().is_none_or(|first| first == it))?);
        }
        if has_subtypes && !is_settled {
            let subtypes = all_direct_subtypes(aliasing, class)?.into_iter();
            pending.extend(subtypes.map(|class| Member { class, has_subtypes: true }));
        }
    }
    None
}

/// The direct subtypes of a class, if no other can arrive.
fn all_direct_subtypes(aliasing: &Aliasing<'_>, class: ClassId) -> Option<Vec<ClassId>> {
    let program = aliasing.program();
    if program.class(class).flags.is_final() {
        return Some(Vec::new());
    }
    let is_closed = || is_own(program, class) && aliasing.defines_no_classes();
    permitted_subtypes(program, class)
        .or_else(|| is_closed().then(|| program.direct_subtypes(class)))
}
