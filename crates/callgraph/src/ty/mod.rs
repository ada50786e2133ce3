//! The members of type sets: concrete classes, and the few values that models tell apart.

mod filter;

use quadra_ir::{ClassId, MethodId, Program, Symbol, Type};

pub(crate) use self::filter::Filter;
use crate::world::{World, supertype_names};

/// Stands as the supertype of the types that a cast can turn into others. No class has this name.
pub(crate) const CASTABLE: &str = ";castable";

/// Fewer classes than this would leave most of a word empty.
const MIN_FAMILY: usize = 16;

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
    /// Stands for all that is in the [pool](crate::summary::Global::Pool), so that the largest set
    /// of a program is not copied wherever an `Object` goes. A filter that stops it takes it apart.
    Pooled,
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

/// Types that tend to be in the same sets. Each family's are numbered together, so a set has few words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// Null, the pool, and the few others that models make.
    Rest,
    /// Names, classes and members.
    Reflective,
    Exception,
    Enum,
    Array,
    Lambda,
    /// The application's classes under one topmost superclass, or under none.
    Application(Option<ClassId>),
    Library,
}

/// Where a type stands in the hierarchy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Standing {
    /// The class whose methods it has, unless that is missing.
    pub(crate) class: Option<ClassId>,
    /// Sorted by id.
    pub(crate) supertypes: Vec<Symbol>,
    pub(crate) doubt: Doubt,
    pub(crate) rank: Rank,
}

/// Which other supertypes a class may have, because some of its own are missing. Each level
/// includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    #[default]
    None,
    /// Missing classes, and the libraries' interfaces.
    Interfaces,
    /// The libraries' classes, since a superclass is missing.
    Classes,
    /// The application's types, since what is missing is from one of its own packages.
    Application,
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
            Self::Pooled => Some(names.object),
            Self::Object(name) | Self::Unknown(name) | Self::Proxy(name, _) => Some(name),
            Self::AnyArray => Some(program.array_name(Type::Object(names.object))),
            Self::Name(..) => Some(names.string),
            Self::Mirror(..) | Self::Statics(_) => Some(names.class),
            Self::Member(member) => Some(program.symbol(member.face.class_name())),
        }
    }

    /// That class, unless it is missing.
    pub(crate) fn class(self, world: World) -> Option<ClassId> {
        world.lookup(self.class_name(&world)?).ok()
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
        let (name, class) = (self.class_name(&world), self.class(world));
        let mut supertypes = name.map_or_else(Vec::new, |it| supertypes_of(world, it));
        match self {
            Self::Unknown(_) | Self::Uncast(..) => supertypes.push(world.symbol(CASTABLE)),
            Self::Proxy(..) => supertypes.push(world.symbol("java/lang/reflect/Proxy")),
            _ => {}
        }
        supertypes.sort_unstable();
        supertypes.dedup();
        let incomplete =
            class.filter(|&it| !world.is_array(it) && world.ancestry_error(it).is_some());
        let doubt = incomplete.map_or(Doubt::None, |it| doubt_of(world, it));
        let rank = match self {
            Self::Null => Rank::Null,
            // No budget counts it among the classes that it may turn out to extend.
            _ if doubt != Doubt::None => Rank::Library,
            Self::Object(_) if class.is_some_and(|it| world.class(it).is_application) => {
                Rank::Application
            }
            Self::Name(_, Party::User)
            | Self::Mirror(_, Party::User)
            | Self::Member(Member { party: Party::User, .. }) => Rank::Reflective,
            _ => Rank::Library,
        };
        Standing { class, supertypes, doubt, rank }
    }

    pub(crate) fn family(self, world: World, standing: &Standing) -> Family {
        let class = match (self, standing.class) {
            (Self::Object(_), Some(class)) => class,
            (Self::Name(..) | Self::Mirror(..) | Self::Member(_), _) => return Family::Reflective,
            _ => return Family::Rest,
        };
        let top = world.ancestry(class).chain[1..].iter().rev().nth(1).copied();
        match top.map(|it| world.class_name(it)) {
            Some("java/lang/Throwable") => Family::Exception,
            Some("java/lang/Enum") => Family::Enum,
            _ if world.is_array(class) => Family::Array,
            _ if world.host(class) != class => Family::Lambda,
            _ if standing.rank == Rank::Application => {
                let size = |it| world.application_subtypes(world.class_symbol(it)).len();
                Family::Application(top.filter(|&it| size(it) >= MIN_FAMILY))
            }
            _ => Family::Library,
        }
    }

    pub(crate) fn show(self, program: &Program) -> String {
        let class = |name| program.show_type(Type::Object(name));
        let mark = |party| if party == Party::Jdk { " in the JDK" } else { "" };
        match self {
            Self::Null => "null".into(),
            Self::Pooled => "the pool".into(),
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

fn doubt_of(world: World, class: ClassId) -> Doubt {
    let of_missing = |name: Symbol, doubt| match world.lookup(name) {
        Ok(_) => Doubt::None,
        Err(_) if name == world.well_known().object => Doubt::None,
        Err(_) if world.is_in_application_package(name) => Doubt::Application,
        Err(_) => doubt,
    };
    let doubts = world.ancestry(class).iter().map(|it| world.class(it)).flat_map(|it| {
        let interfaces = it.interfaces.iter().map(|&it| of_missing(it, Doubt::Interfaces));
        interfaces.chain(it.superclass.map(|it| of_missing(it, Doubt::Classes)))
    });
    doubts.max().unwrap_or_default()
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
