//! The part of `java.net` that needs no network: addresses as values, and the names of this host,
//! which logging libraries ask for.

use std::net::{IpAddr, ToSocketAddrs};

use quadra_ir::text::printable;

use super::io::reason;
use super::{Classes, Methods};
use crate::error::Cause;
use crate::vm::{Res, Vm};
use crate::word::{Ref, args};

pub(super) const CLASSES: Classes = &[
    ("java/net/InetAddress|java/net/InetAddressImplFactory", ADDRESS),
    ("java/net/Inet4Address|java/net/Inet6Address", ADDRESS),
    ("java/net/Inet4AddressImpl", NAMES),
    ("java/net/NetworkInterface", INTERFACE),
];

/// As with `-Djava.net.preferIPv4Stack`.
const ADDRESS: Methods = &[
    native!("init", |_| ()),
    native!("isIPv4Available", |_| true),
    native!("isIPv6Supported", |_| false),
];

const NAMES: Methods = &[
    native!("getLocalHostName", |vm| vm.new_string(&host_name())?),
    native!("lookupAllHostAddr", |vm, _: Ref, name: Ref| look_up(vm, name)?),
];

const INTERFACE: Methods = &[
    native!("init", |_| ()),
    // A seed for `SecureRandom` stirs them in, and does as well without.
    native!("getAll", |vm| {
        let is_seeding = vm
            .callers(0)
            .any(|class| vm.program.class_name(class) == "sun/security/provider/SeedGenerator");
        if !is_seeding {
            return Err(vm.missing_native());
        }
        Ref::NULL
    }),
];

fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

fn look_up(vm: &mut Vm, name: Ref) -> Res<Ref> {
    let text = vm.text(name)?;
    if text != "localhost" && text != host_name() {
        return Err(
            vm.stop(Cause::Unsupported(format!("looking up the host {}", printable(&text))))
        );
    }
    let mut unknown =
        |why: &str| vm.throw("java/net/UnknownHostException", &format!("{text}: {why}"));
    let found = (&*text, 0).to_socket_addrs().map_err(|error| unknown(&reason(&error)))?;
    let mut addresses = Vec::new();
    for address in found {
        if let IpAddr::V4(address) = address.ip() {
            addresses.push(address.to_bits());
        }
    }
    if addresses.is_empty() {
        return Err(unknown("No address associated with hostname"));
    }
    vm.object_array("java/net/InetAddress", addresses, |vm, address| {
        vm.construct("java/net/Inet4Address", "(Ljava/lang/String;I)", args![name, address])
    })
}
