//! Sets of classes that can stand for all the subtypes of a type without listing them.

use std::cell::RefCell;
use std::rc::Rc;

use quadra_alias::RefType;
use quadra_ir::{ClassId, Flags, Program};
use rustc_hash::FxHashMap;

/// A part of a set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Member {
    pub(super) class: ClassId,
    /// Whether the subtypes of the class belong too, known or not.
    pub(super) has_subtypes: bool,
}

/// An interned set, in which no member includes another. Null is in every set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SetId(u32);

impl SetId {
    pub(super) const EMPTY: Self = Self(0);
    pub(super) const ANY: Self = Self(u32::MAX);
}

pub(super) struct Sets<'p> {
    pub(super) program: &'p Program,
    lists: RefCell<Vec<Rc<[Member]>>>,
    ids: RefCell<FxHashMap<Rc<[Member]>, SetId>>,
    unions: RefCell<FxHashMap<(SetId, SetId), SetId>>,
    narrowed: RefCell<FxHashMap<(SetId, ClassId), SetId>>,
}

impl<'p> Sets<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        let (lists, ids, unions, narrowed) = Default::default();
        let sets = Self { program, lists, ids, unions, narrowed };
        sets.intern(Vec::new());
        sets
    }

    /// `None` for [`SetId::ANY`].
    pub(super) fn members(&self, set: SetId) -> Option<Rc<[Member]>> {
        self.lists.borrow().get(set.0 as usize).cloned()
    }

    /// Exactly these classes, less those that can have no instances.
    pub(super) fn exactly(&self, classes: impl IntoIterator<Item = ClassId>) -> SetId {
        let classes = classes.into_iter().filter(|&class| is_concrete(self.program, class));
        self.intern(classes.map(|class| Member { class, has_subtypes: false }).collect())
    }

    /// What a reference of this type may hold. The verifier lets anything pass for an interface,
    /// so only a cast or a receiver proves one.
    pub(super) fn declared(&self, ty: RefType) -> SetId {
        let class = ty.class(self.program);
        match class.filter(|&class| matches!(ty, RefType::This(_)) || self.is_verified(class)) {
            Some(class) => self.narrow(SetId::ANY, class),
            None => SetId::ANY,
        }
    }

    /// Whether a declaration of this type guarantees it.
    pub(super) fn is_verified(&self, class: ClassId) -> bool {
        match self.program.component_class(class) {
            Some(component) => self.is_verified(component),
            None => !self.program.class(class).flags.is_interface(),
        }
    }

    pub(super) fn union(&self, a: SetId, b: SetId) -> SetId {
        let (a, b) = (a.min(b), a.max(b));
        if a == b || a == SetId::EMPTY || b == SetId::ANY {
            return b;
        }
        *self.unions.borrow_mut().entry((a, b)).or_insert_with(|| {
            let lists = [a, b].map(|set| self.members(set).unwrap_or_default());
            self.intern(lists.concat())
        })
    }

    /// The part of a set that passes a cast to `class`.
    pub(super) fn narrow(&self, set: SetId, class: ClassId) -> SetId {
        let program = self.program;
        if program.class_symbol(class) == program.well_known().object {
            return set;
        }
        let is_final = program.class(class).flags.is_final() && !program.is_array(class);
        let whole = Member { class, has_subtypes: !is_final };
        let narrow = |&member: &Member| {
            if program.is_subtype(member.class, class) {
                return Some(member);
            }
            if !member.has_subtypes {
                return program.may_be_subtype(member.class, class).then_some(member);
            }
            let is_class = |it| self.is_verified(it) && program.ancestry_error(it).is_none();
            let is_apart = is_class(class)
                && is_class(member.class)
                && !program.may_be_subtype(class, member.class);
            (!is_apart).then_some(whole)
        };
        *self.narrowed.borrow_mut().entry((set, class)).or_insert_with(|| {
            self.intern(
                self.members(set).map_or(vec![whole], |it| it.iter().filter_map(narrow).collect()),
            )
        })
    }

    /// The part of a set whose members `keep` accepts.
    pub(super) fn retain(&self, set: SetId, keep: impl FnMut(&Member) -> bool) -> SetId {
        self.members(set).map_or(set, |it| self.intern(it.iter().copied().filter(keep).collect()))
    }

    fn intern(&self, mut members: Vec<Member>) -> SetId {
        members.sort_unstable();
        members.dedup();
        let wide: Vec<_> = members.iter().copied().filter(|it| it.has_subtypes).collect();
        members.retain(|&member| {
            !wide.iter().any(|&it| it != member && self.program.is_subtype(member.class, it.class))
        });
        let mut ids = self.ids.borrow_mut();
        if let Some(&known) = ids.get(&members[..]) {
            return known;
        }
        let (id, members) = (SetId(ids.len() as u32), Rc::<[Member]>::from(members));
        self.lists.borrow_mut().push(members.clone());
        ids.insert(members, id);
        id
    }
}

/// Whether an object can have exactly this class.
pub(super) fn is_concrete(program: &Program, class: ClassId) -> bool {
    program.is_array(class)
        || !program.class(class).flags.intersects(Flags::ABSTRACT | Flags::INTERFACE)
}
