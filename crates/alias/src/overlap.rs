//! Whether two paths may touch one cell, and whether two types may hold one object.

use quadra_ir::{ClassId, Element, Program, Type};

use crate::{Cell, Path, RefType, TypeTable};

/// The declared subtypes, narrowed by the merged table if there is one.
#[derive(Clone, Copy)]
pub(crate) struct Overlap<'a> {
    pub(crate) program: &'a Program,
    pub(crate) table: Option<&'a TypeTable>,
}

/// What to make of a declared interface.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interfaces {
    /// Only its implementations count. That is safe where the cells differ anyway.
    Trusted,
    /// Any object may pass for it, as in the JVM's verifier: a `String[]` for a `Runnable[]`.
    Unchecked,
}

impl Overlap<'_> {
    /// The test of `type-decl` and `sm-type-refs`: may the two cells hold the same value?
    pub(crate) fn by_content(self, a: &Path, b: &Path) -> bool {
        let kind = |path: &Path| match path.cell {
            Cell::Field { ty, .. } => Some(ty.element()),
            Cell::Element(element) => element,
        };
        let Some(kinds) = kind(a).zip(kind(b)) else { return true };
        let interfaces = match (a.cell, b.cell) {
            (Cell::Field { ty: a, .. }, Cell::Field { ty: b, .. }) if a == b => return true,
            (Cell::Field { ty: Type::Boolean | Type::Byte, .. }, Cell::Field { .. }) => {
                return false;
            }
            (Cell::Element(_), Cell::Element(_)) => Interfaces::Unchecked,
            _ => Interfaces::Trusted,
        };
        match kinds {
            (Element::Ref, Element::Ref) => {
                self.any_pair(&a.content(self.program), &b.content(self.program), interfaces)
            }
            (a, b) => a == b,
        }
    }

    /// The test of the two field analyses: is it the same part of what may be the same object?
    pub(crate) fn by_holder(self, a: &Path, b: &Path) -> bool {
        if !a.cell.may_equal(b.cell) {
            return false;
        }
        let holders_overlap = || self.any_pair(&a.holder, &b.holder, Interfaces::Unchecked);
        match (a.cell, a.named.zip(b.named)) {
            (Cell::Field { is_static: true, .. }, _) => true,
            (_, Some((named_a, named_b))) => {
                // A receiver reaches an inlined method unassigned, so the table knows nothing of
                // the classes that accesses name.
                let declared = Self { table: None, ..self };
                let (named_a, named_b) =
                    ([RefType::Declared(named_a)], [RefType::Declared(named_b)]);
                let bounds =
                    [(&named_a[..], &named_b), (&a.holder, &named_b), (&b.holder, &named_a)];
                bounds.iter().all(|&(x, y)| declared.any_pair(x, y, Interfaces::Unchecked))
                    && holders_overlap()
            }
            _ => holders_overlap() && self.by_content(a, b),
        }
    }

    fn any_pair(self, a: &[RefType], b: &[RefType], interfaces: Interfaces) -> bool {
        a.iter().any(|ty| b.contains(ty))
            || a.iter().any(|&a| b.iter().any(|&b| self.pair(a, b, interfaces)))
    }

    fn pair(self, a: RefType, b: RefType, interfaces: Interfaces) -> bool {
        let program = self.program;
        let Some((x, y)) = a.class(program).zip(b.class(program)) else { return true };
        have_common_subtype(program, x, y, interfaces)
            && self.table.is_none_or(|table| table.may_share(program, (a, x), (b, y)))
    }
}

/// Whether some class, on the class path or yet to arrive, can be a subtype of both.
fn have_common_subtype(program: &Program, a: ClassId, b: ClassId, interfaces: Interfaces) -> bool {
    if let Some((a, b)) = program.component_class(a).zip(program.component_class(b)) {
        let is_known = |class| program.try_class(class).is_ok();
        return !is_known(a) || !is_known(b) || have_common_subtype(program, a, b, interfaces);
    }
    let admits = |interface, other| {
        let is_open = !program.is_array(other) && !program.class(other).flags.is_final();
        program.class(interface).flags.is_interface()
            && (is_open || interfaces == Interfaces::Unchecked)
    };
    admits(a, b) || admits(b, a) || program.may_be_subtype(a, b) || program.may_be_subtype(b, a)
}
