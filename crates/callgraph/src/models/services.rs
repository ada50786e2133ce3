//! What a `ServiceLoader` makes.

use quadra_ir::LoaderId;

use super::Model;
use super::reflection::{instantiate, known_class};
use crate::Gap;
use crate::summary::{Builder, Global, Value};
use crate::ty::{Party, Ty};

pub(super) fn load_service(out: &mut Builder, mirror: Ty, party: Party) {
    let world = out.world;
    let (Some(service), Some(source)) = (known_class(world, mirror, party), world.source()) else {
        return out.call(Model::Gap(Gap::Reflection), &[], None);
    };
    for loader in [LoaderId::BOOT, LoaderId::APP] {
        let names = source.service_providers(loader, world.class_name(service));
        for class in names.iter().filter_map(|it| world.find_class(loader, it).ok()) {
            instantiate(out, class, None);
            for factory in world.methods_named(class, "provider") {
                if world.method(factory).flags.is_static() {
                    out.initialize(class);
                    out.invoke(factory, &[], Some(Value::RETURNED));
                }
            }
        }
    }
    out.flow_to_global(Value::RETURNED, Global::Providers);
}
