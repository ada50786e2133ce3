//! Finds and names the lambdas of a class without lifting it.
//!
//! The class for a site is `Host$$Lambda$method$N`, where `N` counts the sites in the methods of
//! that name. So neither offsets, nor the order of the pool, nor an edit to another method changes
//! it.

use std::sync::OnceLock;

use quadra_ir::{COMPANION_MARK, ClassDef, ClassId, ClassRef, Symbol};
use rustc_hash::FxHashMap;

use super::{Lambda, lambda_class};
use crate::bytecode::{Instruction, decode};
use crate::classfile::{CodeAttribute, Constants, Tag};
use crate::limits::Budget;

const INVOKEDYNAMIC: u8 = 186;

/// The lambda sites of one class, by method and offset, found on first use.
#[derive(Default)]
pub(crate) struct LambdaSites(OnceLock<Box<[Site]>>);

struct Site {
    method: u32,
    offset: u32,
    /// The pool index of its `InvokeDynamic` entry.
    constant: u16,
    class: ClassRef,
}

impl LambdaSites {
    /// The class of the lambda at this offset of the method with this index.
    pub(crate) fn class_at(
        &self,
        constants: Constants<'_>,
        host: ClassId,
        method: u32,
        offset: u32,
    ) -> Option<ClassRef> {
        let sites = self.sites(constants, host);
        Some(
            sites[sites
                .binary_search_by_key(&(method, offset), |site| (site.method, site.offset))
                .ok()?]
            .class,
        )
    }

    pub(crate) fn classes(&self, constants: Constants<'_>, host: ClassId) -> Vec<ClassDef> {
        let declare = |site: &Site| {
            let lambda = lambda_at(constants, site.constant, &mut Budget::new())?;
            Some(lambda_class::declare(constants.program, host, site.class, lambda))
        };
        self.sites(constants, host).iter().filter_map(declare).collect()
    }

    fn sites(&self, constants: Constants<'_>, host: ClassId) -> &[Site] {
        self.0.get_or_init(|| find_sites(constants, host).into())
    }
}

/// A method that cannot be decoded has none: lifting it reports why.
fn find_sites(constants: Constants<'_>, host: ClassId) -> Vec<Site> {
    let (program, class) = (constants.program, constants.class);
    let (mut sites, mut counts, mut budget) =
        (Vec::new(), FxHashMap::<String, u32>::default(), Budget::new());
    for (&member, method) in class.methods.iter().zip(0..) {
        let attribute = CodeAttribute::of(class, member)
            .ok()
            .filter(|code| code.bytes.contains(&INVOKEDYNAMIC));
        let (Some(Ok(code)), Ok(name)) =
            (attribute.as_ref().map(decode), class.pool().text(member.name))
        else {
            continue;
        };
        // Without `$`, a method's name cannot make a second mark in the class's.
        let name = match &*name {
            "<init>" => "new".to_owned(),
            "<clinit>" => "static".to_owned(),
            name => name.replace('$', "_"),
        };
        for (&instruction, &offset) in code.instructions.iter().zip(&code.offsets) {
            if let Instruction::InvokeDynamic(constant) = instruction
                && lambda_at(constants, constant, &mut budget).is_some()
            {
                let count = counts.entry(name.clone()).or_default();
                let class_name = program
                    .symbol(&format!("{}{COMPANION_MARK}{name}${count}", program.class_name(host)));
                sites.push(Site {
                    method,
                    offset: offset.into(),
                    constant,
                    class: program.class_ref(program.class_loader(host), class_name),
                });
                *count += 1;
            }
        }
    }
    sites
}

fn lambda_at(constants: Constants<'_>, index: u16, budget: &mut Budget) -> Option<Lambda> {
    Lambda::at(constants.program, &constants.call_site(index, budget).ok()?)
}

/// At least every direct supertype of a class's lambdas, from its constant pool alone.
pub(crate) fn lambda_supertypes(constants: Constants<'_>) -> Vec<Symbol> {
    let (pool, mut budget) = (constants.class.pool(), Budget::new());
    let call_sites = (1..pool.bound()).filter(|&index| pool.tag(index) == Some(Tag::InvokeDynamic));
    let mut supertypes: Vec<Symbol> = call_sites
        .filter_map(|index| lambda_at(constants, index, &mut budget))
        .flat_map(|it| it.interfaces)
        .collect();
    supertypes.extend(supertypes.first().map(|_| constants.program.well_known().object));
    supertypes.sort_unstable();
    supertypes.dedup();
    supertypes
}
