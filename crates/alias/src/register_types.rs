//! The declared types of reference registers.

use quadra_ir::{
    Body, ClassId, ClassRef, Const, Element, EntityRef, Kind, Loadable, LoaderId, MethodId, Op,
    Operand, Program, QuadId, Reg, Symbol, Type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The type that a reference has where it enters a body.
///
/// A class is a guarantee. An interface is not: the JVM's verifier lets any object pass for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RefType {
    /// The type of a parameter, field, element, result, cast, allocation or constant.
    Declared(ClassRef),
    /// The receiver of this method.
    This(MethodId),
    /// Any object.
    Unknown,
}

pub(crate) type RefTypes = SmallVec<RefType, 2>;

impl RefType {
    /// What `ty` means in the declarations of `context`, unless it is primitive.
    pub fn declared_in(program: &Program, context: ClassId, ty: Type) -> Option<Self> {
        Some(Self::named(program, program.class_loader(context), ty.class_name()?))
    }

    /// The class that bounds this type, if the class path has it.
    pub fn class(self, program: &Program) -> Option<ClassId> {
        let class = match self {
            Self::Declared(class) => program.resolve_class(class).ok()?,
            Self::This(method) => {
                program.try_method(method).map(|_| program.method_class(method))?
            }
            Self::Unknown => return None,
        };
        program.is_static_class(class).then_some(class)
    }

    /// The type of the references in an array of this type; `None` if it cannot hold any.
    pub fn component(self, program: &Program) -> Option<Self> {
        let Self::Declared(class) = self else { return (self == Self::Unknown).then_some(self) };
        match program.component_type(program.class_ref_name(class)) {
            Some(ty) => {
                Some(Self::named(program, program.class_ref_loader(class), ty.class_name()?))
            }
            // A pass has removed the cast to an array type.
            None => Some(Self::Unknown),
        }
    }

    pub(crate) fn named(program: &Program, loader: LoaderId, name: Symbol) -> Self {
        Self::Declared(program.class_ref(loader, name))
    }
}

/// For each reference register of a body, the types of all that is assigned to it.
///
/// Where values meet, the types are listed and not widened to a common supertype, so no class is
/// loaded, and no type appears that the program did not assign to. The body may be in either form.
#[derive(Clone, Debug)]
pub struct RegisterTypes {
    types: Vec<RefTypes>,
    string: RefType,
}

impl RegisterTypes {
    /// Infers the types.
    pub fn new(program: &Program, body: &Body) -> Self {
        let types = vec![RefTypes::new(); body.reg_bound()];
        let mut this = Self {
            types,
            string: RefType::named(program, LoaderId::BOOT, program.well_known().string),
        };
        let mut news = parameter_types(program, body);
        // From a register to those that get its value, or (`true`) one of its elements.
        let mut flows = FxHashMap::<Reg, SmallVec<(Reg, bool), 2>>::default();
        for quad in body.quads() {
            let Some(result) = body[quad].result.filter(|&it| body.kind(it) == Kind::Ref) else {
                continue;
            };
            match &body[quad].op {
                op @ (Op::Move { .. } | Op::Phi { .. }) => op.for_each_operand(|from| match from {
                    Operand::Reg(from) => flows.entry(from).or_default().push((result, false)),
                    constant => news.extend(this.of(constant).iter().map(|&ty| (result, ty))),
                }),
                &Op::ArrayLoad { element: Element::Ref, array, .. } => {
                    array.reg().inspect(|&it| flows.entry(it).or_default().push((result, true)));
                }
                _ => news.push((result, result_type(program, body, quad))),
            }
        }
        while let Some((reg, ty)) = news.pop() {
            if this.types[reg.index()].contains(&ty) {
                continue;
            }
            this.types[reg.index()].push(ty);
            for &(to, is_element) in flows.get(&reg).into_iter().flatten() {
                let flowing = if is_element { ty.component(program) } else { Some(ty) };
                news.extend(flowing.map(|ty| (to, ty)));
            }
        }
        this
    }

    /// The types that an operand may have. There are none for null and for numbers.
    pub fn of(&self, operand: impl Into<Operand>) -> &[RefType] {
        match operand.into() {
            Operand::Reg(reg) => self.types.get(reg.index()).map_or(&[RefType::Unknown], |it| it),
            Operand::Const(Const::String(_)) => std::slice::from_ref(&self.string),
            Operand::Const(_) => &[],
        }
    }

    /// Whether the operand is sure to be null or an instance of `class`, which is no interface.
    pub fn is_instance(&self, program: &Program, operand: Operand, class: ClassId) -> bool {
        let is_below =
            |ty: &RefType| ty.class(program).is_some_and(|it| program.is_subtype(it, class));
        self.of(operand).iter().all(is_below)
    }
}

/// The declared type of each reference parameter, the receiver included.
pub fn parameter_types(program: &Program, body: &Body) -> Vec<(Reg, RefType)> {
    let method = body.method();
    let declared = &program.prototype(program.signature(method).ty).params;
    let class = program.method_class(method);
    let receiver = (body.params().len() > declared.len()).then_some(Some(RefType::This(method)));
    let others = declared.iter().map(|&ty| RefType::declared_in(program, class, ty));
    let typed = body.params().iter().zip(receiver.into_iter().chain(others));
    typed.filter_map(|(&reg, ty)| Some((reg, ty?))).collect()
}

/// The declared type of a quad's result, which is a reference that does not come from a register or
/// an array.
pub fn result_type(program: &Program, body: &Body, quad: QuadId) -> RefType {
    let declared = match body[quad].op {
        Op::New { class }
        | Op::NewArray { class, .. }
        | Op::NewMultiArray { class, .. }
        | Op::Cast { class, .. } => return RefType::Declared(class),
        Op::Catch => {
            return RefType::named(program, LoaderId::BOOT, program.well_known().throwable);
        }
        Op::LoadConstant { constant: Loadable::Class(_) } => {
            return RefType::named(program, LoaderId::BOOT, program.well_known().class);
        }
        Op::GetField { field, .. } | Op::GetStatic { field } => {
            Some(program.field_ref_name(field).ty)
        }
        Op::Call { method, .. } => {
            program.prototype(program.method_ref_name(method).signature.ty).result
        }
        _ => None,
    };
    let context = program.method_class(body.origin_method(quad));
    declared.and_then(|ty| RefType::declared_in(program, context, ty)).unwrap_or(RefType::Unknown)
}
