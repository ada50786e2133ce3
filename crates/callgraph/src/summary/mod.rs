//! Summaries: all that the solver knows of a method or a model.
//!
//! A summary is flows, loads, stores and calls over numbered values. It depends on the program
//! alone, never on what the solver has found, so it can be made on any thread and compared with
//! the one that an edit gives.

mod ahead;
mod body;
mod builder;
mod definitions;
mod matching;
mod mentions;
mod simplify;
mod widening;

use std::ops::Range;

use quadra_ir::{FieldId, LoadError, MethodId, MethodRef, Origin, Symbol};
use smallvec::SmallVec;

pub(crate) use self::ahead::{Supply, with_workers};
pub(crate) use self::body::Translation;
pub(crate) use self::builder::Builder;
pub(crate) use self::definitions::Definition;
pub(crate) use self::matching::Matching;
pub(crate) use self::widening::{Budget, Split};
use crate::SiteKind;
use crate::models::{self, Hook, Model};
use crate::ty::{Filter, Ty};
use crate::world::World;

/// Something that can be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Routine {
    Method(MethodId),
    Model(Model),
    /// What a hook does with an object of this type.
    Hook(Hook, Ty),
}

impl Routine {
    pub(crate) fn summarize(self, world: World) -> Summary {
        match self {
            Self::Method(method) => body::summarize(world, method),
            Self::Model(model) => models::summarize(world, model),
            Self::Hook(hook, ty) => hook.summarize(world, ty),
        }
    }

    /// Whether what it calls counts as called by its callers' sites.
    pub(crate) fn is_seen_through(self) -> bool {
        match self {
            Self::Method(_) => false,
            Self::Model(model) => !model.is_outside(),
            Self::Hook(..) => true,
        }
    }

    pub(crate) fn method(self) -> Option<MethodId> {
        if let Self::Method(method) = self { Some(method) } else { None }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) shape: Shape,
    /// Indexed by [`Value`]: the result, the exceptions, the parameters, then the rest.
    pub(crate) values: Vec<Source>,
    pub(crate) steps: Vec<Step>,
    pub(crate) sites: Vec<Site>,
    /// The indices of each site's steps. Sites that make the same call share its step.
    site_calls: Vec<u32>,
    /// Why the body could not be lifted.
    pub(crate) error: Option<Box<LoadError>>,
}

/// All that a caller needs to know.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    /// The reference parameters, any receiver first.
    pub(crate) params: SmallVec<Param, 3>,
    pub(crate) returns: bool,
    /// Its templates have exceptions of their own, as only an application's that is not large do.
    pub(crate) is_precise: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Param {
    pub(crate) declared: Symbol,
    pub(crate) split: Split,
    pub(crate) is_used: bool,
    /// Its arguments go to the pool, and the routine takes it to be any of that.
    pub(crate) is_pooled: bool,
    /// It is returned as it is. Each caller gets back its own argument, however wide the template.
    pub(crate) is_returned: bool,
}

/// A set of types in each template of a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value(u32);

impl Value {
    pub(crate) const RETURNED: Self = Self(0);
    pub(crate) const THROWN: Self = Self(1);
    const FIRST_PARAM: usize = 2;

    pub(crate) fn param(position: usize) -> Self {
        Self((Self::FIRST_PARAM + position) as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The template's result, exceptions or parameter.
    Boundary(Value),
    /// The template's own. `tag` and `offset` serve only to find it again in an edited body.
    Local {
        tag: u32,
        offset: u32,
    },
    Constant(Ty),
    Global(Global),
}

/// A set of types that the whole program shares. Each holds null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Global {
    /// A static field, or an instance field of a final class.
    Field(FieldId),
    /// Every type that reachable code makes.
    Instantiated,
    /// What the JVM and library code throw. Every handler sees these, so no call passes them on.
    LibraryExceptions,
    /// What the roots throw.
    Uncaught,
    /// What collections hold: the elements of `Object[]`, and the places that [`widening`] picks.
    Pool,
    /// The pool's [instances](Filter::of_pool_part) of this class.
    PoolPart(Symbol),
    /// What missing code has been given.
    Escaped,
    /// What it gets at second hand: from arrays, its callbacks, and calls on the objects that it made.
    Relayed,
    /// The arguments of constructors whose class only a cast tells, and those bound to handles.
    ReflectiveArguments,
    /// The invocation handlers of the proxies made in this method.
    Handlers(MethodId),
    /// The names of classes among the constants of the JDK's reachable code.
    JdkNames,
    /// The classes of whose static fields the user's code has handles.
    Statics,
    Providers,
    Serialized,
    Deserialized,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Flow { from: Value, to: Value, filter: Filter },
    Load { base: Value, part: Part, to: Value },
    Store { base: Value, part: Part, from: Value },
    Call(Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Field(FieldId),
    Element,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub(crate) callee: Callee,
    /// The reference arguments, any receiver first.
    pub(crate) args: SmallVec<Value, 4>,
    pub(crate) result: Option<Value>,
    pub(crate) thrown: Value,
    /// Whether this is the call that the site's instruction names, not one that it brings about.
    pub(crate) is_named: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Method(MethodId),
    Model(Model),
    /// Each type of the first argument, null aside, selects its own.
    Selected(Selector),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Selector {
    Virtual(MethodRef),
    /// This instance method, whatever the receiver's class.
    Special(MethodId),
    Hook(Hook),
}

/// A quad that may run other code.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub(crate) origin: Origin,
    pub(crate) kind: SiteKind,
    calls: Range<u32>,
}

impl Summary {
    /// The indices of the steps that are a site's calls.
    pub(crate) fn calls_at(&self, site: &Site) -> impl Iterator<Item = usize> {
        let calls = &self.site_calls[site.calls.start as usize..site.calls.end as usize];
        calls.iter().map(|&it| it as usize)
    }
}

impl Step {
    fn for_each_value(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Self::Flow { from: a, to: b, .. }
            | Self::Load { base: a, to: b, .. }
            | Self::Store { base: a, from: b, .. } => [a, b].into_iter().for_each(visit),
            Self::Call(call) => {
                visit(&mut call.thrown);
                call.args.iter_mut().chain(&mut call.result).for_each(visit);
            }
        }
    }
}

impl Callee {
    /// The routine, if no receiver is needed to tell.
    pub(crate) fn fixed(self) -> Option<Routine> {
        match self {
            Self::Method(method) => Some(Routine::Method(method)),
            Self::Model(model) => Some(Routine::Model(model)),
            Self::Selected(_) => None,
        }
    }
}

impl From<Model> for Callee {
    fn from(model: Model) -> Self {
        Self::Model(model)
    }
}

impl From<Hook> for Callee {
    fn from(hook: Hook) -> Self {
        Self::Selected(Selector::Hook(hook))
    }
}

impl From<Selector> for Callee {
    fn from(selector: Selector) -> Self {
        Self::Selected(selector)
    }
}

impl Part {
    /// The types that have this part.
    pub(crate) fn bases(self, world: World) -> Filter {
        Filter::Members(match self {
            Self::Field(field) => world.class_symbol(world.field_class(field)),
            Self::Element => world.setting.table.object_array,
        })
    }

    /// Whether this part of a `base` is the pool.
    pub(crate) fn is_pooled(self, world: World, base: Ty) -> bool {
        self == Self::Element
            && (base == Ty::AnyArray || base == Ty::Object(world.setting.table.object_array))
    }

    /// The types that this part of a `base` can hold.
    pub(crate) fn contents(self, world: World, base: Ty) -> Filter {
        let declared = match self {
            Self::Field(field) => world.field_name_and_type(field).1.class_name(),
            Self::Element => base.class_name(&world).and_then(|it| world.element_name(it)),
        };
        Filter::Instance(declared.unwrap_or(world.well_known().object))
    }
}
