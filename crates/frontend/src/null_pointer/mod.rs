//! HotSpot's message for a `NullPointerException` (JEP 358): what failed, and which expression was
//! null.

mod sources;

use quadra_ir::{Element, FieldAccess, Flags, Kind, Program, Type};
use rustc_hash::FxHashMap;

use self::sources::{Frame, frames, stack_effect};
use crate::bytecode::{Bytecode, Instruction, Position, decode, words};
use crate::classfile::{CodeAttribute, Constants, LocalVariable, Member};
use crate::limits::Budget;

/// How many field accesses and array loads of a chain HotSpot spells out.
const DETAIL: u32 = 5;

/// Indices nest without limit, so this bounds the recursion.
const MOST_TERMS: u32 = 200;

/// `None` if the instruction at `offset` dereferences nothing, or calls a constructor.
pub(crate) fn message(constants: Constants<'_>, method: Member, offset: u32) -> Option<String> {
    let attribute = CodeAttribute::of(constants.class, method).ok()?;
    let code = decode(&attribute).ok()?;
    let position = code.offsets.binary_search(&u16::try_from(offset).ok()?).ok()?;
    let action = action(constants, code.instructions[position])?;
    let cause = frames(constants, &code, position as Position).and_then(|frames| {
        let mut variables = Vec::new();
        attribute.read_local_variables(&mut variables);
        Speller { constants, method, code: &code, frames, variables, terms: 0 }
            .cause(position as Position)
    });
    Some(action + &cause.unwrap_or_default())
}

fn action(constants: Constants<'_>, instruction: Instruction) -> Option<String> {
    let array = |element| match element {
        Element::Byte => "byte/boolean".to_owned(),
        Element::Char => "char".to_owned(),
        Element::Short => "short".to_owned(),
        Element::Ref => "object".to_owned(),
        other => other.kind().to_string(),
    };
    Some(match instruction {
        Instruction::ArrayLoad(element) => format!("Cannot load from {} array", array(element)),
        Instruction::ArrayStore(element) => format!("Cannot store to {} array", array(element)),
        Instruction::ArrayLength => "Cannot read the array length".to_owned(),
        Instruction::Throw => "Cannot throw exception".to_owned(),
        Instruction::MonitorEnter => "Cannot enter synchronized block".to_owned(),
        Instruction::MonitorExit => "Cannot exit synchronized block".to_owned(),
        Instruction::Field(FieldAccess::Get, index) => {
            format!("Cannot read field \"{}\"", field_name(constants, index)?)
        }
        Instruction::Field(FieldAccess::Put, index) => {
            format!("Cannot assign field \"{}\"", field_name(constants, index)?)
        }
        Instruction::Invoke(kind, index) if kind.has_receiver() => {
            format!(
                "Cannot invoke \"{}\"",
                method_name(constants, index).filter(|name| !name.contains(".<init>("))?
            )
        }
        _ => return None,
    })
}

/// Spells the expressions that instructions compute.
struct Speller<'a> {
    constants: Constants<'a>,
    method: Member,
    code: &'a Bytecode,
    frames: FxHashMap<Position, Frame>,
    variables: Vec<LocalVariable>,
    terms: u32,
}

impl Speller<'_> {
    /// What is dereferenced is always the deepest operand.
    fn cause(&mut self, position: Position) -> Option<String> {
        let (operands, _) = stack_effect(
            self.constants,
            self.code.instructions[position as usize],
            &mut Budget::new(),
        )?;
        let source = self.frames[&position].source(operands - 1)?;
        let is_call = matches!(self.code.instructions[source as usize], Instruction::Invoke(..));
        let expression = self.operand(position, operands - 1, DETAIL)?;
        Some(format!(
            " because {}\"{expression}\" is null",
            if is_call { "the return value of " } else { "" }
        ))
    }

    /// The operand `depth` words under the top of the stack before `user`.
    fn operand(&mut self, user: Position, depth: usize, detail: u32) -> Option<String> {
        self.terms += 1;
        let source = self
            .frames
            .get(&user)?
            .source(depth)
            .filter(|_| detail > 0 && self.terms < MOST_TERMS)?;
        Some(match self.code.instructions[source as usize] {
            Instruction::Load(Kind::Int | Kind::Ref, slot) => {
                self.variable(slot, source, self.frames[&user].is_written(slot))?
            }
            Instruction::PushNull => "null".to_owned(),
            Instruction::Push(Kind::Int, value) => value.to_string(),
            Instruction::ArrayLoad(Element::Int | Element::Ref) => {
                let (array, index) =
                    (self.operand(source, 1, detail - 1), self.operand(source, 0, detail));
                format!(
                    "{}[{}]",
                    array.as_deref().unwrap_or("<array>"),
                    index.as_deref().unwrap_or("...")
                )
            }
            Instruction::Field(FieldAccess::GetStatic, index) => {
                let class = self
                    .constants
                    .program
                    .field_ref_name(self.constants.field_ref(index).ok()?)
                    .class;
                format!(
                    "{}.{}",
                    class_name(self.constants.program, class),
                    field_name(self.constants, index)?
                )
            }
            Instruction::Field(FieldAccess::Get, index) => {
                let object = self.operand(source, 0, detail - 1).map(|object| object + ".");
                object.unwrap_or_default() + field_name(self.constants, index)?
            }
            Instruction::Invoke(_, index) => method_name(self.constants, index)?,
            _ => return None,
        })
    }

    fn variable(&self, slot: u16, load: Position, is_written: bool) -> Option<String> {
        let (program, pool) = (self.constants.program, self.constants.class.pool());
        let offset = u32::from(self.code.offsets[load as usize]);
        if let Some(row) = self
            .variables
            .iter()
            .find(|row| row.slot == slot && (row.scope.start..=row.scope.end).contains(&offset))
        {
            return Some(pool.text(row.name).ok()?.into());
        }
        let receivers = usize::from(!Flags::from_bits_retain(self.method.flags).is_static());
        let parameters = &program
            .prototype(program.method_type(&pool.text(self.method.descriptor).ok()?)?)
            .params;
        let numbers = parameters
            .iter()
            .zip(1..)
            .flat_map(|(ty, number)| std::iter::repeat_n(number, words(ty.kind()).into()));
        Some(
            match std::iter::repeat_n(0, receivers)
                .chain(numbers)
                .nth(slot.into())
                .filter(|_| !is_written)
            {
                Some(0) => "this".to_owned(),
                Some(number) => format!("<parameter{number}>"),
                None => format!("<local{slot}>"),
            },
        )
    }
}

fn field_name<'a>(constants: Constants<'a>, index: u16) -> Option<&'a str> {
    Some(
        constants
            .program
            .text(constants.program.field_ref_name(constants.field_ref(index).ok()?).name),
    )
}

fn method_name(constants: Constants<'_>, index: u16) -> Option<String> {
    let program = constants.program;
    let name = program.method_ref_name(constants.method_ref(index).ok()?);
    let parameters: Vec<String> = program
        .prototype(name.signature.ty)
        .params
        .iter()
        .map(|&ty| parameter_type(program, ty))
        .collect();
    Some(format!(
        "{}.{}({})",
        class_name(program, name.class),
        program.text(name.signature.name),
        parameters.join(", ")
    ))
}

fn class_name(program: &Program, class: quadra_ir::ClassRef) -> String {
    match program.text(program.class_ref_name(class)) {
        "java/lang/Object" => "Object".to_owned(),
        "java/lang/String" => "String".to_owned(),
        other => other.replace('/', "."),
    }
}

/// Here HotSpot shortens whatever starts like `Object` or `String`, and so `StringBuilder` too.
fn parameter_type(program: &Program, ty: Type) -> String {
    let Type::Object(name) = ty else { return ty.keyword().unwrap_or_default().to_owned() };
    if let Some(component) = program.component_type(name) {
        return parameter_type(program, component) + "[]";
    }
    let short = program
        .text(name)
        .strip_prefix("java/lang/")
        .filter(|rest| rest.starts_with("Object") || rest.starts_with("String"));
    short.unwrap_or(program.text(name)).replace('/', ".")
}
