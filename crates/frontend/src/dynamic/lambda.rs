//! What a `LambdaMetafactory` site asks for.

use quadra_ir::{
    CallKind, Const, DynamicSite, Handle, Loadable, MethodRef, MethodType, Program, Symbol, Type,
};

use super::bootstrap_name;
use super::conversion::is_convertible;

pub(super) const FACTORY: &str = "java/lang/invoke/LambdaMetafactory";

// The flags of `altMetafactory`.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// A lambda or a method reference.
#[derive(Clone)]
pub(super) struct Lambda {
    /// The site's type: from the captured values to the functional interface.
    pub(super) factory: MethodType,
    /// The functional interface, and then any others.
    pub(super) interfaces: Vec<Symbol>,
    /// The name of the interface's method.
    pub(super) name: Symbol,
    /// That method's erased type, and then those of any bridges.
    pub(super) types: Vec<MethodType>,
    /// Its type with the interface's type arguments filled in, which the arguments are cast to.
    pub(super) instantiated: MethodType,
    /// How to call the code behind it: `None` for a constructor.
    pub(super) call: Option<CallKind>,
    pub(super) target: MethodRef,
    pub(super) is_serializable: bool,
}

impl Lambda {
    /// `None` for a site of another form, or one whose types do not fit together.
    pub(super) fn at(program: &Program, site: &DynamicSite) -> Option<Lambda> {
        let (FACTORY, form) = bootstrap_name(program, &site.bootstrap)? else { return None };
        let &[
            Loadable::MethodType(erased),
            Loadable::Handle(handle),
            Loadable::MethodType(instantiated),
            ref extra @ ..,
        ] = &site.bootstrap.arguments[..]
        else {
            return None;
        };
        let (call, target) = match handle {
            Handle::Method(kind, method) => (Some(kind), method),
            Handle::Constructor(method) => (None, method),
            Handle::Field(..) => return None,
        };
        let interfaces = vec![program.prototype(site.ty).result?.class_name()?];
        let mut lambda = Lambda {
            factory: site.ty,
            interfaces,
            name: site.name,
            types: vec![erased],
            instantiated,
            call,
            target,
            is_serializable: false,
        };
        match (form, extra) {
            ("metafactory", []) => {}
            ("altMetafactory", _) => lambda.read_options(program, extra)?,
            _ => return None,
        }
        let is_constructor =
            program.method_ref_name(target).signature.name == program.well_known().init;
        let is_named_well =
            is_constructor == call.is_none() && !program.text(site.name).starts_with('<');
        (is_named_well && lambda.types.iter().all(|&ty| lambda.fits(program, ty))).then_some(lambda)
    }

    /// The flags, and then a count and a list for each of the markers and the bridges that they
    /// announce. A site with hundreds is left to the class library.
    fn read_options(&mut self, program: &Program, options: &[Loadable]) -> Option<()> {
        let (&Loadable::Value(Const::Int(flags)), mut rest) = options.split_first()? else {
            return None;
        };
        for flag in [MARKERS, BRIDGES].into_iter().filter(|flag| flags & flag != 0) {
            let (&Loadable::Value(Const::Int(count)), after) = rest.split_first()? else {
                return None;
            };
            let (list, after) = after.split_at_checked(u8::try_from(count).ok()?.into())?;
            rest = after;
            for item in list {
                match (flag, item) {
                    (MARKERS, &Loadable::Class(marker)) => {
                        add_new(&mut self.interfaces, program.class_ref_name(marker))
                    }
                    (BRIDGES, &Loadable::MethodType(bridge)) => add_new(&mut self.types, bridge),
                    _ => return None,
                }
            }
        }
        self.is_serializable = flags & SERIALIZABLE != 0;
        if self.is_serializable {
            add_new(&mut self.interfaces, program.well_known().serializable);
        }
        rest.is_empty().then_some(())
    }

    /// Whether a method of type `ty` can forward to the target.
    fn fits(&self, program: &Program, ty: MethodType) -> bool {
        let (captured, own) = (&program.prototype(self.factory).params, program.prototype(ty));
        let (wanted, instantiated) =
            (self.target_parameters(program), &program.prototype(self.instantiated).params);
        let returns =
            |result| self.target_result(program).is_some_and(|given| is_convertible(given, result));
        wanted.len() == captured.len() + own.params.len()
            && instantiated.len() == own.params.len()
            && captured.iter().zip(&wanted).all(|(given, wanted)| given.kind() == wanted.kind())
            && own
                .params
                .iter()
                .zip(&wanted[captured.len()..])
                .all(|(&given, &wanted)| is_convertible(given, wanted))
            && own.result.is_none_or(returns)
    }

    /// Any receiver comes first.
    pub(super) fn target_parameters(&self, program: &Program) -> Vec<Type> {
        let receiver =
            self.call.filter(|kind| kind.has_receiver()).map(|_| self.target_class(program));
        let declared = &program.prototype(program.method_ref_name(self.target).signature.ty).params;
        receiver.into_iter().chain(declared.iter().copied()).collect()
    }

    pub(super) fn target_result(&self, program: &Program) -> Option<Type> {
        match self.call {
            Some(_) => program.prototype(program.method_ref_name(self.target).signature.ty).result,
            None => Some(self.target_class(program)),
        }
    }

    fn target_class(&self, program: &Program) -> Type {
        Type::Object(program.class_ref_name(program.method_ref_name(self.target).class))
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
