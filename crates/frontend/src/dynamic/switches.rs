//! Pattern and enum switches (`SwitchBootstraps`), as a chain of tests.
//!
//! A site takes the selector and the index of the case to start from. It gives the index of the
//! first case that matches, their number if none does, and -1 for null.

use quadra_ir::{
    CallKind, ClassRef, Cond, Const, DynamicSite, Kind, Loadable, LoaderId, Op, Operand, Program,
    StringId, Type,
};

use super::{as_string, bootstrap_name, static_method_name};
use crate::draft::{Draft, Label, STRING, Wrapper};

const ENUM: &str = "java/lang/Enum";

enum Case {
    Instance(ClassRef),
    String(StringId),
    Int(i32),
    /// It is compared by name, so a constant that the enum has lost matches nothing.
    EnumConstant(ClassRef, StringId),
}

pub(super) fn expand(
    draft: &mut Draft<'_>,
    form: &str,
    site: &DynamicSite,
    args: &[Operand],
) -> Option<Operand> {
    let program = draft.program;
    let prototype = program.prototype(site.ty);
    let (&[Type::Object(_), Type::Int], Some(Type::Int), &[selector, restart]) =
        (&prototype.params[..], prototype.result, args)
    else {
        return None;
    };
    let quadra_ir::Handle::Method(_, bootstrap) = site.bootstrap.method else { return None };
    let loader = program.class_ref_loader(program.method_ref_name(bootstrap).class);
    let case = |label: &Loadable| match (form, label) {
        ("typeSwitch" | "enumSwitch", &Loadable::Class(class)) => Some(Case::Instance(class)),
        ("typeSwitch", &Loadable::Value(Const::String(text))) => Some(Case::String(text)),
        ("typeSwitch", &Loadable::Value(Const::Int(value))) => Some(Case::Int(value)),
        ("typeSwitch", Loadable::Dynamic(_)) => enum_constant(program, loader, label),
        ("enumSwitch", name) => Some(Case::EnumConstant(
            program.class_ref(loader, prototype.params[0].class_name()?),
            as_string(name)?,
        )),
        _ => None,
    };
    let cases: Vec<Case> = site.bootstrap.arguments.iter().map(case).collect::<Option<_>>()?;
    Some(select(draft, &cases, selector, restart))
}

/// Reads `EnumDesc.of(ClassDesc.of("a.Colour"), "RED")`, where each call is a dynamic constant.
fn enum_constant(program: &Program, loader: LoaderId, label: &Loadable) -> Option<Case> {
    let [class, name] = invocation(program, label, "java/lang/Enum$EnumDesc")? else { return None };
    let [class] = invocation(program, class, "java/lang/constant/ClassDesc")? else { return None };
    let class = String::from_utf16(program.string_units(as_string(class)?)).ok()?.replace('.', "/");
    Some(Case::EnumConstant(program.class_ref(loader, program.symbol(&class)), as_string(name)?))
}

/// The arguments, if `constant` is the result of a call to the method `of` in `class`.
fn invocation<'a>(
    program: &Program,
    constant: &'a Loadable,
    class: &str,
) -> Option<&'a [Loadable]> {
    let Loadable::Dynamic(constant) = constant else { return None };
    let [Loadable::Handle(method), arguments @ ..] = &constant.bootstrap.arguments[..] else {
        return None;
    };
    let is_call = bootstrap_name(program, &constant.bootstrap)?
        == ("java/lang/invoke/ConstantBootstraps", "invoke");
    (is_call && static_method_name(program, *method)? == (class, "of")).then_some(arguments)
}

fn select(draft: &mut Draft<'_>, cases: &[Case], selector: Operand, restart: Operand) -> Operand {
    let (result, is_null, end) = (draft.merged(Kind::Int), draft.label(), draft.label());
    let tests: Vec<Label> = (0..=cases.len()).map(|_| draft.label()).collect();
    draft.branch(Cond::Eq, selector, Operand::NULL, is_null);
    draft.emit(Op::Switch {
        value: restart,
        cases: (1..).zip(tests[1..].iter().copied()).collect(),
        default: tests[0],
    });
    draft.close_and_open(None, tests[0]);
    for (index, case) in cases.iter().enumerate() {
        branch_unless_matches(draft, case, selector, tests[index + 1]);
        draft.assign(result, Op::Move { value: (index as i32).into() });
        draft.close_and_open(Some(end), tests[index + 1]);
    }
    draft.assign(result, Op::Move { value: (cases.len() as i32).into() });
    draft.close_and_open(Some(end), is_null);
    draft.assign(result, Op::Move { value: (-1).into() });
    draft.close_and_open(Some(end), end);
    result.into()
}

fn branch_unless_matches(draft: &mut Draft<'_>, case: &Case, selector: Operand, otherwise: Label) {
    match *case {
        Case::Instance(class) => branch_unless_instance(draft, class, selector, otherwise),
        Case::String(text) => branch_unless_equal(draft, text, selector, otherwise),
        Case::EnumConstant(class, name) => {
            branch_unless_instance(draft, class, selector, otherwise);
            let constant = draft.cast(class, selector);
            let found = draft.call_library(
                CallKind::Virtual,
                ENUM,
                "name",
                "()Ljava/lang/String;",
                &[constant],
            );
            branch_unless_equal(draft, name, found, otherwise);
        }
        Case::Int(value) => {
            let (not_a_number, matched) = (draft.label(), draft.label());
            for (class, ty, not_of_class, next) in [
                ("java/lang/Number", Type::Int, not_a_number, not_a_number),
                ("java/lang/Character", Type::Char, otherwise, matched),
            ] {
                branch_unless_instance(draft, draft.library_class(class), selector, not_of_class);
                let boxed = draft.cast(draft.library_class(class), selector);
                let found =
                    draft.unboxed(boxed, class, Wrapper::of(ty).expect("the type is primitive"));
                draft.branch(Cond::Ne, found, value.into(), otherwise);
                draft.close_and_open(Some(matched), next);
            }
        }
    }
}

fn branch_unless_instance(
    draft: &mut Draft<'_>,
    class: ClassRef,
    value: Operand,
    otherwise: Label,
) {
    let is_instance = draft.instance_of(class, value);
    draft.branch(Cond::Eq, is_instance, 0.into(), otherwise);
}

fn branch_unless_equal(draft: &mut Draft<'_>, text: StringId, value: Operand, otherwise: Label) {
    let is_equal = draft.call_library(
        CallKind::Virtual,
        STRING,
        "equals",
        "(Ljava/lang/Object;)Z",
        &[text.into(), value],
    );
    draft.branch(Cond::Eq, is_equal, 0.into(), otherwise);
}
