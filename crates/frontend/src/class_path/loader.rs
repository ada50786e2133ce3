//! The containers that one class loader searches.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use rustc_hash::FxHashSet;

use crate::Error;
use crate::classfile::{self, ClassFile, Header};
use crate::container::{Container, Image, Module, class_name};

/// One container on a class path.
pub(crate) struct Entry {
    pub(crate) container: Box<dyn Container>,
    /// The jar or folder, or `jrt:/MODULE`.
    pub(super) name: Arc<str>,
    pub(super) module: Option<String>,
    pub(super) is_application: bool,
}

#[derive(Default)]
pub(super) struct Loader {
    pub(super) entries: Vec<Arc<Entry>>,
    /// If there is one, the entries are its modules, sorted by name, and it knows which to ask.
    image: Option<Arc<Image>>,
    /// The services that modules provide, each with a provider.
    provided: OnceLock<Vec<(String, String)>>,
}

impl Loader {
    pub(super) fn of_entries(entries: Vec<Entry>) -> Loader {
        Loader { entries: entries.into_iter().map(Arc::new).collect(), ..Loader::default() }
    }

    pub(super) fn of_image(image: Image, is_application: impl Fn(&str) -> bool) -> Loader {
        let image = Arc::new(image);
        let entry = |name: &str| Entry {
            container: Box::new(Module { image: image.clone(), name: name.to_owned() }),
            name: format!("jrt:/{name}").into(),
            module: Some(name.to_owned()),
            is_application: is_application(name),
        };
        let entries = image.modules().into_iter().map(entry).collect();
        Loader { image: Some(image), ..Loader::of_entries(entries) }
    }

    /// The files at `path`, in class path order. Each is read only when the iterator gets to it.
    pub(super) fn files(
        &self,
        path: &str,
    ) -> impl Iterator<Item = (&Arc<Entry>, Result<Bytes, Error>)> {
        let in_image = self.image.as_ref().and_then(|image| image.read(path));
        let in_image = in_image.and_then(|(module, bytes)| Some((self.module(module)?, bytes)));
        let entries = if self.image.is_some() { &[] } else { &self.entries[..] };
        in_image.into_iter().chain(
            entries
                .iter()
                .filter_map(move |entry| Some((entry, entry.container.read(path).transpose()?))),
        )
    }

    pub(super) fn module(&self, name: &str) -> Option<&Arc<Entry>> {
        let index = self.entries.binary_search_by(|entry| entry.module.as_deref().cmp(&Some(name)));
        Some(&self.entries[index.ok()?])
    }

    /// The paths of the class files in the entries that `is_wanted` accepts. Of two with one name,
    /// the first is listed.
    pub(super) fn classes(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<(&Entry, String)> {
        let wanted = || self.entries.iter().map(|entry| &**entry).filter(|entry| is_wanted(entry));
        let mut files = match &self.image {
            Some(image) if wanted().next().is_some() => image.paths(|name| {
                self.module(name).map(|entry| &**entry).filter(|entry| is_wanted(entry))
            }),
            _ => wanted()
                .flat_map(|entry| {
                    entry
                        .container
                        .paths()
                        .unwrap_or_default()
                        .into_iter()
                        .map(move |path| (entry, path))
                })
                .collect(),
        };
        files.retain(|(_, path)| class_name(path).is_some());
        if self.image.is_none() && wanted().nth(1).is_some() {
            let mut seen = FxHashSet::default();
            files.retain(|(_, path)| seen.insert(path.clone()));
        }
        files
    }

    pub(super) fn service_providers(&self, service: &str) -> Vec<String> {
        let of_modules = self.provided.get_or_init(|| {
            self.entries.iter().filter_map(|entry| provided_by(entry)).flatten().collect()
        });
        let mut providers: Vec<String> =
            of_modules.iter().filter(|pair| pair.0 == service).map(|pair| pair.1.clone()).collect();
        for file in self
            .files(&format!("META-INF/services/{}", service.replace('/', ".")))
            .flat_map(|(_, bytes)| bytes)
        {
            let text = String::from_utf8_lossy(&file);
            let names =
                text.split(['\n', '\r']).filter_map(|line| line.split('#').next()).map(str::trim);
            providers
                .extend(names.filter(|name| !name.is_empty()).map(|name| name.replace('.', "/")));
        }
        let mut seen = FxHashSet::default();
        providers.retain(|provider| seen.insert(provider.clone()));
        providers
    }
}

fn provided_by(entry: &Entry) -> Option<Vec<(String, String)>> {
    let bytes = entry.container.read("module-info.class").ok()??;
    Header::read(bytes)
        .and_then(ClassFile::read)
        .and_then(|file| classfile::service_providers(&file))
        .ok()
}
