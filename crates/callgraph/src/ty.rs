//! The members of type sets: concrete classes, and the few values that models tell apart.

use quadra_ir::{MethodId, Program, Symbol, Type};

use crate::world::{World, supertype_names};

/// Stands as the supertype of the types that a cast can turn into others. No class has this name.
pub(crate) const CASTABLE: &str = ";castable";

/// Whose code something comes from. The JDK's reflection sees all of a program's classes go by, so
/// each party heeds only the constants of its own code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Party {
    Jdk,
    /// The application and its libraries.
    User,
}

/// Classes go by name, so that a type means the same before and after any edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Null,
    /// An object or array of exactly this class.
    Object(Symbol),
    /// An object of some subtype that is not on the class path.
    Unknown(Symbol),
    /// An array whose class was computed.
    AnyArray,
    /// A string that names this class.
    Name(Symbol, Party),
    /// The `Class` object of this class.
    Mirror(Symbol, Party),
    Member(Member),
    /// The base by which `Unsafe` reaches the static fields of this class.
    Statics(Symbol),
    /// A proxy for this interface, made in this method.
    Proxy(Symbol, MethodId),
    /// A result of reflection whose class the next cast will tell. It passes no declared type, so
    /// it travels only through variables and returns.
    Uncast(Uncast, Party),
}

/// A reflected member or method handle. What is not known of it is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub(crate) face: Face,
    pub(crate) class: Option<Symbol>,
    pub(crate) name: Option<Symbol>,
    pub(crate) party: Party,
}

/// The class of the object that stands for a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Face {
    Method,
    Constructor,
    Field,
    Handle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Uncast {
    /// A new object, from a constructor with or without arguments.
    New { has_arguments: bool },
    /// A new proxy, made in this method.
    Proxy(MethodId),
    /// Any object of the program.
    Existing,
}

/// What widening tells types apart by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rank {
    Null,
    Application,
    /// A name, class or member that the user's code holds as a constant.
    Reflective,
    Library,
}

/// Where a type stands in the hierarchy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Standing {
    /// Sorted by id.
    pub(crate) supertypes: Vec<Symbol>,
    /// A supertype is missing, so it may have any others.
    pub(crate) is_incomplete: bool,
    pub(crate) rank: Rank,
}

/// A test on types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Filter {
    Any,
    /// Null, and what may be an instance of this class.
    Instance(Symbol),
    /// What a handler of this class may let pass.
    Except(Symbol),
}

impl Face {
    pub(crate) fn class_name(self) -> &'static str {
        match self {
            Self::Method => "java/lang/reflect/Method",
            Self::Constructor => "java/lang/reflect/Constructor",
            Self::Field => "java/lang/reflect/Field",
            Self::Handle => "java/lang/invoke/DirectMethodHandle",
        }
    }
}

impl Ty {
    /// The class whose methods and fields an object of this type has.
    pub(crate) fn class_name(self, program: &Program) -> Option<Symbol> {
        let names = program.well_known();
        match self {
            Self::Null | Self::Uncast(..) => None,
            Self::Object(name) | Self::Unknown(name) | Self::Proxy(name, _) => Some(name),
            Self::AnyArray => Some(program.array_name(Type::Object(names.object))),
            Self::Name(..) => Some(names.string),
            Self::Mirror(..) | Self::Statics(_) => Some(names.class),
            Self::Member(member) => Some(program.symbol(member.face.class_name())),
        }
    }

    /// The type under which its fields are kept.
    pub(crate) fn heap(self, program: &Program) -> Self {
        match self {
            Self::Name(..) | Self::Mirror(..) | Self::Statics(_) | Self::Member(_) => {
                self.class_name(program).map_or(self, Self::Object)
            }
            _ => self,
        }
    }

    pub(crate) fn standing(self, world: World) -> Standing {
        let name = self.class_name(&world);
        let class = name.and_then(|it| world.lookup(it).ok());
        let mut supertypes = name.map_or_else(Vec::new, |it| supertypes_of(world, it));
        match self {
            Self::Unknown(_) | Self::Uncast(..) => supertypes.push(world.symbol(CASTABLE)),
            Self::Proxy(..) => supertypes.push(world.symbol("java/lang/reflect/Proxy")),
            _ => {}
        }
        supertypes.sort_unstable();
        supertypes.dedup();
        let rank = match self {
            Self::Null => Rank::Null,
            Self::Object(_) if class.is_some_and(|it| world.class(it).is_application) => {
                Rank::Application
            }
            Self::Name(_, Party::User)
            | Self::Mirror(_, Party::User)
            | Self::Member(Member { party: Party::User, .. }) => Rank::Reflective,
            _ => Rank::Library,
        };
        let is_incomplete =
            class.is_some_and(|it| !world.is_array(it) && world.ancestry_error(it).is_some());
        Standing { supertypes, is_incomplete, rank }
    }

    pub(crate) fn show(self, program: &Program) -> String {
        let class = |name| program.show_type(Type::Object(name));
        let mark = |party| if party == Party::Jdk { " in the JDK" } else { "" };
        match self {
            Self::Null => "null".into(),
            Self::Object(name) => class(name),
            Self::Unknown(name) => format!("? extends {}", class(name)),
            Self::AnyArray => "?[]".into(),
            Self::Name(name, party) => format!("\"{}\"{}", class(name), mark(party)),
            Self::Mirror(name, party) => format!("{}.class{}", class(name), mark(party)),
            Self::Member(Member { face, class: owner, name, party }) => {
                let [owner, name] = [owner, name].map(|it| it.map_or("?".into(), class));
                format!("{face:?} {owner}.{name}{}", mark(party))
            }
            Self::Statics(name) => format!("statics of {}", class(name)),
            Self::Proxy(name, maker) => {
                format!("proxy of {} from {}", class(name), program.show_method(maker))
            }
            Self::Uncast(Uncast::Proxy(maker), _) => {
                format!("proxy from {}", program.show_method(maker))
            }
            Self::Uncast(what, party) => format!("{what:?}{}", mark(party)),
        }
    }
}

fn supertypes_of(world: World, name: Symbol) -> Vec<Symbol> {
    let names = world.well_known();
    let Some(component) = world.component_type(name) else {
        let known = world.lookup(name).map(|class| supertype_names(&world, class));
        return known.unwrap_or_else(|_| vec![name, names.object]);
    };
    let components = component.class_name().map_or_else(Vec::new, |it| supertypes_of(world, it));
    let arrays = components.into_iter().map(|it| world.array_name(Type::Object(it)));
    arrays.chain([name, names.object, names.cloneable, names.serializable]).collect()
}

impl Filter {
    pub(crate) fn admits(self, program: &Program, ty: Ty, standing: &Standing) -> bool {
        let extends = |name| standing.supertypes.binary_search(&name).is_ok();
        let is_array = |name| program.text(name).starts_with('[');
        match self {
            Self::Any => true,
            Self::Except(name) => !extends(name),
            Self::Instance(name) => {
                ty == Ty::Null
                    || extends(name)
                    || if is_array(name) { ty == Ty::AnyArray } else { standing.is_incomplete }
            }
        }
    }
}
