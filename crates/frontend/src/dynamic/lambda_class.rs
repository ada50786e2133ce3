//! The class behind one lambda site.
//!
//! It has a field for each captured value, which the site fills in, and so needs no constructor. If
//! it captures nothing, its initializer makes its one instance.

use std::sync::Arc;

use quadra_ir::{
    Body, CallKind, Class, ClassContent, ClassDef, ClassId, ClassRef, Code, Element, Field,
    FieldName, FieldRef, Flags, Kind, LoadError, Loadable, Method, MethodId, MethodType, Op,
    Operand, Program, Signature, Type,
};

use super::Lambda;
use super::conversion::Converter;
use crate::draft::{Draft, Paper};

// A forwarding method's index is that of its type.
const INITIALIZER: u32 = u32::MAX;
const WRITE_REPLACE: u32 = u32::MAX - 1;

/// Writes the code of a site whose type is `factory`, and gives the lambda.
pub(super) fn instantiate(
    draft: &mut Draft<'_>,
    class: ClassRef,
    factory: MethodType,
    captured: &[Operand],
) -> Operand {
    let program = draft.program;
    if captured.is_empty() {
        return draft.define(Kind::Ref, Op::GetStatic { field: instance_field(program, class) });
    }
    let lambda = draft.define(Kind::Ref, Op::New { class });
    captured_fields(program, class, factory)
        .zip(captured)
        .for_each(|(field, &value)| draft.put_field(field, lambda, value));
    lambda
}

fn instance_field(program: &Program, class: ClassRef) -> FieldRef {
    program.field_ref(FieldName {
        class,
        name: program.symbol("INSTANCE"),
        ty: Type::Object(program.class_ref_name(class)),
    })
}

fn captured_fields(
    program: &Program,
    class: ClassRef,
    factory: MethodType,
) -> impl Iterator<Item = FieldRef> {
    let types = program.prototype(factory).params.iter().zip(1..);
    types.map(move |(&ty, number)| {
        program.field_ref(FieldName { class, name: program.symbol(&format!("arg${number}")), ty })
    })
}

/// Declares `class`, whose methods are written when first asked for.
pub(super) fn declare(
    program: &Program,
    host: ClassId,
    class: ClassRef,
    lambda: Lambda,
) -> ClassDef {
    let field = |field, flags| {
        let FieldName { name, ty, .. } = program.field_ref_name(field);
        Field::new(name, ty, Flags::PRIVATE | Flags::FINAL | flags)
    };
    let mut fields: Vec<Field> = captured_fields(program, class, lambda.factory)
        .map(|it| field(it, Flags::empty()))
        .collect();
    let content = Arc::new(LambdaClass { host, class, lambda });
    let lambda = &content.lambda;
    let method =
        |signature, flags, index| Method::new(signature, flags, Code::Lazy(content.clone(), index));
    let forwarders = lambda.types.iter().zip(0..).map(|(&ty, index)| {
        method(
            Signature { name: lambda.name, ty },
            if index == 0 { Flags::PUBLIC } else { Flags::PUBLIC | Flags::BRIDGE },
            index,
        )
    });
    let mut methods: Vec<Method> = forwarders.collect();
    if fields.is_empty() {
        fields.push(field(instance_field(program, class), Flags::STATIC));
        methods.extend(
            program
                .parse_signature("<clinit>", "()V")
                .map(|it| method(it, Flags::STATIC, INITIALIZER)),
        );
    }
    if lambda.is_serializable {
        let signature = program.parse_signature("writeReplace", "()Ljava/lang/Object;");
        methods
            .extend(signature.map(|it| method(it, Flags::PRIVATE | Flags::FINAL, WRITE_REPLACE)));
    }
    let flags = Flags::FINAL | Flags::SUPER | Flags::SYNTHETIC;
    let mut class =
        Class::new(program.class_ref_name(class), flags, Some(program.well_known().object));
    class.interfaces.clone_from(&lambda.interfaces);
    ClassDef { class, fields, methods }
}

struct LambdaClass {
    host: ClassId,
    class: ClassRef,
    lambda: Lambda,
}

impl ClassContent for LambdaClass {
    fn lift(&self, program: &Program, method: MethodId, index: u32) -> Result<Body, LoadError> {
        let mut paper = Paper::default();
        let mut draft = Draft::new(program, &mut paper);
        let receiver =
            (index != INITIALIZER).then(|| draft.variable(Kind::Ref, Some(program.symbol("this"))));
        let ty = program.signature(method).ty;
        let declared =
            program.prototype(ty).params.iter().map(|ty| draft.variable(ty.kind(), None));
        let parameters: Vec<Operand> =
            receiver.into_iter().chain(declared).map(Operand::Reg).collect();
        let value = match index {
            INITIALIZER => self.initialize(&mut draft),
            WRITE_REPLACE => Some(self.serialized_form(&mut draft, parameters[0])),
            _ => self.forward(&mut draft, ty, &parameters),
        };
        draft.emit(Op::Return { value });
        draft.close(None);
        Ok(draft.finish(method, parameters.len(), &[]))
    }
}

impl LambdaClass {
    fn initialize(&self, draft: &mut Draft<'_>) -> Option<Operand> {
        let value = draft.define(Kind::Ref, Op::New { class: self.class });
        draft.emit(Op::PutStatic { field: instance_field(draft.program, self.class), value });
        None
    }

    fn captured(&self, draft: &mut Draft<'_>, this: Operand) -> Vec<Operand> {
        captured_fields(draft.program, self.class, self.lambda.factory)
            .map(|field| draft.get_field(field, this))
            .collect()
    }

    /// Calls the target with the captured values and the method's own `parameters`, of which the
    /// first is `this`.
    fn forward(
        &self,
        draft: &mut Draft<'_>,
        ty: MethodType,
        parameters: &[Operand],
    ) -> Option<Operand> {
        let (program, lambda) = (draft.program, &self.lambda);
        let (own, instantiated) = (program.prototype(ty), program.prototype(lambda.instantiated));
        let made = lambda.call.is_none().then(|| {
            draft.define(Kind::Ref, Op::New { class: program.method_ref_name(lambda.target).class })
        });
        let captured = self.captured(draft, parameters[0]);
        let wanted = lambda.target_parameters(program).split_off(captured.len());
        let mut converter = Converter { draft, loader: program.class_loader(self.host) };
        let converted = wanted.iter().enumerate().map(|(at, &to)| {
            converter.convert(parameters[at + 1], own.params[at], instantiated.params[at], to)
        });
        let arguments = made.into_iter().chain(captured).chain(converted).collect();
        let result = converter
            .draft
            .call(lambda.call.unwrap_or(CallKind::Special), lambda.target, arguments)
            .or(made)?;
        let Some(to) = own.result else {
            draft.drop_result(result);
            return None;
        };
        Some(converter.convert(result, lambda.target_result(program)?, to, to))
    }

    /// The `SerializedLambda` that the host's `$deserializeLambda$` recognizes.
    fn serialized_form(&self, draft: &mut Draft<'_>, this: Operand) -> Operand {
        let (program, lambda) = (draft.program, &self.lambda);
        let types = &program.prototype(lambda.factory).params;
        let captured = draft
            .new_array(draft.library_class("[Ljava/lang/Object;"), (types.len() as i32).into());
        for ((value, &ty), index) in self.captured(draft, this).into_iter().zip(types).zip(0i32..) {
            let value = draft.boxed(value, ty);
            draft.array_store(Element::Ref, captured, index.into(), value);
        }
        let reference_kind = match lambda.call {
            Some(CallKind::Virtual) => 5,
            Some(CallKind::Static) => 6,
            Some(CallKind::Special | CallKind::Direct) => 7,
            None => 8,
            Some(CallKind::Interface) => 9,
        };
        let target = program.method_ref_name(lambda.target);
        let name = |symbol| program.string(program.text(symbol)).into();
        let descriptor = |ty| program.string(program.descriptor(ty)).into();
        let arguments = [
            draft.define(
                Kind::Ref,
                Op::LoadConstant { constant: Loadable::Class(program.ref_to_class(self.host)) },
            ),
            name(lambda.interfaces[0]),
            name(lambda.name),
            descriptor(lambda.types[0]),
            reference_kind.into(),
            name(program.class_ref_name(target.class)),
            name(target.signature.name),
            descriptor(target.signature.ty),
            descriptor(lambda.instantiated),
            captured,
        ];
        let strings = |count| "Ljava/lang/String;".repeat(count);
        let constructor =
            format!("(Ljava/lang/Class;{}I{}[Ljava/lang/Object;)V", strings(3), strings(4));
        draft.construct("java/lang/invoke/SerializedLambda", &constructor, &arguments)
    }
}
