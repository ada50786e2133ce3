//! Real applications from Maven Central, each with work to do from `testdata/applications`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;
use quadra_pipeline::{GraphRequest, Project, Roots, Sources};
use quadra_testkit::{Jdk, Outcome, cached, maven, workspace};

use crate::job::Job;

/// A main class in a jar, or in a source file of another JVM language.
pub(crate) struct Application {
    pub(crate) name: &'static str,
    /// The application's jar, or its language's library. Its dependencies follow.
    artifacts: &'static [&'static str],
    pub(crate) main: &'static str,
    /// One that starts with `@` is a path in `testdata/applications`.
    args: &'static [&'static str],
    compiler: Option<Compiler>,
}

/// A compiler that takes `-cp`, `-d` and a source file.
struct Compiler {
    artifact: &'static str,
    main: &'static str,
    options: &'static [&'static str],
    source: &'static str,
}

/// The applications on which call graphs and the optimizer are measured.
pub(crate) const MEASURED: [Application; 3] = [
    Application::jar("antlr", &["antlr:antlr:2.7.7"], "antlr.Tool", &["@antlr/calculator.g"]),
    Application::jar(
        "rhino",
        &["org.mozilla:rhino:1.7.15"],
        "org.mozilla.javascript.tools.shell.Main",
        &["-opt", "-1", "-version", "200", "@rhino/script.js"],
    ),
    Application::jar(
        "h2",
        &["com.h2database:h2:2.2.224"],
        "org.h2.tools.RunScript",
        &["-url", "jdbc:h2:mem:test", "-script", "@h2/script.sql", "-showResults"],
    ),
];

/// More runs of some of those, which count only for the methods that they execute.
const FURTHER_RUNS: [(&str, &[&str]); 1] =
    [("h2", &["-url", "jdbc:h2:mem:test;MODE=PostgreSQL", "-script", "@h2/catalogue.sql"])];

/// Programs in other languages.
pub(crate) const LANGUAGES: [Application; 2] = [
    Application {
        name: "kotlin",
        artifacts: &["org.jetbrains.kotlin:kotlin-stdlib:2.2.0"],
        main: "InventoryKt",
        args: &[],
        compiler: Some(Compiler {
            artifact: "org.jetbrains.kotlin:kotlin-compiler:2.2.0",
            main: "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
            options: &["-no-stdlib", "-no-reflect"],
            source: "kotlin/Inventory.kt",
        }),
    },
    Application {
        name: "scala",
        artifacts: &["org.scala-lang:scala-library:2.13.16"],
        main: "Ledger",
        args: &[],
        compiler: Some(Compiler {
            artifact: "org.scala-lang:scala-compiler:2.13.16",
            main: "scala.tools.nsc.Main",
            options: &[],
            source: "scala/Ledger.scala",
        }),
    },
];

/// Applications that the interpreter was not built for.
pub(crate) const FURTHER: [Application; 8] = [
    Application::jar(
        "beanshell",
        &["org.apache-extras.beanshell:bsh:2.0b6"],
        "bsh.Interpreter",
        &["@beanshell/script.bsh"],
    ),
    Application::jar(
        "javacc",
        &["net.java.dev.javacc:javacc:7.0.13"],
        "javacc",
        &["@javacc/Lists.jj"],
    ),
    Application::jar(
        "cfr",
        &["org.benf:cfr:0.152"],
        "org.benf.cfr.reader.Main",
        &["org.benf.cfr.reader.util.collections.MapFactory"],
    ),
    Application::jar(
        "ecj",
        &["org.eclipse.jdt:ecj:3.36.0"],
        "org.eclipse.jdt.internal.compiler.batch.Main",
        &["-17", "-proc:none", "-d", ".", "@ecj/Sample.java"],
    ),
    Application::jar(
        "clojure",
        &[
            "org.clojure:clojure:1.11.4",
            "org.clojure:spec.alpha:0.3.218",
            "org.clojure:core.specs.alpha:0.2.62",
        ],
        "clojure.main",
        &["@clojure/script.clj"],
    ),
    Application::jar(
        "groovy",
        &["org.apache.groovy:groovy:4.0.27"],
        "groovy.ui.GroovyMain",
        &["@groovy/script.groovy"],
    ),
    Application::jar("lua", &["org.luaj:luaj-jse:3.0.1"], "lua", &["@lua/script.lua"]),
    Application {
        name: "libraries",
        artifacts: &[
            "com.fasterxml.jackson.core:jackson-databind:2.17.2",
            "com.fasterxml.jackson.core:jackson-core:2.17.2",
            "com.fasterxml.jackson.core:jackson-annotations:2.17.2",
            "org.apache.derby:derby:10.14.2.0",
            "org.apache.lucene:lucene-core:9.11.1",
            "ch.qos.logback:logback-classic:1.5.8",
            "ch.qos.logback:logback-core:1.5.8",
            "org.slf4j:slf4j-api:2.0.15",
        ],
        main: "Catalogue",
        args: &[],
        compiler: Some(Compiler {
            artifact: "org.eclipse.jdt:ecj:3.36.0",
            main: "org.eclipse.jdt.internal.compiler.batch.Main",
            options: &["-17", "-proc:none", "-nowarn"],
            source: "libraries/Catalogue.java",
        }),
    },
];

impl Application {
    const fn jar(
        name: &'static str,
        artifacts: &'static [&'static str],
        main: &'static str,
        args: &'static [&'static str],
    ) -> Application {
        Application { name, artifacts, main, args, compiler: None }
    }

    /// Fetches and compiles what it needs. The class path starts with the application's own code.
    pub(crate) fn job(&self) -> Result<Job> {
        let mut class_path = maven::jars(self.artifacts)?;
        if let Some(compiler) = &self.compiler {
            class_path.insert(0, compiler.compile(&class_path)?);
        }
        let resolve = |arg: &&str| match arg.strip_prefix('@') {
            Some(path) => input(path).display().to_string(),
            None => arg.to_string(),
        };
        let args = self.args.iter().map(resolve).collect();
        Ok(Job { name: self.name.to_owned(), class_path, main: self.main.to_owned(), args })
    }

    /// The methods of its own that HotSpot executes in any of its runs.
    pub(crate) fn executed_methods(&self) -> Result<BTreeSet<String>> {
        let further = FURTHER_RUNS.iter().filter(|it| it.0 == self.name).map(|it| it.1);
        let mut methods = BTreeSet::new();
        for args in further.chain([self.args]) {
            let run = Application::jar(self.name, self.artifacts, self.main, args);
            methods.extend(run.job()?.executed_methods()?);
        }
        Ok(methods)
    }

    /// Its template call graph, built in this process.
    pub(crate) fn project(&self, reflection: bool) -> Result<Project> {
        let loaded = sources(self.job()?.class_path.remove(0)).load()?;
        let roots = Roots { main_classes: vec![self.main.to_owned()], ..Roots::default() };
        Ok(Project::new(
            loaded,
            GraphRequest { roots, reflection, ..GraphRequest::default() },
            &|_| {},
        )?)
    }
}

/// One jar, on the JDK that `java` is compared on.
pub(crate) fn sources(jar: PathBuf) -> Sources {
    let jdk = Some(Jdk::installed().home().into());
    Sources { inputs: vec![jar], jdk, ..Sources::default() }
}

impl Compiler {
    fn compile(&self, libraries: &[PathBuf]) -> Result<PathBuf> {
        let source = input(self.source);
        cached("application", (self.artifact, self.options, fs::read(&source)?), |classes| {
            let mut java = Jdk::installed().java();
            java.arg("-cp").arg(env::join_paths(maven::class_path(&[self.artifact])?)?);
            java.arg(self.main).args(self.options).arg("-cp").arg(env::join_paths(libraries)?);
            Outcome::of_success(java.arg("-d").arg(classes).arg(&source)).map(drop)
        })
    }
}

fn input(path: &str) -> PathBuf {
    workspace().join("testdata/applications").join(path)
}
