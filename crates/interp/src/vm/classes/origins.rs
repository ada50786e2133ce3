//! Protection domains and packages. The application's loader would make them as it defines each
//! class; since it is not run for that, they are made when code first asks, and are not counted.

use std::sync::Arc;

use quadra_ir::{ClassId, LoaderId, Provenance};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::vm::{Res, Vm};
use crate::word::{Ref, args};

#[derive(Default)]
pub(in crate::vm) struct Origins {
    domains: FxHashMap<ClassId, Ref>,
    /// The shapes before this one have had their class's package defined.
    next_shape: usize,
    packages: FxHashSet<String>,
    /// By container; null where there is none.
    manifests: FxHashMap<Arc<str>, Ref>,
}

impl Vm<'_> {
    pub(in crate::vm) fn set_protection_domain(&mut self, class: ClassId, domain: Ref) -> Res<()> {
        let mirror = self.mirror(class)?;
        self.loaders.origins.domains.insert(class, domain);
        self.pin(domain);
        self.set_if_present(mirror, "protectionDomain", domain)
    }

    /// A class of the class path gets its domain when first asked, as its loader would have made it.
    pub(crate) fn protection_domain(&mut self, mirror: Ref) -> Res<Ref> {
        let Some(class) = self.mirrored_class(mirror) else { return Ok(Ref::NULL) };
        let element = self.program.host(self.program.innermost_element(class));
        let domain = match self.loaders.origins.domains.get(&element) {
            Some(&known) => known,
            None if self.is_on_class_path(element) => {
                let domain = self.uncounted(|vm| vm.class_path_domain(element))?;
                self.set_protection_domain(element, domain)?;
                domain
            }
            None => Ref::NULL,
        };
        self.set_if_present(mirror, "protectionDomain", domain)?;
        Ok(domain)
    }

    fn class_path_domain(&mut self, class: ClassId) -> Res<Ref> {
        let url = self.container_url(class)?;
        let source = self.construct(
            "java/security/CodeSource",
            "(Ljava/net/URL;[Ljava/security/CodeSigner;)",
            args![url, Ref::NULL],
        )?;
        let (loader, _) = self.home(class)?;
        self.call_virtual(
            "java/security/SecureClassLoader",
            "getProtectionDomain",
            args![loader, source],
        )
    }

    fn container_url(&mut self, class: ClassId) -> Res<Ref> {
        let path = self.optional_string(self.program.class(class).container.as_deref())?;
        path.non_null().map_or(Ok(path), |path| {
            self.call_static("jdk/internal/loader/URLClassPath", "toFileURL", args![path])
        })
    }

    /// Defines the packages of the classes that were loaded from the class path so far.
    pub(in crate::vm) fn define_packages(&mut self) -> Res<()> {
        let program = self.program;
        let first = std::mem::replace(&mut self.loaders.origins.next_shape, self.heap.shapes.len());
        let classes: Vec<_> =
            self.heap.shapes[first..].iter().filter_map(|shape| shape.class).collect();
        for class in classes {
            let package = program.package_name(class);
            if self.is_on_class_path(class)
                && !package.is_empty()
                && self.loaders.origins.packages.insert(package.to_owned())
            {
                // A seal that a JVM would refuse the class for leaves the package plain.
                let defined = self.uncounted(|vm| vm.define_package(class));
                self.unless_thrown(defined)?;
            }
        }
        Ok(())
    }

    fn define_package(&mut self, class: ClassId) -> Res<()> {
        let name = self.interned(&self.program.package_name(class).replace('/', "."))?;
        let (manifest, (loader, _)) = (self.manifest(class)?, self.home(class)?);
        let url = manifest.non_null().map_or(Ok(Ref::NULL), |_| self.container_url(class))?;
        self.call_virtual(
            "jdk/internal/loader/BuiltinClassLoader",
            "defineOrCheckPackage",
            args![loader, name, manifest, url],
        )
    }

    fn manifest(&mut self, class: ClassId) -> Res<Ref> {
        let Some(container) = &self.program.class(class).container else { return Ok(Ref::NULL) };
        if let Some(&known) = self.loaders.origins.manifests.get(container) {
            return Ok(known);
        }
        let mut all = self
            .program
            .source()
            .into_iter()
            .flat_map(|it| it.resources(LoaderId::APP, "META-INF/MANIFEST.MF"));
        let mut manifest = Ref::NULL;
        if let Some(file) = all.find(|it| it.container == *container) {
            let bytes = self.byte_array(&file.bytes)?;
            let stream = self.construct("java/io/ByteArrayInputStream", "([B)", args![bytes])?;
            manifest =
                self.construct("java/util/jar/Manifest", "(Ljava/io/InputStream;)", args![stream])?;
        }
        self.loaders.origins.manifests.insert(container.clone(), manifest);
        Ok(self.pin(manifest))
    }

    fn is_on_class_path(&self, class: ClassId) -> bool {
        self.program.class_loader(class) == LoaderId::APP
            && self.program.provenance(class) == Provenance::ClassPath
    }
}
