//! Selective type merging: which classes each declared type can really refer to.

mod assignments;
mod groups;

use quadra_ir::{CallKind, ClassId, Linked, MethodId, Op, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use self::assignments::{Assignment, for_each_assignment};
use self::groups::{Groups, OUTSIDE};
use crate::exposure::{is_own, own_classes};
use crate::{Exposure, Reach, RefType, World};

/// Each type starts in a group of its own, and every assignment between two types merges their
/// groups. A type may then refer to the members of its group that are its subtypes.
///
/// The table reads all code outside the JDK, whose own types form one group. Wherever it cannot be
/// proved complete it says nothing, and the declared subtypes stand in.
#[derive(Debug)]
pub struct TypeTable {
    exposure: Exposure,
    /// A class that is absent is alone in its group.
    groups: FxHashMap<ClassId, usize>,
    /// Each class outside the JDK, with its subtypes, itself included.
    subtypes: FxHashMap<ClassId, Vec<ClassId>>,
    /// The methods that a special call names, which run even where they are overridden.
    called_directly: FxHashSet<MethodId>,
    /// The groups in which an interface may be given an object that does not implement it.
    unchecked: FxHashSet<usize>,
}

impl TypeTable {
    /// Reads the whole class path.
    pub fn new(program: &Program, world: World) -> Self {
        let classes = own_classes(program);
        let mut table = Self {
            exposure: Exposure::default(),
            groups: FxHashMap::default(),
            subtypes: FxHashMap::default(),
            called_directly: FxHashSet::default(),
            unchecked: FxHashSet::default(),
        };
        let mut assignments = FxHashSet::default();
        table.exposure = Exposure::scan(program, world, &classes, |body| {
            for_each_assignment(program, body, |assignment| _ = assignments.insert(assignment));
            for quad in body.quads() {
                if let Op::Call { kind: CallKind::Special | CallKind::Direct, .. } = body[quad].op
                    && let Some(Linked::Method(method)) = program.linked(body, quad)
                {
                    table.called_directly.insert(method);
                }
            }
        });
        if table.exposure.reach == Reach::Anything {
            return table;
        }
        for &class in &classes {
            for supertype in program.ancestry(class).iter().filter(|&it| is_own(program, it)) {
                table.subtypes.entry(supertype).or_default().push(class);
            }
        }
        let mut groups = Groups::new(program);
        for &Assignment { from, to, .. } in &assignments {
            let to = to.class(program);
            match from {
                RefType::This(method) => {
                    table.receivers(program, method).for_each(|it| groups.merge(Some(it), to));
                }
                _ => groups.merge(from.class(program), to),
            }
        }
        for &class in &classes {
            table.merge_unseen(program, class, &mut groups);
        }
        table.groups = groups.finish();
        let unchecked = assignments.iter().filter_map(|it| it.unchecked_interface(program));
        table.unchecked = unchecked.filter_map(|it| table.group(program, it)).collect();
        table
    }

    /// What the table had to allow for besides the assignments that it saw.
    pub fn exposure(&self) -> &Exposure {
        &self.exposure
    }

    /// The classes and interfaces that a reference of this type may be an instance of, in an order
    /// that is the same on every run. `None` where the declared subtypes stand in.
    pub fn referents(&self, program: &Program, ty: RefType) -> Option<Vec<ClassId>> {
        let class = ty.class(program)?;
        let subtypes = self.subtypes.get(&class)?.iter().copied();
        match ty {
            RefType::This(method) => Some(self.receivers(program, method).collect()),
            _ if self.is_unbounded(program, class) || self.is_unchecked(program, class) => None,
            _ => Some(subtypes.filter(|&it| self.same_group(program, class, it)).collect()),
        }
    }

    /// Whether two types, each with its class, may refer to one object, given that they have a
    /// subtype in common.
    pub(crate) fn may_share(
        &self,
        program: &Program,
        (a, class_a): (RefType, ClassId),
        (b, class_b): (RefType, ClassId),
    ) -> bool {
        if self.exposure.reach == Reach::Anything {
            return true;
        }
        let refers_to = |(ty, class), referent| match ty {
            RefType::This(method) if is_own(program, class) => {
                self.can_run(program, referent, method)
            }
            RefType::This(_) => true,
            _ => {
                (self.is_unbounded(program, class) || self.same_group(program, class, referent))
                    && (program.may_be_subtype(referent, class)
                        || self.is_unchecked(program, class))
            }
        };
        if let Some(referents) = self.referents(program, a) {
            return referents.into_iter().any(|it| refers_to((b, class_b), it));
        }
        if let Some(referents) = self.referents(program, b) {
            return referents.into_iter().any(|it| refers_to((a, class_a), it));
        }
        let is_unlimited =
            |ty, class| matches!(ty, RefType::This(_)) || self.is_unbounded(program, class);
        is_unlimited(a, class_a)
            || is_unlimited(b, class_b)
            || self.same_group(program, class_a, class_b)
    }

    /// The assignments that the JDK may make with a class: of `this` in the methods that it
    /// inherits, and by reflection.
    fn merge_unseen(&self, program: &Program, class: ClassId, groups: &mut Groups<'_>) {
        let is_foreign = |it| !is_own(program, it) && program.class(it).superclass.is_some();
        if program.ancestry_error(class).is_some() || program.ancestry(class).iter().any(is_foreign)
        {
            groups.merge(Some(class), None);
        }
        let mut exposed = Vec::new();
        if self.exposure.reach >= Reach::Constructors {
            let signatures = program.methods(class).iter().map(|&it| program.signature(it));
            let constructors = signatures.filter(|it| it.name == program.well_known().init);
            exposed.extend(constructors.flat_map(|it| &program.prototype(it.ty).params));
        }
        if self.exposure.reach >= Reach::Fields {
            exposed.extend(program.fields(class).iter().map(|&it| program.field(it).ty));
        }
        for ty in exposed.into_iter().filter_map(|ty| RefType::declared_in(program, class, ty)) {
            groups.merge(ty.class(program), None);
        }
    }

    /// The classes that can run a method from outside the JDK.
    fn receivers(&self, program: &Program, method: MethodId) -> impl Iterator<Item = ClassId> {
        let subtypes = self.subtypes.get(&program.method_class(method)).into_iter().flatten();
        subtypes.copied().filter(move |&class| self.can_run(program, class, method))
    }

    fn can_run(&self, program: &Program, class: ClassId, method: MethodId) -> bool {
        let is_selected = || program.select_method(class, method).is_ok_and(|it| it == method);
        program.is_subtype(class, program.method_class(method))
            && (self.called_directly.contains(&method)
                || program.signature(method).name == program.well_known().init
                || is_selected())
    }

    /// Whether a type may be given objects whose classes are not in its group.
    fn is_unbounded(&self, program: &Program, class: ClassId) -> bool {
        self.exposure.reach > Reach::Nothing && self.group(program, class) == Some(OUTSIDE)
    }

    fn is_unchecked(&self, program: &Program, class: ClassId) -> bool {
        program.class(class).flags.is_interface()
            && self.group(program, class).is_some_and(|it| self.unchecked.contains(&it))
    }

    fn same_group(&self, program: &Program, a: ClassId, b: ClassId) -> bool {
        a == b || self.group(program, a).is_some_and(|it| Some(it) == self.group(program, b))
    }

    fn group(&self, program: &Program, class: ClassId) -> Option<usize> {
        if is_own(program, class) { self.groups.get(&class).copied() } else { Some(OUTSIDE) }
    }
}
