//! Results as Markdown tables, aligned so that they read in a terminal too.

/// A table whose first column holds names and whose others hold figures.
pub(crate) struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(title: &str, headings: &[&str]) -> Table {
        let headings = headings.iter().map(ToString::to_string).collect();
        Table { title: title.to_owned(), rows: vec![headings] }
    }

    /// Adds a row, which may be short. It is echoed on standard error, as progress.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let row: Vec<String> = cells.into_iter().collect();
        eprintln!("  {}", row.join("  "));
        self.quiet_row(row);
    }

    /// Adds a row that took no time to work out.
    pub(crate) fn quiet_row(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut row: Vec<String> = cells.into_iter().collect();
        row.resize(self.rows[0].len(), String::new());
        self.rows.push(row);
    }

    /// Prints the table, unless it has no rows.
    pub(crate) fn print(mut self) {
        if self.rows.len() == 1 {
            return;
        }
        let width = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max)
        };
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        let mut rule: Vec<String> =
            widths.iter().map(|width| "-".repeat(width - 1) + ":").collect();
        rule[0] = "-".repeat(widths[0]);
        self.rows.insert(1, rule);
        println!("\n### {}\n", self.title);
        for row in &self.rows {
            print!("| {:1$} |", row[0], widths[0]);
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                print!(" {cell:>width$} |");
            }
            println!();
        }
    }
}

/// A number with commas between its thousands.
pub(crate) fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub(crate) fn percent(fraction: f64) -> String {
    format!("{:.1}%", fraction * 100.0)
}

pub(crate) fn ratio(ratio: f64) -> String {
    format!("{ratio:.2}")
}

pub(crate) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms: Vec<f64> = values.into_iter().map(f64::ln).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}
