//! The installed JDK's own classes.

use std::collections::BTreeSet;

use quadra_frontend::{Inputs, Jdk};
use quadra_ir::{Loadable, LoaderId, Mention, Op, Symbol};
use quadra_testkit::Outcome;

use crate::support::{class_names, lift_all, open};

#[test]
fn all_of_java_base_lifts_and_verifies() {
    let is_plain = lift_all(&open("jrt:/java.base"), |body| {
        body.quads().all(|id| !matches!(body[id].op, Op::CallDynamic { .. }))
    });
    assert!(is_plain.len() > 50_000);
    assert_eq!(is_plain.into_iter().find(|result| *result != Ok(true)), None);
}

#[test]
fn mentions_are_those_of_the_lifted_body() {
    let program = open("jrt:/java.logging");
    let classes = program.application_classes();
    let mut compared = 0;
    for &method in classes.iter().flat_map(|&it| program.methods(it)) {
        let Some(mut mentions) = program.mentions(method) else { continue };
        let body = program.lift(method).unwrap();
        let named = body.quads().filter_map(|id| {
            let mention = match body[id].op {
                Op::Call { kind, method, .. } => Mention::Call(kind, method),
                Op::GetStatic { field } | Op::PutStatic { field, .. } => Mention::Static(field),
                Op::New { class } => Mention::New(class),
                Op::NewArray { class, .. } => Mention::NewArray(class),
                Op::LoadConstant { constant: Loadable::Class(class) } => Mention::Class(class),
                _ => return None,
            };
            Some((body[id].origin, mention))
        });
        let mut expected: Vec<_> = named.collect();
        expected.sort_by_key(|it| it.0.offset);
        // A string is an operand of the quad that uses it.
        mentions.retain(|it| !matches!(it.1, Mention::String(_)));
        assert_eq!(mentions, expected, "{}", program.show_method(method));
        compared += expected.len();
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn the_image_holds_what_the_jimage_tool_lists() {
    let mut list = quadra_testkit::Jdk::installed().tool("jimage");
    let listing =
        Outcome::of_success(list.arg("list").arg(Jdk::find().unwrap().home().join("lib/modules")))
            .unwrap()
            .stdout;
    let mut expected: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.trim().strip_suffix(".class"))
        .filter(|&name| name != "module-info")
        .collect();
    expected.sort_unstable();
    let class_path = Inputs::new().input("jrt:/").open().unwrap();
    let program = class_path.program();
    assert!(class_names(&program) == expected);
    assert_eq!(program.classes_of(LoaderId::BOOT).len(), expected.len());
    let modules: BTreeSet<&str> =
        listing.lines().filter_map(|line| line.strip_prefix("Module: ")).collect();
    assert_eq!(class_path.modules().collect::<Vec<_>>(), Vec::from_iter(modules));
}

#[test]
fn outlines_agree_with_loaded_classes() {
    let program = open("jrt:/java.logging");
    let outlines = program.source().unwrap().outlines(&program, LoaderId::BOOT);
    let supertypes = |class| {
        program.class(class).superclass.into_iter().chain(program.class(class).interfaces.clone())
    };
    for outline in outlines.iter().step_by(10) {
        let class = program.class_id(LoaderId::BOOT, outline.name);
        assert!(supertypes(class).eq(outline.supertypes.iter().copied()));
        let of_lambdas: BTreeSet<Symbol> =
            program.companions(class).iter().flat_map(|&lambda| supertypes(lambda)).collect();
        assert!(of_lambdas.iter().eq(&outline.companion_supertypes));
        assert_eq!(
            program.class(class).is_application,
            program.class(class).module == Some(program.symbol("java.logging"))
        );
    }
}

#[test]
fn modules_give_resources_and_services() {
    let program = open("jrt:/java.logging");
    let source = program.source().unwrap();
    assert_eq!(
        &*source.resources(LoaderId::BOOT, "java/sql/Driver.class")[0].container,
        "jrt:/java.sql"
    );
    let providers =
        source.service_providers(LoaderId::BOOT, "java/nio/file/spi/FileSystemProvider");
    assert!(providers.iter().any(|name| name == "jdk/internal/jrtfs/JrtFileSystemProvider"));
}
