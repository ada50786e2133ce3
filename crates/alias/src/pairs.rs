//! Counting may-alias pairs without comparing every two accesses.

use quadra_ir::{ClassId, Program, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::register_types::RefTypes;
use crate::{Aliasing, Cell, Path, Reach};

/// All that an analysis looks at in a path.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Whole(&'a Path),
    Content(Result<Type, Cell>, RefTypes),
}

/// One of the paths of a likeness, and their number.
type Group<'a> = (&'a Path, u64);

impl Aliasing<'_> {
    /// How many unordered pairs of these accesses [may alias](Self::may_alias).
    pub fn count_pairs<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> u64 {
        // Paths in different families never alias, and those of one likeness answer alike.
        let mut families = FxHashMap::<_, FxHashMap<_, Group<'_>>>::default();
        for path in paths {
            let (family, likeness) = match (self.analysis().compares_fields(), path.cell) {
                (true, Cell::Field { name, .. }) => (Some(name), Likeness::Whole(path)),
                (true, Cell::Element(_)) => (None, Likeness::Whole(path)),
                (false, Cell::Field { ty, .. }) => {
                    (None, Likeness::Content(Ok(ty), path.content(self.program())))
                }
                (false, element) => {
                    (None, Likeness::Content(Err(element), path.content(self.program())))
                }
            };
            families.entry(family).or_default().entry(likeness).or_insert((path, 0)).1 += 1;
        }
        let asks_only_the_hierarchy = !self.analysis().compares_fields()
            && self.table().is_none_or(|it| it.exposure().reach == Reach::Anything);
        let count = |groups: Vec<_>| match asks_only_the_hierarchy {
            true => self.count_by_hierarchy(groups),
            false => self.count_every_two(&groups),
        };
        families.into_values().map(|family| count(family.into_values().collect())).sum()
    }

    fn count_every_two(&self, groups: &[Group<'_>]) -> u64 {
        let mut pairs = 0;
        for (position, &(path, count)) in groups.iter().enumerate() {
            if count > 1 && self.may_alias(path, path) {
                pairs += count * (count - 1) / 2;
            }
            let aliases = groups[..position].iter().filter(|other| self.may_alias(path, other.0));
            pairs += count * aliases.map(|other| other.1).sum::<u64>();
        }
        pairs
    }

    /// A large program has tens of thousands of content types, each related to only a few.
    fn count_by_hierarchy(&self, mut groups: Vec<Group<'_>>) -> u64 {
        let mut plain = PlainGroups::default();
        groups.retain(|&group| !plain.admit(self.program(), group));
        // Here each pair is met from both ends, and each access meets itself.
        let among_plain = plain.groups.iter().map(|&((path, count), _)| {
            count * (plain.aliases_of(self, path) - u64::from(self.may_alias(path, path)))
        });
        let mixed = groups.iter().map(|&(path, count)| count * plain.aliases_of(self, path));
        among_plain.sum::<u64>() / 2 + mixed.sum::<u64>() + self.count_every_two(&groups)
    }
}

/// All that matters of a cell's content beside a type that is neither above nor below it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    is_element: bool,
    is_interface: bool,
    is_final: bool,
    lacks_supertypes: bool,
}

/// The groups whose content is one known class or interface below `Object`.
#[derive(Default)]
struct PlainGroups<'a> {
    groups: Vec<(Group<'a>, Shape)>,
    /// Positions in `groups`, by the name of the content.
    named: FxHashMap<Symbol, Vec<usize>>,
    /// The same, by the name of each of its supertypes.
    below: FxHashMap<Symbol, Vec<usize>>,
    /// The same by shape, with the number of their accesses.
    shapes: FxHashMap<Shape, (Vec<usize>, u64)>,
}

impl<'a> PlainGroups<'a> {
    /// Adds the group if it is plain.
    fn admit(&mut self, program: &Program, (path, count): Group<'a>) -> bool {
        let is_plain = |&class: &ClassId| {
            !program.is_array(class) && program.class_symbol(class) != program.well_known().object
        };
        let [content] = path.content(program)[..] else { return false };
        let Some(class) = content.class(program).filter(is_plain) else { return false };
        let shape = match path.cell {
            Cell::Element(None) => return false,
            cell => Shape {
                is_element: matches!(cell, Cell::Element(_)),
                is_interface: program.class(class).flags.is_interface(),
                is_final: program.class(class).flags.is_final(),
                lacks_supertypes: program.ancestry_error(class).is_some(),
            },
        };
        let position = self.groups.len();
        self.groups.push(((path, count), shape));
        self.named.entry(program.class_symbol(class)).or_default().push(position);
        for above in program.ancestry(class).iter().filter(is_plain) {
            self.below.entry(program.class_symbol(above)).or_default().push(position);
        }
        let (positions, accesses) = self.shapes.entry(shape).or_default();
        positions.push(position);
        *accesses += count;
        true
    }

    /// How many of their accesses may alias `path`. Each relative of its content is asked about,
    /// and one stranger of each shape for all the others.
    fn aliases_of(&self, aliasing: &Aliasing<'_>, path: &Path) -> u64 {
        let program = aliasing.program();
        let mut relatives = FxHashSet::<usize>::default();
        for class in path.content(program).iter().filter_map(|it| it.class(program)) {
            let named = |it| self.named.get(&program.class_symbol(it));
            relatives.extend(program.ancestry(class).iter().filter_map(named).flatten());
            relatives.extend(self.below.get(&program.class_symbol(class)).into_iter().flatten());
        }
        let is_alias = |&&position: &&usize| aliasing.may_alias(path, self.groups[position].0.0);
        let accesses = |&position: &usize| self.groups[position].0.1;
        let mut aliases = relatives.iter().filter(is_alias).map(accesses).sum();
        for (shape, (positions, all)) in &self.shapes {
            if positions.iter().find(|it| !relatives.contains(it)).filter(is_alias).is_some() {
                let related = relatives.iter().filter(|&&it| self.groups[it].1 == *shape);
                aliases += all - related.map(accesses).sum::<u64>();
            }
        }
        aliases
    }
}
