//! Operations together with the checks that guard them, for lifted and generated code alike.

use quadra_ir::{
    BinaryOp, CallKind, ClassRef, Const, Element, FieldRef, Kind, LoaderId, MethodName, MethodRef,
    Op, Operand, Type,
};

use super::Draft;

pub(crate) const OBJECT: &str = "java/lang/Object";
pub(crate) const STRING: &str = "java/lang/String";

/// A primitive type and the class that boxes it.
#[derive(Clone, Copy)]
pub(crate) struct Wrapper {
    pub(crate) primitive: Type,
    pub(crate) class: &'static str,
}

impl Wrapper {
    const ALL: [Wrapper; 8] = [
        Wrapper { primitive: Type::Boolean, class: "java/lang/Boolean" },
        Wrapper { primitive: Type::Byte, class: "java/lang/Byte" },
        Wrapper { primitive: Type::Char, class: "java/lang/Character" },
        Wrapper { primitive: Type::Short, class: "java/lang/Short" },
        Wrapper { primitive: Type::Int, class: "java/lang/Integer" },
        Wrapper { primitive: Type::Long, class: "java/lang/Long" },
        Wrapper { primitive: Type::Float, class: "java/lang/Float" },
        Wrapper { primitive: Type::Double, class: "java/lang/Double" },
    ];

    pub(crate) fn of(primitive: Type) -> Option<Wrapper> {
        Self::ALL.into_iter().find(|wrapper| wrapper.primitive == primitive)
    }

    pub(crate) fn named(class: &str) -> Option<Wrapper> {
        Self::ALL.into_iter().find(|wrapper| wrapper.class == class)
    }

    pub(crate) fn letter(self) -> char {
        self.primitive.letter().expect("a wrapper is of a primitive type")
    }
}

impl Draft<'_> {
    #[inline]
    pub(crate) fn null_check(&mut self, value: Operand) {
        self.emit(Op::NullCheck { value });
    }

    #[inline]
    pub(crate) fn binary(&mut self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Operand {
        let kind = self.kind(lhs);
        let may_be_zero = rhs.constant().is_none_or(|divisor| divisor == Const::zero(kind));
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) && kind.is_integral() && may_be_zero {
            self.emit(Op::ZeroCheck { value: rhs });
        }
        self.define(if op.is_comparison() { Kind::Int } else { kind }, Op::Binary { op, lhs, rhs })
    }

    #[inline]
    pub(crate) fn get_field(&mut self, field: FieldRef, object: Operand) -> Operand {
        self.null_check(object);
        self.define(self.program.field_ref_name(field).ty.kind(), Op::GetField { field, object })
    }

    #[inline]
    pub(crate) fn put_field(&mut self, field: FieldRef, object: Operand, value: Operand) {
        self.null_check(object);
        self.emit(Op::PutField { field, object, value });
    }

    pub(crate) fn size_check(&mut self, length: Operand) {
        if !matches!(length, Operand::Const(Const::Int(0..))) {
            self.emit(Op::SizeCheck { value: length });
        }
    }

    pub(crate) fn new_array(&mut self, class: ClassRef, length: Operand) -> Operand {
        self.size_check(length);
        self.define(Kind::Ref, Op::NewArray { class, length })
    }

    #[inline]
    pub(crate) fn array_load(
        &mut self,
        element: Element,
        array: Operand,
        index: Operand,
    ) -> Operand {
        self.null_check(array);
        self.emit(Op::BoundsCheck { array, index });
        self.define(element.kind(), Op::ArrayLoad { element, array, index })
    }

    #[inline]
    pub(crate) fn array_store(
        &mut self,
        element: Element,
        array: Operand,
        index: Operand,
        value: Operand,
    ) {
        self.null_check(array);
        self.emit(Op::BoundsCheck { array, index });
        if element == Element::Ref {
            self.emit(Op::StoreCheck { array, value });
        }
        self.emit(Op::ArrayStore { element, array, index, value });
    }

    /// Any receiver is first in `args`. Gives the result, unless the method is `void`.
    #[inline]
    pub(crate) fn call(
        &mut self,
        kind: CallKind,
        method: MethodRef,
        args: Vec<Operand>,
    ) -> Option<Operand> {
        if kind.has_receiver() {
            self.null_check(args[0]);
        }
        let result =
            self.program.prototype(self.program.method_ref_name(method).signature.ty).result;
        self.emit_with_result(result, Op::Call { kind, method, args })
    }

    #[inline]
    pub(crate) fn emit_with_result(&mut self, result: Option<Type>, op: Op) -> Option<Operand> {
        match result {
            Some(ty) => return Some(self.define(ty.kind(), op)),
            None => self.emit(op),
        }
        None
    }

    pub(crate) fn cast(&mut self, class: ClassRef, value: Operand) -> Operand {
        self.define(Kind::Ref, Op::Cast { class, value })
    }

    pub(crate) fn instance_of(&mut self, class: ClassRef, value: Operand) -> Operand {
        self.define(Kind::Int, Op::InstanceOf { class, value })
    }

    /// A class of the JDK. A user's class loader is not asked for it, since the bytecode never
    /// named it.
    pub(crate) fn library_class(&self, name: &str) -> ClassRef {
        self.program.class_ref(LoaderId::BOOT, self.program.symbol(name))
    }

    /// Calls a method of a JDK class that gives a result.
    pub(crate) fn call_library(
        &mut self,
        kind: CallKind,
        class: &str,
        name: &str,
        descriptor: &str,
        args: &[Operand],
    ) -> Operand {
        let method = self.library_method(class, name, descriptor);
        self.call(kind, method, args.to_vec()).expect("the descriptor has a result")
    }

    /// Makes an object of a JDK class.
    pub(crate) fn construct(&mut self, class: &str, descriptor: &str, args: &[Operand]) -> Operand {
        let object = self.define(Kind::Ref, Op::New { class: self.library_class(class) });
        self.call(
            CallKind::Special,
            self.library_method(class, "<init>", descriptor),
            [&[object], args].concat(),
        );
        object
    }

    /// A reference stays as it is.
    pub(crate) fn boxed(&mut self, value: Operand, ty: Type) -> Operand {
        let Some(wrapper) = Wrapper::of(ty) else { return value };
        self.call_library(
            CallKind::Static,
            wrapper.class,
            "valueOf",
            &format!("({})L{};", wrapper.letter(), wrapper.class),
            &[value],
        )
    }

    /// Calls `intValue` or its like for `primitive`, on a `value` that is a `class`.
    pub(crate) fn unboxed(&mut self, value: Operand, class: &str, primitive: Wrapper) -> Operand {
        let name = format!("{}Value", primitive.primitive.keyword().unwrap_or_default());
        self.call_library(
            CallKind::Virtual,
            class,
            &name,
            &format!("(){}", primitive.letter()),
            &[value],
        )
    }

    fn library_method(&self, class: &str, name: &str, descriptor: &str) -> MethodRef {
        let signature = self
            .program
            .parse_signature(name, descriptor)
            .expect("our own descriptors are well formed");
        self.program.method_ref(MethodName {
            class: self.library_class(class),
            signature,
            is_interface: false,
        })
    }
}
