//! The summary of one of the JDK's methods under CHA or RTA. They follow no values, so what its code
//! names is all that they need, and most of the JDK is never lifted.

use quadra_ir::{Mention, MethodId};

use super::{Builder, Routine, Summary};
use crate::ty::{Party, Ty};
use crate::world::World;
use crate::{SiteKind, models};

/// `None` if it takes the quads: a model looks at a call's arguments, or a link fails.
pub(super) fn summarize(world: World, method: MethodId) -> Option<Summary> {
    let user = world.method_class(method);
    if world.options().algorithm.follows_values() || world.party(user) != Party::Jdk {
        return None;
    }
    let mut out = Builder::new(world, []);
    for (origin, mention) in world.mentions(method)? {
        let mut site = SiteKind::Implicit;
        match mention {
            Mention::Call(kind, called) => {
                let (target, callee) = out.link_call(user, kind, called).ok()??;
                if models::needs_quads(world, method, target) {
                    return None;
                }
                out.call_named(callee, &[], None);
                site = SiteKind::Call(kind, called);
            }
            Mention::Static(field) => {
                out.initialize_from(
                    world.field_class(world.resolve_field(field).ok()?),
                    Some(user),
                );
            }
            Mention::New(class) => {
                let class = world.resolve_class(class).ok()?;
                out.initialize_from(class, Some(user));
                out.new_object(class);
            }
            Mention::NewArray(class) => {
                _ = out.instantiate(Ty::Object(world.class_ref_name(class)))
            }
            Mention::Class(class) => _ = out.class_literal(class, Party::Jdk),
            Mention::String(string) => _ = out.string(string, Party::Jdk),
        }
        out.end_site(origin, site);
    }
    Some(out.finish_as(Some(Routine::Method(method))))
}
