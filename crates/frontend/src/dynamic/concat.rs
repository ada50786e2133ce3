//! String concatenation (`StringConcatFactory`), as the `StringBuilder` calls that compilers wrote
//! before Java 9.

use quadra_ir::{CallKind, DynamicSite, Kind, Loadable, Operand, Program, Type};

use super::as_string;
use crate::draft::Draft;

const BUILDER: &str = "java/lang/StringBuilder";

// In a recipe, these stand for the next argument of the call and the next of the bootstrap method.
const ARGUMENT_TAG: u16 = 1;
const CONSTANT_TAG: u16 = 2;

pub(super) fn expand(
    draft: &mut Draft<'_>,
    form: &str,
    site: &DynamicSite,
    args: &[Operand],
) -> Option<Operand> {
    let prototype = draft.program.prototype(site.ty);
    prototype.result.filter(|result| result.kind() == Kind::Ref)?;
    let arguments = args.iter().copied().zip(prototype.params.iter().copied());
    let parts = match form {
        "makeConcat" => arguments.collect(),
        "makeConcatWithConstants" => {
            follow_recipe(draft.program, &site.bootstrap.arguments, arguments)?
        }
        _ => return None,
    };
    let builder = Builder::new(draft);
    parts.into_iter().for_each(|(value, ty)| builder.append(draft, value, ty));
    Some(builder.finish(draft))
}

fn follow_recipe(
    program: &Program,
    bootstrap_arguments: &[Loadable],
    mut arguments: impl Iterator<Item = (Operand, Type)>,
) -> Option<Vec<(Operand, Type)>> {
    let (recipe, constants) = bootstrap_arguments.split_first()?;
    let (mut constants, string) = (constants.iter(), Type::Object(program.well_known().string));
    let is_tag = |unit: &u16| matches!(*unit, ARGUMENT_TAG | CONSTANT_TAG);
    let mut parts = Vec::new();
    for run in program.string_units(as_string(recipe)?).chunk_by(|a, b| !is_tag(a) && !is_tag(b)) {
        parts.push(match run {
            [ARGUMENT_TAG] => arguments.next()?,
            [CONSTANT_TAG] => (as_string(constants.next()?)?.into(), string),
            text => (program.string_from_units(text).into(), string),
        });
    }
    (arguments.next().is_none() && constants.next().is_none()).then_some(parts)
}

/// A `StringBuilder` in the code being written.
#[derive(Clone, Copy)]
pub(super) struct Builder(Operand);

impl Builder {
    pub(super) fn new(draft: &mut Draft<'_>) -> Builder {
        Builder(draft.construct(BUILDER, "()V", &[]))
    }

    pub(super) fn append(self, draft: &mut Draft<'_>, value: Operand, ty: Type) {
        let descriptor = match ty {
            Type::Boolean => "(Z)Ljava/lang/StringBuilder;",
            Type::Char => "(C)Ljava/lang/StringBuilder;",
            Type::Byte | Type::Short | Type::Int => "(I)Ljava/lang/StringBuilder;",
            Type::Long => "(J)Ljava/lang/StringBuilder;",
            Type::Float => "(F)Ljava/lang/StringBuilder;",
            Type::Double => "(D)Ljava/lang/StringBuilder;",
            Type::Object(name) if name == draft.program.well_known().string => {
                "(Ljava/lang/String;)Ljava/lang/StringBuilder;"
            }
            Type::Object(_) => "(Ljava/lang/Object;)Ljava/lang/StringBuilder;",
        };
        let same_builder =
            draft.call_library(CallKind::Virtual, BUILDER, "append", descriptor, &[self.0, value]);
        draft.drop_result(same_builder);
    }

    pub(super) fn append_text(self, draft: &mut Draft<'_>, text: &str) {
        self.append(
            draft,
            draft.program.string(text).into(),
            Type::Object(draft.program.well_known().string),
        );
    }

    pub(super) fn finish(self, draft: &mut Draft<'_>) -> Operand {
        draft.call_library(
            CallKind::Virtual,
            BUILDER,
            "toString",
            "()Ljava/lang/String;",
            &[self.0],
        )
    }
}
