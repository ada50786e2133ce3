//! Choosing rows by name.

/// The `--only` option.
#[derive(clap::Args)]
pub(crate) struct Filter {
    /// Only the rows whose name contains one of these texts
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
}

impl Filter {
    pub(crate) fn keeps(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|text| name.contains(text))
    }
}
