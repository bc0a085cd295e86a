//! Rows for pandas and spreadsheets.

/// One line of CSV. A cell that a spreadsheet would run as a formula gets an apostrophe, which makes it text.
pub(crate) fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let inert = |cell: &str| {
        let is_formula =
            cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
        let is_number = cell.parse::<f64>().is_ok_and(f64::is_finite);
        format!("{}{cell}", if is_formula && !is_number { "'" } else { "" })
    };
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(|cell| inert(cell.as_ref()))).expect("memory takes any row");
    String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("the cells are text")
}

/// The cell of something that may be missing.
pub(crate) fn cell(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
