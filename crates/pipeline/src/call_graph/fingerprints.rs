//! Hashes that tell which classes and methods a new build has changed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use quadra_ir::text::{print_body, print_method_header};
use quadra_ir::{ClassId, ClassSource, LoaderId, MethodId, Program};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Loaded;

/// A hash of each application class's file, by its internal name; `None` if it came from text.
pub(super) type Digests = BTreeMap<String, Option<u64>>;

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn digests(loaded: &Loaded) -> Digests {
    let program = &loaded.program;
    let own = program
        .application_classes()
        .into_par_iter()
        .filter(|&it| program.class_loader(it) == LoaderId::APP);
    let digest = |class| {
        let name = program.class_name(class);
        let files = loaded.class_path.resources(LoaderId::APP, &format!("{name}.class"));
        (name.to_owned(), files.first().map(|it| hash(&it.bytes)))
    };
    own.map(digest).collect()
}

/// For each method of these classes and their companions, a hash of what it does.
pub(super) fn meanings(program: &Program, hosts: &[ClassId]) -> FxHashMap<MethodId, u64> {
    let readable = hosts.iter().filter(|&&it| program.try_class(it).is_ok());
    let classes = readable.flat_map(|host| std::iter::once(host).chain(program.companions(*host)));
    let methods: Vec<_> = classes.flat_map(|&it| program.methods(it)).copied().collect();
    let meaning = |method| {
        let code = program.lift(method).ok().map(|mut body| {
            body.regs().for_each(|reg| body.set_reg_name(reg, None));
            print_body(program, &body)
        });
        let class = program.method_class(method);
        let header = program.method_name(method).starts_with('<').then(|| {
            let constants = program
                .fields(class)
                .iter()
                .map(|&it| (it, program.field(it).flags.bits(), program.field(it).constant));
            let constants = constants.map(hash).fold(0, u64::wrapping_add);
            (program.class(class).superclass, &program.class(class).interfaces, constants)
        });
        (method, hash((print_method_header(program, method), code, header)))
    };
    methods.into_par_iter().map(meaning).collect()
}
