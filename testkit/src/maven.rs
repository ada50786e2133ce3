//! Artifacts from Maven Central, by pinned version, through `mvn`.
//!
//! A coordinate is `GROUP:ARTIFACT:VERSION`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::cache::entries;
use crate::{Outcome, cached};

const PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0";

/// One jar, without its dependencies.
pub fn jar(coordinate: &str) -> Result<PathBuf> {
    Ok(jars(&[coordinate])?.remove(0))
}

/// Several jars, without their dependencies, in the order asked for and in one run of `mvn`.
pub fn jars(coordinates: &[&str]) -> Result<Vec<PathBuf>> {
    let artifacts = coordinates.iter().map(|text| Artifact::parse(text));
    let artifacts = artifacts.collect::<Result<Vec<_>>>()?;
    let items: String = artifacts.iter().map(|artifact| artifact.xml("artifactItem")).collect();
    let plugin = Artifact::parse(PLUGIN)?.elements();
    let project = format!(
        "<build><plugins><plugin>{plugin}<configuration><artifactItems>{items}</artifactItems>\
         </configuration></plugin></plugins></build>"
    );
    let folder = cached("maven", &project, |folder| mvn("copy", &project, folder))?;
    Ok(artifacts.iter().map(|artifact| folder.join(artifact.file_name())).collect())
}

/// These artifacts and all that they need at run time, sorted by file name.
pub fn class_path(coordinates: &[&str]) -> Result<Vec<PathBuf>> {
    let dependencies = coordinates.iter().map(|text| Ok(Artifact::parse(text)?.xml("dependency")));
    let project =
        format!("<dependencies>{}</dependencies>", dependencies.collect::<Result<String>>()?);
    entries(&cached("maven", &project, |folder| mvn("copy-dependencies", &project, folder))?)
}

fn mvn(goal: &str, project: &str, output: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let own_name = Artifact::parse("quadra:fetch:1")?.elements();
    let pom = format!("<project><modelVersion>4.0.0</modelVersion>{own_name}{project}</project>");
    fs::write(scratch.path().join("pom.xml"), pom)?;
    let mut command = Command::new("mvn");
    command.current_dir(&scratch).args(["--batch-mode", "--quiet", "-DincludeScope=runtime"]);
    command.arg(format!("-DoutputDirectory={}", output.display())).arg(format!("{PLUGIN}:{goal}"));
    Outcome::of_success(&mut command).map(drop).context("fetching jars needs Maven (`mvn`)")
}

struct Artifact<'a> {
    group: &'a str,
    name: &'a str,
    version: &'a str,
}

impl<'a> Artifact<'a> {
    fn parse(coordinate: &'a str) -> Result<Self> {
        let [group, name, version] = coordinate.split(':').collect::<Vec<_>>()[..] else {
            bail!("`{coordinate}` is not GROUP:ARTIFACT:VERSION");
        };
        Ok(Artifact { group, name, version })
    }

    fn elements(&self) -> String {
        let Artifact { group, name, version } = self;
        format!(
            "<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"
        )
    }

    fn xml(&self, tag: &str) -> String {
        format!("<{tag}>{}</{tag}>", self.elements())
    }

    fn file_name(&self) -> String {
        format!("{}-{}.jar", self.name, self.version)
    }
}
