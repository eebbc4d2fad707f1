//! The XML parts of a workbook's archive, streamed. What really comes out is counted, since an archive can lie.

use std::borrow::Cow;
use std::io::{BufReader, Cursor, Read};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::unreadable;
use crate::cancel;
use crate::table::{Result, TableError};

/// Real workbooks unpack to about ten times their size.
const MOST_GROWTH: usize = 100;
const UNPACKED_BYTES: (usize, usize) = (4 << 20, 128 << 20);
/// Of one tag, or one run of text.
const MOST_NODE_BYTES: u64 = 1 << 20;
const MOST_DEPTH: usize = 32;
const MOST_PARTS: usize = 10_000;

/// Each has the element's name, without its namespace.
pub(super) enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Budget {
    limit: usize,
    spent: usize,
}

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent += bytes;
        if self.spent <= self.limit {
            return Ok(());
        }
        let limit = self.limit >> 20;
        let cause = format!("The workbook unpacks to more than {limit} MiB, the limit for its size. Save it as CSV.");
        Err(TableError::File(cause))
    }
}

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    unread_bytes: u64,
    pub budget: Budget,
}

pub(super) fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    let found =
        tag.attributes().with_checks(false).map_while(|it| it.ok()).find(|it| it.key.local_name().as_ref() == name);
    found?.normalized_value(XmlVersion::Implicit1_0).ok()
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        // Opening tries each directory that the file seems to have, and keeps a record of each part in it.
        let count = |signature: &[u8; 4]| bytes.array_windows().filter(|window| *window == signature).count();
        if count(b"PK\x01\x02") > MOST_PARTS || count(b"PK\x05\x06") > 16 {
            return Err(unreadable("it has too many parts"));
        }
        let limit = bytes.len().saturating_mul(MOST_GROWTH).clamp(UNPACKED_BYTES.0, UNPACKED_BYTES.1);
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        Ok(Self { archive, unread_bytes: bytes.len() as u64, budget: Budget { limit, spent: 0 } })
    }

    /// Visits a part's nodes in order. A part that is not there has none.
    pub fn walk(&mut self, path: &str, visit: &mut dyn FnMut(Node) -> Result<()>) -> Result<()> {
        let is_wanted = |name: &[u8]| {
            let plain = |byte: u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
            name.iter().copied().map(plain).eq(path.bytes().map(plain))
        };
        let Some(index) = self.archive.file_names_raw().position(is_wanted) else { return Ok(()) };
        let part = self.archive.by_index(index).map_err(unreadable)?;
        let unread = self.unread_bytes.checked_sub(part.compressed_size());
        self.unread_bytes = unread.ok_or_else(|| unreadable("it names one part many times"))?;
        let mut xml = Reader::from_reader(BufReader::new(part).take(0));
        xml.config_mut().expand_empty_elements = true;
        let (mut buffer, mut depth) = (Vec::new(), 0);
        loop {
            cancel::check()?;
            buffer.clear();
            xml.get_mut().set_limit(MOST_NODE_BYTES);
            let event = xml.read_event_into(&mut buffer);
            self.budget.spend((MOST_NODE_BYTES - xml.get_ref().limit()) as usize)?;
            if xml.get_ref().limit() == 0 || depth > MOST_DEPTH {
                return Err(unreadable("an element is too large"));
            }
            match event.map_err(unreadable)? {
                Event::Start(tag) => {
                    depth += 1;
                    visit(Node::Open(tag.local_name().as_ref(), &tag))?;
                }
                Event::End(tag) => {
                    depth -= 1;
                    visit(Node::Close(tag.local_name().as_ref()))?;
                }
                Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
                Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
                Event::GeneralRef(name) => visit(Node::Text(&unescape(&format!("&{};", &*name)).map_err(unreadable)?))?,
                Event::Eof if depth > 0 => return Err(unreadable("a part is cut short")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    /// The parts of one kind that a part refers to, each with its id.
    pub fn related(&mut self, path: &str, kind: &str) -> Result<Vec<(String, String)>> {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let mut found = Vec::new();
        self.walk(&format!("{folder}_rels/{name}.rels"), &mut |node| {
            if let Node::Open("Relationship", tag) = node
                && let [Some(id), Some(target), Some(of)] = ["Id", "Target", "Type"].map(|it| attribute(tag, it))
                && of.ends_with(kind)
                && found.len() < MOST_PARTS
            {
                found.push((id.into(), target.into()));
            }
            Ok(())
        })?;
        Ok(found)
    }
}
