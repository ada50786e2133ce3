//! The system properties that the library starts with.

use std::env;

use quadra_ir::Const;

use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

pub(super) const RAW: Methods = &[
    native!("vmProperties", |vm| {
        let (options, release) = (&vm.options, vm.boot.release.to_string());
        let home = options.java_home.as_deref().unwrap_or("".as_ref());
        let (library, home) = (home.join("lib").display().to_string(), home.display().to_string());
        let own = [
            ("java.home", &*home),
            ("java.class.path", &options.class_path),
            ("java.library.path", "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"),
            ("sun.boot.library.path", &library),
            ("java.vm.name", "Quadra"),
            ("java.vm.vendor", "Quadra"),
            ("java.vm.info", "interpreted mode"),
            ("java.vm.version", &format!("{release}+quadra-{}", env!("CARGO_PKG_VERSION"))),
            ("java.vm.specification.name", "Java Virtual Machine Specification"),
            ("java.vm.specification.vendor", "Oracle Corporation"),
            ("java.vm.specification.version", &release),
            ("jdk.debug", "release"),
            ("sun.java.command", &vm.boot.command),
        ];
        let given = options.properties.iter().map(|(name, value)| (&**name, &**value));
        let texts: Vec<_> =
            own.into_iter().chain(given).flat_map(<[_; 2]>::from).map(String::from).collect();
        vm.string_array(texts)?
    }),
    native!("platformProperties", |vm| platform_properties(vm)?),
];

/// The library has a constant for the index of each, named as in `_user_dir_NDX`.
fn platform_properties(vm: &mut Vm) -> Res<Ref> {
    let (program, class) = (vm.program, vm.library_class("jdk/internal/util/SystemProps$Raw")?);
    let mut values = Vec::new();
    for field in program.fields(class).iter().map(|&it| program.field(it)) {
        let name =
            program.text(field.name).strip_prefix('_').and_then(|it| it.strip_suffix("_NDX"));
        if let (Some(name), Some(Const::Int(index))) = (name, field.constant) {
            values.resize(values.len().max(index as usize + 1), None);
            values[index as usize] = platform_property(name);
        }
    }
    vm.object_array("java/lang/String", values, |vm, value| vm.optional_string(value.as_deref()))
}

fn platform_property(name: &str) -> Option<String> {
    let user = || uzers::get_user_by_uid(uzers::get_current_uid());
    let text = |text: &std::ffi::OsStr| text.to_string_lossy().into_owned();
    let fixed = match name {
        "user_dir" => return env::current_dir().ok().map(|it| text(it.as_os_str())),
        "user_name" => return Some(user().map_or("?".to_owned(), |it| text(it.name()))),
        "user_home" => {
            return Some(env::home_dir().map_or("?".to_owned(), |it| text(it.as_os_str())));
        }
        "os_version" => {
            return Some(rustix::system::uname().release().to_string_lossy().into_owned());
        }
        "display_language" => return Some(Locale::of("LC_MESSAGES").language),
        "display_country" => return Locale::of("LC_MESSAGES").country,
        "format_language" => return Some(Locale::of("LC_CTYPE").language),
        "format_country" => return Locale::of("LC_CTYPE").country,
        "file_encoding" | "native_encoding" | "sun_jnu_encoding" => Locale::of("LC_CTYPE").encoding,
        "os_name" if cfg!(target_os = "macos") => "Mac OS X",
        "os_name" => return Some(rustix::system::uname().sysname().to_string_lossy().into_owned()),
        "os_arch" => {
            if env::consts::ARCH == "x86_64" {
                "amd64"
            } else {
                env::consts::ARCH
            }
        }
        "file_separator" => "/",
        "path_separator" => ":",
        "line_separator" => "\n",
        "java_io_tmpdir" => "/tmp",
        "sun_arch_data_model" => "64",
        "sun_cpu_endian" => "little",
        "sun_io_unicode_encoding" => "UnicodeLittle",
        _ => return None,
    };
    Some(fixed.to_owned())
}

/// What a JVM makes of a POSIX locale such as `de_DE.UTF-8`.
struct Locale {
    language: String,
    country: Option<String>,
    encoding: &'static str,
}

impl Locale {
    fn of(category: &str) -> Self {
        let setting = ["LC_ALL", category, "LANG"]
            .into_iter()
            .find_map(|it| env::var(it).ok().filter(|it| !it.is_empty()));
        let setting =
            setting.filter(|it| it != "C" && it != "POSIX").unwrap_or("en_US.ASCII".to_owned());
        let setting = setting.split('@').next().unwrap_or_default();
        let (name, encoding) = setting.split_once('.').unwrap_or((setting, "ISO88591"));
        let (language, country) = name
            .split_once('_')
            .map_or((name, None), |(language, country)| (language, Some(country)));
        Self {
            language: if language == "C" { "en" } else { language }.to_owned(),
            country: country.map(String::from),
            encoding: match &*encoding.replace('-', "").to_ascii_uppercase() {
                "UTF8" => "UTF-8",
                "ISO88591" => "ISO-8859-1",
                _ => "ANSI_X3.4-1968",
            },
        }
    }
}
