//! CSV that a spreadsheet opens as it is meant: in any script, and with no text taken for a formula.

use csv::{QuoteStyle, Terminator, Writer, WriterBuilder};

const BYTE_ORDER_MARK: &str = "\u{feff}";
const IN_MEMORY: &str = "writing to memory does not fail";

/// Made with `into()` from text, a number, a `bool`, or an `Option` of one.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell(String);

/// Apostrophes are looked past, so that a text which begins with one of its own is read back with it.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub(crate) fn without_guard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self(if needs_guard(text) { format!("'{text}") } else { text.to_owned() })
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self(String::new()), Into::into)
    }
}

macro_rules! plain_cells {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Cell {
            fn from(value: $kind) -> Self {
                Self(value.to_string())
            }
        }
    )*};
}
plain_cells!(bool, u8, u16, u32, u64, usize, i16, i32, i64, f32, f64);

pub struct CsvWriter(Writer<Vec<u8>>);

impl CsvWriter {
    pub fn new(header: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let mut builder = WriterBuilder::new();
        builder.quote_style(QuoteStyle::NonNumeric).terminator(Terminator::CRLF).flexible(true);
        // Without the mark, Excel reads the file in the machine's own code page.
        let mut writer = Self(builder.from_writer(BYTE_ORDER_MARK.into()));
        writer.row(header.into_iter().map(Into::into));
        writer
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.0.write_record(cells.into_iter().map(|cell| cell.0)).expect(IN_MEMORY);
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect(IN_MEMORY)
    }
}
