//! Lifts and verifies every body of whole JDKs, and of popular jars from many compilers.

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::Result;
use quadra_testkit::{Jdk, maven};

use crate::filter::Filter;
use crate::measure::Meter;
use crate::quadra;
use crate::table::{Table, count};

/// Each jar, after the compiler that it is here for.
const JARS: [(&str, &str); 38] = [
    ("javac", "com.google.guava:guava:33.4.0-jre"),
    ("javac", "org.apache.commons:commons-lang3:3.17.0"),
    ("javac", "com.fasterxml.jackson.core:jackson-databind:2.18.2"),
    ("javac", "org.springframework:spring-core:6.2.1"),
    ("javac", "com.h2database:h2:2.3.232"),
    ("javac", "org.mozilla:rhino:1.7.15"),
    ("javac", "org.apache.lucene:lucene-core:10.1.0"),
    ("javac", "io.netty:netty-common:4.1.116.Final"),
    ("javac", "org.apache.logging.log4j:log4j-core:2.24.3"),
    ("javac", "org.hibernate.orm:hibernate-core:6.6.4.Final"),
    ("javac", "org.bouncycastle:bcprov-jdk18on:1.79"),
    ("javac", "com.google.protobuf:protobuf-java:4.29.2"),
    ("javac", "net.bytebuddy:byte-buddy:1.15.11"),
    ("javac", "org.ow2.asm:asm:9.7.1"),
    ("ecj", "org.eclipse.jdt:ecj:3.40.0"),
    ("ecj", "org.eclipse.platform:org.eclipse.osgi:3.22.0"),
    ("ecj", "org.aspectj:aspectjweaver:1.9.22.1"),
    ("Kotlin", "org.jetbrains.kotlin:kotlin-stdlib:2.1.0"),
    ("Kotlin", "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.1.0"),
    ("Kotlin", "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0"),
    ("Kotlin", "com.squareup.okhttp3:okhttp:4.12.0"),
    ("Scala", "org.scala-lang:scala-library:2.10.7"),
    ("Scala", "org.scala-lang:scala-library:2.13.15"),
    ("Scala", "org.scala-lang:scala3-compiler_3:3.3.4"),
    ("Scala", "org.typelevel:cats-core_2.13:2.12.0"),
    ("Groovy", "org.apache.groovy:groovy:4.0.24"),
    ("Groovy", "org.codehaus.groovy:groovy-all:2.4.21"),
    ("Groovy", "org.apache.groovy:groovy-console:4.0.24"),
    ("Clojure", "org.clojure:clojure:1.8.0"),
    ("Clojure", "org.clojure:clojure:1.12.0"),
    ("before Java 5", "junit:junit:3.8.1"),
    ("before Java 5", "antlr:antlr:2.7.7"),
    ("before Java 5", "log4j:log4j:1.2.8"),
    ("before Java 5", "xerces:xercesImpl:2.6.2"),
    ("before Java 5", "ant:ant:1.6.5"),
    ("before Java 5", "commons-collections:commons-collections:2.1"),
    ("before Java 5", "jython:jython:2.1"),
    ("before Java 5", "tomcat:catalina:4.1.36"),
];

const FIGURES: [&str; 3] = ["classes", "methods", "quads"];

/// Fails at the first input with a body that does not lift or verify.
pub(super) fn check(other_jdks: &[PathBuf], filter: &Filter) -> Result<()> {
    let mut table =
        Table::new("Lifted and verified", &["input", "compiler", "classes", "bodies", "quads"]);
    let mut lift = |name: &str, compiler: &str, input: &[&OsStr]| -> Result<()> {
        let command = ["lift", "--verify", "--format", "none"].map(OsStr::new);
        let (_, stats) = quadra::measure(Meter::ONCE, [&command, input].concat())?;
        let figures =
            FIGURES.iter().map(|name| stats.count(name).map(count)).collect::<Result<Vec<_>>>()?;
        table.row([name.to_owned(), compiler.to_owned()].into_iter().chain(figures));
        Ok(())
    };
    for home in [Jdk::installed().home()].into_iter().chain(other_jdks.iter().map(PathBuf::as_path))
    {
        let name = format!("JDK {}", home.file_name().unwrap_or_default().display());
        if filter.keeps(&name) {
            lift(&name, "javac", &["jrt:/".as_ref(), "--jdk".as_ref(), home.as_ref()])?;
        }
    }
    let (compilers, coordinates): (Vec<&str>, Vec<&str>) =
        JARS.into_iter().filter(|jar| filter.keeps(jar.1)).unzip();
    let jars = if coordinates.is_empty() { Vec::new() } else { maven::jars(&coordinates)? };
    for (compiler, jar) in compilers.into_iter().zip(jars) {
        lift(&jar.file_stem().unwrap_or_default().to_string_lossy(), compiler, &[jar.as_ref()])?;
    }
    table.print();
    Ok(())
}
